"""The section of the race on tasks, against SystemC's thread processes, on one thread."""

from collections.abc import Sequence

from .heat import has_checksum, has_mean_time
from .programs import cpp_peer, say
from .report import Report, Target, ratio, table
from .runs import Check, Entry, Race, has_figures

NAMES: Sequence[str] = ("sleepers", "handoff", "mm1-task", "mm1-spawn", "sleepers-large")

_SLEEPERS = has_checksum("bbf763086b22b8e2")
CHECKS: dict[str, Check] = {
    "sleepers": _SLEEPERS,
    "handoff": has_checksum("021978de6380c974"),
    "mm1-task": has_mean_time,
    "mm1-spawn": has_mean_time,
}
OVER_SYSTEMC = {"sleepers": 5, "handoff": 5, "mm1-task": 3, "mm1-spawn": 3}
FLAT_SLOWDOWN = 1.1
STACKS, BYTES_A_STACK = 100_000, 5_000
FLAT_TASKS, BYTES_A_FLAT_TASK = 1_000_000, 200


def build(_: Race, names: Sequence[str]) -> None:
    if set(names) & set(OVER_SYSTEMC):
        cpp_peer("systemc")


def _ours(race: Race, check: Check, *words: str) -> Entry:
    return Entry([race.bench(), *words, "--threads", "1"], check)


def _against_systemc(race: Race, names: Sequence[str]) -> Report:
    rows: list[list[str | float]] = []
    targets = []
    for name in names:
        say(f"Racing {name}")
        ours = _ours(race, CHECKS[name], name)
        theirs = Entry([cpp_peer("systemc"), name], CHECKS[name], is_peer=True)
        race.interleave([ours, theirs])
        speedup = ratio(theirs.best(), ours.best())
        rows.append([name, ours.best(), theirs.best(), speedup])
        measure = "times as fast as SC_THREAD"
        targets.append(Target(name, measure, speedup, "at least", OVER_SYSTEMC[name]))
    heading = ["workload", "Tactus, ns", "SystemC, ns", "ratio"]
    return Report([table(heading, rows)] if rows else [], targets)


def _against_handlers(race: Race) -> Report:
    flat, plain = (_ours(race, _SLEEPERS, f"sleepers-{form}") for form in ("flat", "plain"))
    race.interleave([flat, plain])
    rows: list[list[str | float]] = [["flat tasks", flat.best()], ["plain handlers", plain.best()]]
    slowdown = ratio(flat.best(), plain.best())
    measure = "time of flat tasks over plain handlers"
    return Report(
        [table(["sleepers as", "ns"], rows)],
        [Target("sleepers", measure, slowdown, "at most", FLAT_SLOWDOWN)],
    )


def _bytes_beyond_handlers(race: Race, entry: Entry, count: int) -> float:
    plain = _ours(race, has_figures("peak_rss_bytes"), "sleepers-plain", f"N={count}", "M=2")
    race.interleave([entry, plain])
    return (entry.best("peak_rss_bytes") - plain.best("peak_rss_bytes")) / count


def _at_scale(race: Race) -> Report:
    name = "sleepers-large"
    say(f"Racing {name}")
    stacks = _ours(race, has_checksum("b45106e19096de6e"), name)
    race.interleave([stacks])
    of_stack = stacks.best("peak_rss_bytes") / STACKS
    flat = _ours(race, has_figures("peak_rss_bytes"), "sleepers-flat", f"N={FLAT_TASKS}", "M=2")
    of_flat = _bytes_beyond_handlers(race, flat, FLAT_TASKS)
    targets = [
        Target(name, "peak bytes a task, with its model", of_stack, "under", BYTES_A_STACK),
        Target(name, "bytes a flat task, beyond handlers", of_flat, "under", BYTES_A_FLAT_TASK),
    ]
    report = Report([table(["workload", "Tactus, ns"], [[name, stacks.best()]])])
    report.add_figures(targets)
    return report


def run(race: Race, names: Sequence[str]) -> Report:
    parts = [_against_systemc(race, [name for name in OVER_SYSTEMC if name in names])]
    if "sleepers" in names:
        parts.append(_against_handlers(race))
    if "sleepers-large" in names:
        parts.append(_at_scale(race))
    return Report(
        ["## Tasks", *(block for part in parts for block in part.paragraphs)],
        [target for part in parts for target in part.targets],
    )
