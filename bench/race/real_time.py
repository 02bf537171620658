"""The section of the race on input from other threads and on keeping to the wall clock."""

from collections.abc import Sequence
from typing import NamedTuple

from .programs import say
from .report import Report, Target, ratio, table
from .runs import Entry, Race, has_figures
from .workloads import NEXOSIM, PEERS


class Measure(NamedTuple):
    key: str
    title: str
    least_ratio: float


MEASURES = {
    "inject": [Measure("ns_per_op", "time per injection", 2)],
    "lateness": [
        Measure("median_ns", "median lateness at 1 kHz", 1),
        Measure("p99_ns", "99th percentile of lateness", 1),
    ],
}
NAMES: Sequence[str] = tuple(MEASURES)


def build(_: Sequence[str]) -> None:
    PEERS[NEXOSIM]()


def run(race: Race, names: Sequence[str]) -> Report:
    rows: list[list[str | float]] = []
    targets = []
    for name in names:
        say(f"Racing {name}")
        check = has_figures(*(measure.key for measure in MEASURES[name]))
        ours = Entry([race.bench(), name], check)
        # On more threads NeXosim hands each step to a worker, which only adds delay here.
        theirs = Entry([PEERS[NEXOSIM](), name, "--threads", "1"], check, is_peer=True)
        race.interleave([ours, theirs])
        for key, title, least_ratio in MEASURES[name]:
            # The clock resolves a nanosecond, so a lateness of 0 is less than 1.
            lead = ratio(theirs.best(key), max(ours.best(key), 1))
            rows.append([name, title, ours.best(key), theirs.best(key), lead])
            targets.append(
                Target(name, f"{title}, NeXosim's over ours", lead, "at least", least_ratio)
            )
    heading = ["workload", "measure", "Tactus", "NeXosim", "ratio"]
    return Report(["## Real time", "Nanoseconds.", table(heading, rows)], targets)
