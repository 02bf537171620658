"""The section of the race on whole simulations side by side."""

from collections.abc import Sequence

from .programs import say
from .report import Report, Target, ratio, table
from .runs import Entry, Race, has_figures

NAMES: Sequence[str] = ("mm1-runs",)
TWO_THREAD_GAIN = 1.9


def build(_: Sequence[str]) -> None:
    """There is no peer to build."""


def run(race: Race, _: Sequence[str]) -> Report:
    (name,) = NAMES
    say(f"Timing {name}")
    check = has_figures("ns_per_op")
    one, two = (Entry([race.bench(), name, "--threads", count], check) for count in ("1", "2"))
    race.interleave([one, two])
    gain = ratio(one.best(), two.best())
    figures = table(
        ["workload", "--threads 1", "--threads 2", "gain"], [[name, one.best(), two.best(), gain]]
    )
    target = Target(name, "two threads, times as fast as one", gain, "at least", TWO_THREAD_GAIN)
    return Report(["## Replications", "Nanoseconds per customer.", figures], [target])
