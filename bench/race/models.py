"""The section of the race on benches as users write them, against the baseline, on one thread."""

import math
from collections.abc import Sequence
from pathlib import Path

from . import programs
from .report import Report, Target, ratio, table
from .runs import WHOLE_SECONDS, Entry, Race, Result, has_figures

OVER_BASELINE = {
    "mm1-parts": 2.5,
    "noc": 1.5,
    "noc-light": 1.5,
    "satellite": 1.3,
    "adder": 1,
    "rates": 1,
    "bus": 1,
    "timers": 1.5,
    "stepping": 1.5,
    "payload-256": 1.5,
}
NAMES: Sequence[str] = tuple(OVER_BASELINE)
NEWER_THAN_BASELINE = ("mm1-parts", "noc", "noc-light", "adder", "rates", "bus")
OVER_SYSTEMC = {"noc": 3, "noc-light": 1}
SATELLITE_DAYS = 10
# The simulators draw other random numbers, and break ties in other ways.
_MEAN_TIME_TOLERANCE = 0.03
_is_timed = has_figures("ns_per_op")


def _baseline(race: Race, name: str) -> Path | None:
    if race.baseline and name in NEWER_THAN_BASELINE:
        return programs.rebuilt_baseline(race.baseline)
    return race.baseline


def build(race: Race, names: Sequence[str]) -> None:
    for name in names:
        _baseline(race, name)
        if name in OVER_SYSTEMC:
            programs.cpp_peer("systemc")
        if name == "satellite":
            programs.example(name)


def _satellite(race: Race) -> list[float]:
    """Whole processes are timed. The figures are for a simulated second."""
    words = [f"--until={SATELLITE_DAYS}d", "--threads=1"]
    entries = [Entry([programs.example("satellite"), *words])]
    if race.baseline:
        entries.append(Entry([race.baseline.parents[1] / "examples" / "satellite", *words]))
    race.interleave(entries)
    seconds = [*(entry.best(WHOLE_SECONDS) for entry in entries), math.nan, math.nan][:3]
    return [each * 1e9 / (SATELLITE_DAYS * 86_400) for each in seconds]


def _workload(race: Race, name: str) -> list[float]:
    """Ours, the baseline's and SystemC's."""
    words = [name, "--threads", "1"]
    ours = Entry([race.bench(), *words], _is_timed)

    def has_our_mean_time(result: Result) -> str | None:
        error = abs(ratio(float(result.get("mean_time", "nan")), ours.best("mean_time")) - 1)
        return _is_timed(result) if error < _MEAN_TIME_TOLERANCE else "its mean time is not ours"

    older = _baseline(race, name)
    baseline = Entry([older, *words], _is_timed) if older else None
    systemc = None
    if name in OVER_SYSTEMC:
        systemc = Entry([programs.cpp_peer("systemc"), name], has_our_mean_time, is_peer=True)
    entries = [ours, baseline, systemc]
    race.interleave([entry for entry in entries if entry])
    return [entry.best() if entry else math.nan for entry in entries]


def run(race: Race, names: Sequence[str]) -> Report:
    rows: list[list[str | float]] = []
    targets = []
    for name in names:
        programs.say(f"Racing {name}")
        ours, baseline, systemc = _satellite(race) if name == "satellite" else _workload(race, name)
        gain, lead = ratio(baseline, ours), ratio(systemc, ours)
        rows.append([name, ours, baseline, gain, systemc, lead])
        if race.baseline:
            measure = "on one thread, times as fast as the baseline"
            targets.append(Target(name, measure, gain, "at least", OVER_BASELINE[name]))
        if name in OVER_SYSTEMC:
            measure = "on one thread, times as fast as SystemC"
            targets.append(Target(name, measure, lead, "at least", OVER_SYSTEMC[name]))
    heading = ["workload", "Tactus", "baseline", "ratio", "SystemC", "ratio"]
    return Report(["## Real models", "Nanoseconds per op.", table(heading, rows)], targets)
