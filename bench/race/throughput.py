"""The section of the race against the peers, on the workloads that are timed per op."""

from collections.abc import Sequence

from . import targets
from .heat import Heat, run_heat
from .programs import say
from .report import Report, ratio, table
from .runs import Race
from .workloads import PEERS, WORKLOADS

NAMES: Sequence[str] = tuple(workload.name for workload in WORKLOADS)


def build(_: Race, names: Sequence[str]) -> None:
    for workload in WORKLOADS:
        if workload.name in names:
            for peer in workload.peers:
                PEERS[peer]()


def _against_peers(heats: Sequence[Heat]) -> str:
    heading = ["workload", "Tactus", "on one thread", "NeXosim", "ratio"]
    heading += ["fastest other", "its time", "ratio", "on one thread", "over baseline"]
    rows: list[list[str | float]] = [
        [
            heat.label,
            heat.default.best(),
            heat.one_thread.best(),
            heat.nexosim,
            heat.over(heat.nexosim),
            heat.fastest_other_name,
            heat.fastest_other,
            heat.over(heat.fastest_other),
            ratio(heat.fastest_other, heat.one_thread.best()),
            heat.over(heat.baseline.best()),
        ]
        for heat in heats
    ]
    return table(heading, rows)


def run(race: Race, names: Sequence[str]) -> Report:
    heats = []
    for workload in WORKLOADS:
        if workload.name in names:
            say(f"Racing {workload.name}")
            heats.append(run_heat(race, workload))
    method = "Nanoseconds per op. A ratio says how many times as fast Tactus is."
    report = Report(
        ["## Against the peers", method, _against_peers(heats)],
        targets.of_each(race, heats),
        {heat.label: heat.speedups() for heat in heats},
    )
    report.add_figures(targets.of_the_whole(race, heats))
    return report
