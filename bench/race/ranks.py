"""The section of the race on one simulation across MPI ranks, all on this machine."""

import shutil
from collections.abc import Sequence

from .programs import say
from .report import Report, Target, ratio, table
from .runs import Entry, Race, Result, has_figures

NAMES: Sequence[str] = ("ranks",)

MPIRUN = (
    *("mpirun", "--allow-run-as-root", "--oversubscribe", "--mca", "pml", "ob1"),
    *("--mca", "btl", "self,vader", "--mca", "oob_tcp_if_include", "lo"),
)
# Two tokens that cross between two models, so that a window carries one message each way.
EMPTY_WINDOWS = ("N=2", "E=1", "H=100000", "D=1")
FEW_MODELS, MANY_MODELS = 50_000, 250_000


def build(_race: Race, _names: Sequence[str]) -> None:
    """There is no peer."""


def _pair(race: Race, *parameters: str) -> tuple[Entry, Entry]:
    """phold-link in one process, and on two ranks, whose checksum must be the same."""
    words = [str(race.bench()), "phold-link", *parameters, "--threads", "1", "--ordered"]
    alone = Entry(words, has_figures("ns_per_op", "peak_rss_bytes"))

    def agrees(result: Result) -> str | None:
        is_same = alone.results and result.get("checksum") == alone.results[0]["checksum"]
        return None if is_same else "its checksum is not that of one process"

    split = Entry([*MPIRUN, "-n", "2", *words, "--mpi"], agrees)
    race.interleave([alone, split] if shutil.which("mpirun") else [alone])
    return alone, split


def _bytes_of_a_model(race: Race) -> tuple[float, float]:
    """Local and remote, from how the peak grows with the bench. Each rank has half of each."""
    few, many = (_pair(race, f"N={count}", "H=2") for count in (FEW_MODELS, MANY_MODELS))
    local, mixed = (
        (large.best("peak_rss_bytes") - small.best("peak_rss_bytes")) / (MANY_MODELS - FEW_MODELS)
        for small, large in zip(few, many, strict=True)
    )
    return local, 2 * mixed - local


def run(race: Race, _: Sequence[str]) -> Report:
    say("Racing ranks")
    alone, split = _pair(race)
    window_ns = 2 * _pair(race, *EMPTY_WINDOWS)[1].best()
    local, remote = _bytes_of_a_model(race)
    figures = table(
        ["phold-link", "figure"],
        [
            ["one process on one thread, ns a message", alone.best()],
            ["two ranks with one thread each, ns a message", split.best()],
            ["a window with one message each way, ns", window_ns],
            ["a rank's own model, bytes at the peak", local],
            ["a model of another rank, bytes at the peak", remote],
        ],
    )
    gain = ratio(alone.best(), split.best())
    targets = [
        Target("ranks", "two ranks against one thread", gain, "at least", 1.6),
        Target(
            "ranks", "a remote model's memory over a local's", ratio(remote, local), "under", 0.2
        ),
    ]
    return Report(["## MPI ranks", figures], targets)
