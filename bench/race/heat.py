"""Races one workload: ours on each thread count, its peers and the floor."""

import math
import os
from dataclasses import dataclass

from .report import ratio
from .runs import Check, Entry, Race, Result, has_figures, least
from .workloads import NEXOSIM, PEERS, Workload

THREAD_COUNTS = (1, 2, 8)
SERIAL_SHARE_WORKLOADS = ("heavy", "phold-work", "phold-link")

# A probe is too short to tell apart thread counts that are closer than this.
_CLOSE_PROBES = 1.3
# Over a million customers the mean has a standard deviation of about 0.2.
_MM1_MEAN_TIME, _MM1_TOLERANCE = 10, 1
_is_timed = has_figures("ns_per_op")


@dataclass
class Heat:
    """A workload's entries."""

    workload: Workload
    default: Entry
    by_threads: dict[int, Entry]
    shortened: Entry | None
    """Ours at the size that the peers run, if that is not the default."""
    nexosim_by_threads: dict[int, Entry]
    others: dict[str, Entry]
    floor: Entry | None
    serial_share: Entry | None

    @property
    def label(self) -> str:
        return self.workload.name + (f" {self.workload.shortened}" if self.shortened else "")

    @property
    def ours(self) -> float:
        """Our figure to set beside the peers'."""
        return (self.shortened or self.default).best()

    @property
    def nexosim(self) -> float:
        return least(entry.best() for entry in self.nexosim_by_threads.values())

    @property
    def fastest_other(self) -> float:
        return least(entry.best() for entry in self.others.values())

    @property
    def floor_figure(self) -> float:
        return self.floor.best() if self.floor else math.nan

    @property
    def gain_from_two_threads(self) -> float:
        return ratio(self.by_threads[1].best(), self.by_threads[2].best())

    def speedups(self) -> dict[str, float]:
        """By peer, how many times as fast we are."""
        figures = {NEXOSIM: self.nexosim} | {n: entry.best() for n, entry in self.others.items()}
        return {name: ratio(figures[name], self.ours) for name in self.workload.peers}


def has_checksum(expected: str) -> Check:
    def check(result: Result) -> str | None:
        if result.get("checksum") != expected:
            return f"the checksum is {result.get('checksum', 'missing')}, not {expected}"
        return _is_timed(result)

    return check


def has_mean_time(result: Result) -> str | None:
    if fault := has_figures("ns_per_op", "mean_time")(result):
        return fault
    if abs(float(result["mean_time"]) - _MM1_MEAN_TIME) > _MM1_TOLERANCE:
        return f"the mean time is {result['mean_time']}, not about {_MM1_MEAN_TIME}"
    return None


def _agrees_with_ours(race: Race, workload: Workload, parameters: str) -> Check:
    """The check at other parameters than the defaults, where only our own run can say."""
    if not workload.checksum:
        return _is_timed
    reference = Entry([race.bench(), workload.name, *parameters.split()], _is_timed)
    race.run(reference)
    if not reference.results:
        return lambda _: "there is no checksum of ours to compare with"
    return has_checksum(reference.results[0].get("checksum", "one that ours printed"))


def _nexosim(workload: Workload, parameters: str, threads: int, check: Check) -> Entry:
    command = [workload.name, *parameters.split(), "--threads", str(threads)]
    return Entry([PEERS[NEXOSIM](), *command], check, is_peer=True)


def _best_nexosim_threads(race: Race, workload: Workload) -> list[int]:
    """The thread counts on which NeXosim may be at its fastest."""
    if NEXOSIM not in workload.peers:
        return []
    check = _agrees_with_ours(race, workload, workload.probe)
    counts = sorted({1, 2, len(os.sched_getaffinity(0))})
    probes = {n: _nexosim(workload, workload.probe, n, check) for n in counts}
    race.interleave(list(probes.values()))
    best = least(probe.best() for probe in probes.values())
    return [n for n, probe in probes.items() if probe.best() <= best * _CLOSE_PROBES] or [1]


def run_heat(race: Race, workload: Workload) -> Heat:
    check = has_checksum(workload.checksum) if workload.checksum else has_mean_time
    size = "" if race.is_full else workload.shortened
    peer_check = _agrees_with_ours(race, workload, size) if size else check
    ours = (race.bench(), workload.name)
    heat = Heat(
        workload,
        default=Entry(ours, check),
        by_threads={n: Entry([*ours, "--threads", str(n)], check) for n in THREAD_COUNTS},
        shortened=Entry([*ours, *size.split()], peer_check) if size else None,
        nexosim_by_threads={
            n: _nexosim(workload, size, n, peer_check)
            for n in _best_nexosim_threads(race, workload)
        },
        others={
            name: Entry([PEERS[name](), workload.name, *size.split()], peer_check, is_peer=True)
            for name in workload.peers
            if name != NEXOSIM
        },
        floor=Entry([race.floor, workload.name], check, is_optional=True) if race.floor else None,
        serial_share=Entry([*ours, "--serial-share"], check, is_optional=True)
        if workload.name in SERIAL_SHARE_WORKLOADS
        else None,
    )
    entries = [heat.floor, *heat.by_threads.values(), heat.default, heat.shortened]
    entries += [*heat.nexosim_by_threads.values(), *heat.others.values(), heat.serial_share]
    race.interleave([entry for entry in entries if entry])
    return heat
