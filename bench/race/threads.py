"""The section of the race on what a second thread gains, and on what it costs a neighbour."""

import math
from collections.abc import Sequence
from concurrent.futures import ThreadPoolExecutor
from statistics import fmean

from .heat import has_checksum
from .programs import say
from .report import Report, Target, ratio, table
from .runs import Entry, Race, has_figures, least

NAMES: Sequence[str] = ("threads", "crunch", "neighbours")
GAINS = {
    "heavy": 1.9,
    "phold-work": 1.7,
    "pinball": 1.7,
    "funnel": 1.7,
    "query": 1.7,
    "phold-link": 1.7,
    "noc": 1.5,
    "noc-light": 1.2,
    "mm1-runs R=40": 1.9,
}
CRUNCH = {"crunch": (1.85, "ec3c59a8fe2e3b92"), "crunch W=200": (1.5, "43305a4fbd958e3f")}
MOST_SERIAL_PERCENT = {"heavy": 2, "phold-work": 2, "phold-link": 2}
PREDICTED_CORES = 16
CHEAP_FUNCTION, MOST_ADDED_NS = ("W=1", "H=100"), 15
NEIGHBOURS, MOST_SLOWDOWN = ("phold-work", "phold-link"), 1.1
_is_timed = has_figures("ns_per_op")


def build(_race: Race, _names: Sequence[str]) -> None:
    """There is no peer to build."""


def _on_one_and_two(race: Race, workload: str) -> list[Entry]:
    say(f"Timing {workload} on one thread and two")
    check = has_checksum(CRUNCH[workload][1]) if workload in CRUNCH else _is_timed
    words = [*workload.split(), "--serial-share"]
    entries = [Entry([race.bench(), *words, "--threads", count], check) for count in ("1", "2")]
    race.interleave(entries)
    if len({result["checksum"] for entry in entries for result in entry.results}) > 1:
        race.failures.append(f"`{workload}`: the checksum depends on the threads")
    return entries


def _gains(race: Race, least_gains: dict[str, float]) -> Report:
    rows: list[list[str | float]] = []
    targets = []
    for workload, least_gain in least_gains.items():
        one, two = _on_one_and_two(race, workload)
        gain = ratio(one.best(), two.best())
        measure = "two threads, times as fast as one"
        targets.append(Target(workload, measure, gain, "at least", least_gain))
        share = math.nan
        if bound := MOST_SERIAL_PERCENT.get(workload):
            share = two.best("serial_share")
            targets.append(Target(workload, "serial share, %", 100 * share, "under", bound))
        predicted = 1 / (share + (1 - share) / PREDICTED_CORES)
        rows.append([workload, one.best(), two.best(), gain, 100 * share, predicted])
    heading = ["workload", "one thread, ns", "two, ns", "gain", "serial share, %"]
    return Report([table([*heading, f"predicted on {PREDICTED_CORES}"], rows)], targets)


def _added_by_computing(race: Race) -> float:
    entries = [
        Entry([race.bench(), name, *CHEAP_FUNCTION], _is_timed)
        for name in ("crunch", "crunch-plain")
    ]
    race.interleave(entries)
    return entries[0].best() - entries[1].best()


def _side_by_side(race: Race, *words: str) -> float:
    """The mean figure of two runs at once."""
    pair = [Entry([race.bench(), *words], _is_timed) for _ in range(2)]
    with ThreadPoolExecutor(len(pair)) as pool:
        list(pool.map(race.run, pair))
    return fmean(entry.best() for entry in pair)


def _slowdown_by_neighbour(race: Race, name: str) -> float:
    say(f"Timing two runs of {name} at once")
    turns = [
        (_side_by_side(race, name), _side_by_side(race, name, "--threads", "1"))
        for _ in range(race.repeats)
    ]
    return ratio(*map(least, zip(*turns, strict=True)))


def run(race: Race, names: Sequence[str]) -> Report:
    least_gains = dict(GAINS) if "threads" in names else {}
    costs = []
    if "crunch" in names:
        least_gains |= {workload: gain for workload, (gain, _) in CRUNCH.items()}
        measure = "ns that a cheap computed value adds to a plain call"
        costs.append(Target("crunch", measure, _added_by_computing(race), "at most", MOST_ADDED_NS))
    if "neighbours" in names:
        measure = "time of two runs at once, with default threads over one each"
        costs += [
            Target(name, measure, _slowdown_by_neighbour(race, name), "under", MOST_SLOWDOWN)
            for name in NEIGHBOURS
        ]
    report = Report(["## When threads help"])
    if least_gains:
        report.extend(_gains(race, least_gains))
    report.add_figures(costs)
    return report
