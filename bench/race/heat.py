"""Races one workload: ours on one thread and on all, its peers, the baseline and the floor."""

import math
import os
from dataclasses import dataclass
from pathlib import Path

from .report import ratio
from .runs import Check, Entry, Race, Result, has_figures, least
from .workloads import NEXOSIM, PEERS, Workload

# A probe is too short to tell apart thread counts that are closer than this.
_CLOSE_PROBES = 1.3
# Over a million customers the mean has a standard deviation of about 0.2.
_MM1_MEAN_TIME, _MM1_TOLERANCE = 10, 1
_is_timed = has_figures("ns_per_op")


@dataclass
class Heat:
    """A workload's entries. One that is not raced has no results."""

    workload: Workload
    label: str
    default: Entry
    one_thread: Entry
    baseline: Entry
    floor: Entry
    peers: dict[str, list[Entry]]
    """Each in all the ways in which it may be at its fastest."""

    def _best_of(self, peer: str) -> float:
        return least(entry.best() for entry in self.peers.get(peer, []))

    @property
    def nexosim(self) -> float:
        return self._best_of(NEXOSIM)

    @property
    def fastest_other_name(self) -> str:
        others = [n for n in self.peers if n != NEXOSIM and not math.isnan(self._best_of(n))]
        return min(others, key=self._best_of, default="-")

    @property
    def fastest_other(self) -> float:
        return self._best_of(self.fastest_other_name)

    def over(self, figure: float) -> float:
        """How many times as fast we are, with default settings."""
        return ratio(figure, self.default.best())

    def speedups(self) -> dict[str, float]:
        """By peer. All but NeXosim have one thread, so against them we have one too."""
        return {
            name: ratio(
                self._best_of(name), (self.default if name == NEXOSIM else self.one_thread).best()
            )
            for name in self.peers
        }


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


def _best_nexosim_threads(race: Race, workload: Workload) -> list[int]:
    """The thread counts on which NeXosim may be at its fastest."""
    check = _agrees_with_ours(race, workload, workload.probe)
    counts = sorted({1, 2, len(os.sched_getaffinity(0))})
    command: list[str | Path] = [PEERS[NEXOSIM](), workload.name, *workload.probe.split()]
    probes = {n: Entry([*command, "--threads", str(n)], check) for n in counts}
    race.interleave(list(probes.values()))
    best = least(probe.best() for probe in probes.values())
    return [n for n, probe in probes.items() if probe.best() <= best * _CLOSE_PROBES] or [1]


def _ways(race: Race, workload: Workload, peer: str) -> list[list[str]]:
    if peer == NEXOSIM:
        return [["--threads", str(count)] for count in _best_nexosim_threads(race, workload)]
    return [way.split() for way in (workload.systemc_ways if peer == "SystemC" else [""])]


def run_heat(race: Race, workload: Workload) -> Heat:
    size = "" if race.is_full else workload.shortened
    check = has_checksum(workload.checksum) if workload.checksum else has_mean_time
    if size:
        check = _agrees_with_ours(race, workload, size)
    words = [workload.name, *size.split()]
    heat = Heat(
        workload,
        label=" ".join(words),
        default=Entry([race.bench(), *words], check),
        one_thread=Entry([race.bench(), *words, "--threads", "1"], check),
        baseline=Entry([race.baseline or "", *words], check, is_retired=not race.baseline),
        floor=Entry([race.floor or "", *words], check, is_optional=True, is_retired=not race.floor),
        peers={
            peer: [
                Entry([PEERS[peer](), *words, *way], check, is_peer=True)
                for way in _ways(race, workload, peer)
            ]
            for peer in workload.peers
        },
    )
    theirs = [entry for entries in heat.peers.values() for entry in entries]
    race.interleave([heat.floor, heat.one_thread, heat.default, heat.baseline, *theirs])
    return heat
