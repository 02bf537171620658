"""The section of the race with no peers: shapes of bench, and sizes, that were not tuned to."""

from collections.abc import Sequence

from .programs import say
from .report import Report, ratio, table
from .runs import Entry, Race, Result

SHAPES = (
    "payload-1",
    "payload-4k",
    "bytes-fanout",
    "map-filter",
    "one-costly",
    "changing-cost",
    "uneven-islands",
    "mostly-idle",
    "tiny-sims",
)
# Ten times the models, or else the events. Long runs are shortened, since the figure is per op.
TENFOLD = {
    "chain": "N=10000 T=2000",
    "pinball": "G=610 H=1000",
    "phold": "N=10240 H=40",
    "phold-dense": "N=10240 H=40",
    "phold-link": "N=163840 H=10",
    "hold-large": "P=10000000",
}
NAMES: Sequence[str] = (*SHAPES, "tenfold")


def build(_race: Race, _names: Sequence[str]) -> None:
    """There is no peer to build."""


def _on_one_and_all(race: Race, words: Sequence[str]) -> tuple[Entry, Entry]:
    one = Entry([race.bench(), *words, "--threads", "1"])

    def agrees(result: Result) -> str | None:
        is_same = all(other["checksum"] == result.get("checksum") for other in one.results)
        return None if is_same else "the checksum is not that of one thread"

    return one, Entry([race.bench(), *words], agrees)


def _shapes(race: Race, names: Sequence[str]) -> list[str]:
    rows: list[list[str | float]] = []
    for name in names:
        say(f"Timing {name}")
        one, default = _on_one_and_all(race, [name])
        race.interleave([one, default])
        rows.append([name, one.best(), default.best(), ratio(one.best(), default.best())])
    heading = ["shape", "--threads 1", "default", "gain"]
    return [table(heading, rows)] if rows else []


def _tenfold(race: Race) -> list[str]:
    rows: list[list[str | float]] = []
    for name, parameters in TENFOLD.items():
        say(f"Timing {name} at ten times its size")
        usual = Entry([race.bench(), name])
        large = Entry([race.bench(), name, *parameters.split()])
        race.interleave([usual, large])
        growth = ratio(large.best(), usual.best())
        rows.append([name, parameters, usual.best(), large.best(), growth])
    heading = ["workload", "tenfold", "usual size", "ten times that", "growth"]
    return [table(heading, rows)]


def run(race: Race, names: Sequence[str]) -> Report:
    paragraphs = ["## Other shapes", "Nanoseconds per op."]
    paragraphs += _shapes(race, [name for name in names if name in SHAPES])
    return Report(paragraphs + (_tenfold(race) if "tenfold" in names else []))
