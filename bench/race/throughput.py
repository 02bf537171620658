"""The section of the race that times ops: against the peers, across threads, against the floor."""

from collections.abc import Sequence

from . import targets
from .heat import THREAD_COUNTS, Heat, run_heat
from .programs import say
from .report import Report, ratio, table
from .runs import Entry, Race
from .workloads import PEERS, WORKLOADS

NAMES: Sequence[str] = tuple(workload.name for workload in WORKLOADS)
PREDICTED_CORES = 16


def build(names: Sequence[str]) -> None:
    for workload in WORKLOADS:
        if workload.name in names:
            for peer in workload.peers:
                PEERS[peer]()


def run(race: Race, names: Sequence[str]) -> Report:
    heats = []
    for workload in WORKLOADS:
        if workload.name in names:
            say(f"Racing {workload.name}")
            heats.append(run_heat(race, workload))
    return Report(
        [*_against_peers(heats), *_across_threads(heats), *_serial_shares(heats)],
        targets.judge(heats),
        {heat.label: heat.speedups() for heat in heats},
    )


def _fastest(entries: dict[str, Entry] | dict[int, Entry]) -> str:
    finishers = [(entry.best(), str(key)) for key, entry in entries.items() if entry.results]
    return min(finishers)[1] if finishers else "-"


def _against_peers(heats: Sequence[Heat]) -> list[str]:
    heading = ["workload", "Tactus", "NeXosim", "its threads", "ratio"]
    heading += ["fastest other peer", "its time", "ratio"]
    rows: list[list[str | float]] = [
        [
            heat.label,
            heat.ours,
            heat.nexosim,
            _fastest(heat.nexosim_by_threads),
            ratio(heat.nexosim, heat.ours),
            _fastest(heat.others),
            heat.fastest_other,
            ratio(heat.fastest_other, heat.ours),
        ]
        for heat in heats
    ]
    return [
        "## Against the peers",
        "Nanoseconds per op, with Tactus on its default settings. "
        "A ratio says how many times as fast Tactus is.",
        table(heading, rows),
    ]


def _across_threads(heats: Sequence[Heat]) -> list[str]:
    heading = ["workload", "default", *(f"--threads {n}" for n in THREAD_COUNTS)]
    heading += ["gain from two", "floor", "one thread over floor"]
    rows: list[list[str | float]] = [
        [
            heat.workload.name,
            heat.default.best(),
            *(entry.best() for entry in heat.by_threads.values()),
            heat.gain_from_two_threads,
            heat.floor_figure,
            ratio(heat.by_threads[1].best(), heat.floor_figure),
        ]
        for heat in heats
    ]
    return ["## Across threads", "Nanoseconds per op.", table(heading, rows)]


def _serial_shares(heats: Sequence[Heat]) -> list[str]:
    shares = {h.workload.name: h.serial_share.best("serial_share") for h in heats if h.serial_share}
    if not shares:
        return []
    heading = ["workload", "serial share, %", f"predicted gain on {PREDICTED_CORES} cores"]
    rows: list[list[str | float]] = [
        [name, 100 * share, 1 / (share + (1 - share) / PREDICTED_CORES)]
        for name, share in shares.items()
    ]
    return [
        "## Serial share",
        "The share is measured. The gain is a prediction by Amdahl's law, not a measurement.",
        table(heading, rows),
    ]
