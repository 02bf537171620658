"""The section of the race on imported FMUs, against FMPy."""

import sys
from collections.abc import Sequence
from pathlib import Path

from . import programs
from .report import Report, Target, ratio, table
from .runs import Entry, Race, has_figures

NAMES: Sequence[str] = ("fmi",)
STEPS, STEPS_OF_FMPY = 2_000_000, 50_000
NS_A_STEP, OVER_FMPY = 150, 20
COSTLY_FMUS, COSTLY_STEPS, COSTLY_NS, TWO_THREAD_GAIN = 16, 1_000, 20_000, 1.8
TRIAL_WORK = 10_000


def build(_race: Race, _names: Sequence[str]) -> None:
    programs.fmu_bench()


def _ours(race: Race, count: int, steps: int, work: int = 0, threads: int = 1) -> Entry:
    folder = race.bench().parent
    numbers = map(str, (count, steps, work, threads))
    return Entry([folder / "fmu_bench", folder / "lag.fmu", *numbers], has_figures("ns_per_op"))


def _require_same(race: Race, first: Entry, second: Entry) -> None:
    if len({result["checksum"] for result in first.results + second.results}) > 1:
        race.failures.append(f"fmi: `{second.command[0]}` gives another result")


def run(race: Race, _: Sequence[str]) -> Report:
    programs.say("Racing fmi")
    ours, short = _ours(race, 1, STEPS), _ours(race, 1, STEPS_OF_FMPY)
    script = Path(__file__).with_name("with_fmpy.py")
    command = [sys.executable, "-P", str(script), str(short.command[1]), str(STEPS_OF_FMPY)]
    theirs = Entry(command, has_figures("ns_per_op"), is_peer=True)
    trial = _ours(race, 1, COSTLY_STEPS, TRIAL_WORK)
    race.interleave([ours, short, theirs, trial])
    _require_same(race, short, theirs)

    work = round(TRIAL_WORK * COSTLY_NS / trial.best()) if trial.results else TRIAL_WORK
    one, two = (_ours(race, COSTLY_FMUS, COSTLY_STEPS, work, threads) for threads in (1, 2))
    race.interleave([one, two])
    _require_same(race, one, two)

    rows: list[list[str | float]] = [
        ["a trivial FMU", ours.best()],
        ["the same in FMPy", theirs.best()],
        [f"{COSTLY_FMUS} costly FMUs, on one thread", one.best()],
        ["the same on two", two.best()],
    ]
    lead, gain = ratio(theirs.best(), ours.best()), ratio(one.best(), two.best())
    targets = [
        Target("fmi", "ns a step of a trivial FMU", ours.best(), "under", NS_A_STEP),
        Target("fmi", "times as fast as FMPy", lead, "at least", OVER_FMPY),
        Target("fmi", "two threads, times as fast as one", gain, "at least", TWO_THREAD_GAIN),
    ]
    return Report(["## FMUs", table(["stepping", "ns a step"], rows)], targets)
