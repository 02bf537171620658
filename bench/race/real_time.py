"""The section of the race on input from other threads and on keeping to the wall clock."""

import math
from collections.abc import Iterator, Sequence
from typing import NamedTuple

from .programs import say
from .report import Report, Target, ratio, table
from .runs import Entry, Race, has_figures
from .workloads import NEXOSIM, PEERS


class Measure(NamedTuple):
    key: str
    title: str
    least_ratio: float


class Bound(NamedTuple):
    key: str
    title: str
    most_ns: float


MEASURES = {
    "inject": [Measure("ns_per_op", "time per injection", 2)],
    "lateness": [
        Measure("median_ns", "median lateness at 1 kHz", 1),
        Measure("p99_ns", "99th percentile of lateness", 1),
    ],
}
# NeXosim reads its injector only at a tick, so these have a bound and no peer.
BOUNDS = {
    "wake": [
        Bound("median_ns", "median time from injection to handler", 100_000),
        Bound("idle_cpu_ns_per_s", "CPU time in an idle second", 1_000_000),
    ],
}
NAMES: Sequence[str] = (*MEASURES, *BOUNDS)

Finding = tuple[list[str | float], Target]


def build(_race: Race, _names: Sequence[str]) -> None:
    PEERS[NEXOSIM]()


def _against_peer(race: Race, name: str) -> Iterator[Finding]:
    check = has_figures(*(measure.key for measure in MEASURES[name]))
    ours = Entry([race.bench(), name], check)
    # On more threads NeXosim hands each step to a worker, which only adds delay here.
    theirs = Entry([PEERS[NEXOSIM](), name, "--threads", "1"], check, is_peer=True)
    race.interleave([ours, theirs])
    for key, title, least_ratio in MEASURES[name]:
        # The clock resolves a nanosecond, so a lateness of 0 is less than 1.
        lead = ratio(theirs.best(key), max(ours.best(key), 1))
        target = Target(name, f"{title}, NeXosim's over ours", lead, "at least", least_ratio)
        yield [name, title, ours.best(key), theirs.best(key), lead], target


def _against_bounds(race: Race, name: str) -> Iterator[Finding]:
    ours = Entry([race.bench(), name], has_figures(*(bound.key for bound in BOUNDS[name])))
    race.interleave([ours])
    for key, title, most_ns in BOUNDS[name]:
        target = Target(name, f"{title}, in nanoseconds", ours.best(key), "under", most_ns)
        yield [name, title, ours.best(key), math.nan, math.nan], target


def run(race: Race, names: Sequence[str]) -> Report:
    findings: list[Finding] = []
    for name in names:
        say(f"Racing {name}")
        findings += (_against_peer if name in MEASURES else _against_bounds)(race, name)
    heading = ["workload", "measure", "Tactus", "NeXosim", "ratio"]
    figures = table(heading, (row for row, _ in findings))
    return Report(["## Real time", "Nanoseconds.", figures], [target for _, target in findings])
