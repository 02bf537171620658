"""Replications and sweeps of a bench from a library."""

from __future__ import annotations

import os
import warnings
from collections.abc import Iterable, Mapping
from concurrent.futures import ThreadPoolExecutor, wait
from contextlib import nullcontext
from functools import cached_property
from pathlib import Path
from typing import TYPE_CHECKING, Any

from . import _core, _progress, _tables
from ._errors import error_for
from ._simulation import File, Simulation, as_text, as_tuple
from ._time import TimeLike, from_ticks, to_ticks

if TYPE_CHECKING:
    import pandas as pd

_NONE = -1
_SIGNAL_PATIENCE_SECONDS = 0.1


class Study:
    """What `study` has found. As text, it is a table of the estimates."""

    __module__ = "tactus"

    def __init__(self, results: _core.StudyResults, sweeps: list[str], has_baseline: bool) -> None:
        self._table, self._runs, self._series, self._estimates, failures, size, points, _ = results
        self._sweeps, self._has_baseline, self._runs_a_point = sweeps, has_baseline, size // points
        self.failures = {index: message for index, _, message in failures}
        """Why each run failed that did, by its row in `runs`."""

    def __repr__(self) -> str:
        return self._table.rstrip("\n")

    @cached_property
    def runs(self) -> pd.DataFrame:
        """A row for each run: its swept values, replication and status, and every statistic."""
        return _tables.from_csv(self._runs)

    @cached_property
    def series(self) -> pd.DataFrame:
        """For `every`: a row for each point and period, with means over the runs, and intervals."""
        return _tables.from_csv(self._series)

    @cached_property
    def estimates(self) -> pd.DataFrame:
        """The mean of each statistic at each point, with the margin of its 95% interval."""
        points = self.runs[self._sweeps].iloc[:: self._runs_a_point].reset_index(drop=True)
        import pandas as pd

        differences = ["difference", "difference_margin"]
        names = ["point", "statistic", "runs", "mean", "margin", *differences]
        table = pd.DataFrame(self._estimates, columns=names).join(points, on="point")
        table = table.drop(columns=["point"] if self._has_baseline else ["point", *differences])
        return table.set_index(["statistic", *self._sweeps]).sort_index(
            level="statistic", sort_remaining=False, kind="stable"
        )

    def to_csv(self, file: File) -> None:
        """Writes `runs`, as the option --csv does."""
        contents = self._runs.encode()
        if not _core.replace_file(os.fsencode(file), contents):
            Path(file).write_bytes(contents)


def _sweep(name: str, values: Any) -> str:
    if isinstance(values, str) or not isinstance(values, Iterable):
        return f"{name}={as_text(values)}"
    texts = [as_text(value) for value in values]
    if split := next((text for text in texts if "," in text and "(" not in text), None):
        raise error_for("TAC_ERR_ARGUMENT", f"{name}: a swept value cannot have a comma: {split!r}")
    return f"{name}={','.join(texts)}"


def _length(name: str, time: TimeLike | None) -> int:
    ticks = _NONE if time is None else to_ticks(time)
    if time is not None and ticks < 0:
        raise error_for("TAC_ERR_RANGE", f"{name} is negative")
    return ticks


def _interruptibly(sim: Simulation, *arguments: Any) -> _core.StudyResults:
    """The study is on another thread, so that this one can take Ctrl-C, and halt every run."""

    def text() -> str:
        return "{} of {} runs".format(*sim._engine.study_progress())

    with ThreadPoolExecutor(1) as pool, _progress.Line(text) if sim.progress else nullcontext():
        try:
            future = pool.submit(sim._engine.study, *arguments)
            while not wait([future], _SIGNAL_PATIENCE_SECONDS).done:
                pass
        except BaseException:
            sim.halt()
            raise
    return future.result()


def study(
    library: File,
    bench: str | None = None,
    /,
    *,
    runs: int | None = None,
    sweep: Mapping[str, Any] | None = None,
    parameters: Mapping[str, Any] | None = None,
    until: TimeLike | None = None,
    warm_up: TimeLike | None = None,
    faults: str | Iterable[str] = (),
    every: TimeLike | None = None,
    members: str | Iterable[str] = (),
    baseline: str | None = None,
    precision: str | None = None,
    seed: int = 0,
    threads: int = 0,
    progress: bool | None = None,
) -> Study:
    """Runs a library's bench `runs` times at each point of `sweep`, side by side.

    The arguments are the options of the standard command line: `parameters` is --set, `every` and
    `members` make a series, `baseline` is such as "agents=5", and `precision` "desk.wait=2%".
    `until` is the bench's own by default. If every run fails, it raises; if some do, it warns.
    """
    if runs is not None and runs < 1:
        raise error_for("TAC_ERR_RANGE", "a study needs at least one run")
    sweep, parameters = sweep or {}, parameters or {}
    if both := sweep.keys() & parameters.keys():
        raise error_for("TAC_ERR_NAME", f"{min(both)} is both set and swept")
    with Simulation(seed=seed, threads=threads, progress=progress) as sim:
        sim.load(library)
        own_end = sim._engine.bench_settings(bench) or _NONE
        end = own_end if until is None else _length("until", until)
        start = _length("warm_up", warm_up)
        if _NONE < end <= start:
            message = f"a warm_up of {from_ticks(start)} leaves nothing of a run that ends at "
            raise error_for("TAC_ERR_RANGE", message + str(from_ticks(end)))
        results = _interruptibly(
            sim,
            os.fsencode(Path(library).absolute()),
            bench,
            runs or 0,
            tuple(_sweep(name, values) for name, values in sweep.items()),
            tuple(text for name, value in parameters.items() for text in (name, as_text(value))),
            as_tuple(faults),
            as_tuple(members),
            end,
            start,
            _length("every", every),
            baseline,
            precision,
        )
    *_, failures, size, _, shortfall = results
    if len(failures) == size:
        raise error_for(*failures[0][1:])
    if failures:
        message = f"{len(failures)} of {size} runs failed; the first: {failures[0][2]}"
        warnings.warn(message, RuntimeWarning, stacklevel=2)
    if shortfall:
        warnings.warn(shortfall, RuntimeWarning, stacklevel=2)
    return Study(results, list(sweep), baseline is not None)
