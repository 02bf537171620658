"""The section of the race on the Python package, which in_process.py times."""

import sys
from collections.abc import Sequence
from functools import partial
from pathlib import Path

from . import programs
from .report import Report, Target, ratio, table
from .runs import Entry, Race, Result, has_figures

NAMES: Sequence[str] = ("python",)
CALLS = {"step_us": "Step", "process_us": "ProcessEvent"}
"""Each with NeXosim's name for it."""
FIGURES = {
    "step_us": "`step`, µs",
    "process_us": "`process`, µs",
    "query_us": "`query`, µs",
    "schedule_us": "`schedule` of a struct, µs",
    "build_us": "adding a model of `phold` and its four connections, µs",
    "numpy_ms": "a million watched values to NumPy, ms",
    "pandas_ms": "the same to pandas, ms",
}
ROUNDS_A_REPEAT = 20


def build(_race: Race, _names: Sequence[str]) -> None:
    programs.python_package()
    programs.rust_peer("nexosim-server", "server")


def _is_like(in_c: Entry, result: Result) -> str | None:
    if in_c.results and result.get("checksum") != in_c.results[0]["checksum"]:
        return "its checksum is not that of phold in C"
    return has_figures("ns_per_op", *FIGURES)(result)


def _against_nexosim(race: Race, ours: Entry) -> list[Target]:
    from . import calls  # Only the venv has the client.

    server = programs.rust_peer("nexosim-server", "server")
    try:
        [theirs] = calls.measure([server], ROUNDS_A_REPEAT * race.repeats)
    except calls.FAILURES as error:
        race.failures.append(f"python: {error!r}")
        return []
    leads = {name: ratio(theirs[name].wall_us, ours.best(key)) for key, name in CALLS.items()}
    return [
        Target("python", f"{name}, times as fast as NeXosim's client and server", lead, "over", 50)
        for name, lead in leads.items()
    ]


def run(race: Race, _: Sequence[str]) -> Report:
    programs.say("Racing python")
    in_c = Entry([race.bench(), "phold", "--threads", "1"], has_figures("ns_per_op"))
    script = Path(__file__).with_name("in_process.py")
    ours = Entry([sys.executable, script, race.bench().parents[1]], partial(_is_like, in_c))
    race.interleave([in_c, ours])

    bounds = {"step_us": 2, "process_us": 2, "build_us": 5, "numpy_ms": 20}
    targets = [Target("python", FIGURES[k], ours.best(k), "under", b) for k, b in bounds.items()]
    slowdown = ratio(ours.best(), in_c.best())
    overhead = Target("python", "time of phold over that in C", slowdown, "at most", 1.05)
    figures = table(["from Python", "time"], ([n, ours.best(key)] for key, n in FIGURES.items()))
    report = Report(["## Python", figures], targets)
    report.add_figures([overhead, *_against_nexosim(race, ours)])
    return report
