"""Draws a trace, a series or a study, with a panel for each quantity."""

from __future__ import annotations

from collections.abc import Callable, Iterator, Sequence
from fnmatch import fnmatchcase
from functools import partial
from pathlib import Path
from typing import Any, TypeAlias

import numpy as np
import pandas as pd
from matplotlib.axes import Axes
from matplotlib.figure import Figure

from ._errors import error_for
from ._tables import read_trace

Panel: TypeAlias = tuple[str, Callable[[Axes], object]]
"""A title, and what draws it."""

MOST_PANELS = 12
MOST_NAMED_VALUES = 16
SETTINGS: Any = {"text.parse_math": False}
"""For matplotlib: a dollar sign in a name is only that."""


def _time_axis(seconds: Any) -> tuple[float, str]:
    """The length of a unit that suits the times, and the axis's label."""
    units = (("d", 86400), ("h", 3600), ("min", 60), ("s", 1), ("ms", 1e-3), ("us", 1e-6))
    every = (("y", 31557600), *units, ("ns", 1e-9), ("ps", 1e-12), ("fs", 1e-15))
    name, length = next((unit for unit in every if np.any(seconds >= 3 * unit[1])), ("ns", 1e-9))
    return length, f"time ({name})"


def _groups(table: pd.DataFrame, sweeps: list[str]) -> Iterator[tuple[str, pd.DataFrame]]:
    """The rows of each point, with a label."""
    if not sweeps:
        yield "", table
        return
    for values, rows in table.groupby(sweeps, sort=False):
        yield ", ".join(f"{name}={value}" for name, value in zip(sweeps, values, strict=True)), rows


# Traces.


def _draw_signal(values: pd.Series[Any], axes: Axes) -> None:
    if values.dtype != object:
        axes.step(
            values.index, values.to_numpy(float), where="post", marker="." * (len(values) < 50)
        )
    elif values.nunique() <= MOST_NAMED_VALUES:
        axes.step(values.index, values.astype(str).tolist(), where="post", marker=".")
    else:
        _draw_events(values.index, axes)


def _draw_events(times: pd.Index[Any], axes: Axes) -> None:
    axes.vlines(times, 0, 1)
    axes.set_yticks([])


def _trace_panels(trace: pd.DataFrame) -> tuple[list[Panel], str]:
    times = trace.index.to_numpy()
    seconds = times if times.dtype.kind == "f" else times / np.timedelta64(1, "s")
    length, label = _time_axis(seconds)
    trace = trace.set_axis(seconds / length)[(trace["kind"] != "init").to_numpy()]
    panels: list[Panel] = []
    events: list[Panel] = []  # They come last, since many are only the ticks of a clock.
    for path, rows in trace.groupby("path", sort=False, observed=True):
        fields = rows.filter(regex="^(value|replies)").dropna(axis=1, how="all")
        if fields.columns.empty:
            events.append((str(path), partial(_draw_events, rows.index)))
        for name in fields.columns:
            title = f"{path}{name.removeprefix('value') if name[0] == 'v' else '.' + name}"
            values = fields[name].dropna().infer_objects()
            is_number = pd.api.types.is_numeric_dtype(values)
            panels.append(
                (title, partial(_draw_signal, values if is_number else values.astype(object)))
            )
    return panels + events, label


# Series, of one run or of a study.


def _draw_series(table: pd.DataFrame, sweeps: list[str], name: str, axes: Axes) -> None:
    for label, rows in _groups(table, sweeps):
        axes.plot(rows["time"], rows[name], label=label)
        if f"{name}.low" in rows:
            axes.fill_between(rows["time"], rows[f"{name}.low"], rows[f"{name}.high"], alpha=0.2)


def _series_panels(table: pd.DataFrame) -> tuple[list[Panel], str]:
    names = list(table.columns)
    sweeps, figures = names[: names.index("time")], names[names.index("time") + 1 :]
    if figures[:1] == ["runs"]:
        figures = figures[1::3]
    length, label = _time_axis(table["time"])
    table = table.assign(time=table["time"] / length)
    return [(name, partial(_draw_series, table, sweeps, name)) for name in figures], label


# Studies, with a row for each run.


def _draw_runs(table: pd.DataFrame, sweeps: list[str], name: str, axes: Axes) -> None:
    if not sweeps:
        axes.plot(table["replication"], table[name], ".")
        axes.axhline(table[name].mean())
        return
    for label, rows in _groups(table, sweeps[1:]):
        means = rows.groupby(sweeps[0], sort=False)[name].mean()
        [line] = axes.plot(means.index, means, marker="o", label=label)
        axes.plot(rows[sweeps[0]], rows[name], ".", color=line.get_color(), alpha=0.2)


def _study_panels(table: pd.DataFrame) -> tuple[list[Panel], str]:
    names = list(table.columns)
    sweeps, figures = names[: names.index("replication")], names[names.index("status") + 1 : -1]
    panels: list[Panel] = [(name, partial(_draw_runs, table, sweeps, name)) for name in figures]
    return panels, sweeps[0] if sweeps else "replication"


def _panels_of(file: Path) -> tuple[list[Panel], str]:
    if file.suffix.lower() != ".csv":
        return _trace_panels(read_trace(file))
    names = set(pd.read_csv(file, nrows=0).columns)
    if {"kind", "path", "cause"} <= names:
        return _trace_panels(read_trace(file))
    table = pd.read_csv(file, keep_default_na=False, na_values=[""]).dropna(how="all")
    if {"replication", "status"} <= names:
        return _study_panels(table)
    if "time" in names:
        return _series_panels(table)
    raise error_for("TAC_ERR_FORMAT", f"{file} is not a trace, a series or a study")


def _matches(title: str, pattern: str) -> bool:
    """As in a trace's filter, a pattern takes in all below it, and a bracket is only that."""
    pattern = pattern.replace("[", "[[]")
    return any(fnmatchcase(title, pattern + below) for below in ("", ".*", "[[]*"))


def draw(figure: Figure, file: Path, patterns: Sequence[str]) -> list[str]:
    """Draws the quantities that match any pattern. Returns those for which there was no room."""
    everything, label = _panels_of(file)
    for pattern in patterns or ["*"]:
        if not any(_matches(title, pattern) for title, _ in everything):
            known = ", ".join(title for title, _ in everything[:50]) or "nothing"
            raise error_for("TAC_ERR_NAME", f"nothing matches {pattern}: {file} has {known}")
    panels = [p for p in everything if not patterns or any(_matches(p[0], x) for x in patterns)]
    shown = panels[:MOST_PANELS]
    figure.set_size_inches(8, 0.8 + 1.5 * len(shown))
    figure.set_layout_engine("constrained")
    column = figure.subplots(len(shown), sharex=True, squeeze=False)[:, 0]
    for axes, (title, draw_panel) in zip(column, shown, strict=True):
        draw_panel(axes)
        axes.set_title(title, loc="left", fontsize="medium")
    column[-1].set_xlabel(label)
    lines, labels = column[0].get_legend_handles_labels()
    if labels:
        figure.legend(lines, labels, loc="outside right upper", fontsize="small")
    return [title for title, _ in panels[MOST_PANELS:]]
