"""What a section of the race hands back: Markdown, and targets met or missed."""

import math
import operator
from collections.abc import Iterable, Sequence
from dataclasses import dataclass, field
from typing import Literal

Relation = Literal["at least", "at most", "over", "under"]
_HOLDS = {
    "at least": operator.ge,
    "at most": operator.le,
    "over": operator.gt,
    "under": operator.lt,
}


def number(figure: float) -> str:
    """About three significant digits, or a dash for a figure that was not measured."""
    if math.isnan(figure):
        return "-"
    return f"{figure:,.{0 if figure >= 100 else 1 if figure >= 10 else 2}f}"


def ratio(numerator: float, denominator: float) -> float:
    return numerator / denominator if denominator else math.nan


def table(heading: Sequence[str], rows: Iterable[Sequence[str | float]]) -> str:
    """A Markdown table that also lines up as plain text. Columns of figures align right."""
    body = list(rows)
    is_figure = [any(not isinstance(row[i], str) for row in body) for i in range(len(heading))]
    cells = [heading, *([c if isinstance(c, str) else number(c) for c in row] for row in body)]
    widths = [max(3, *map(len, column)) for column in zip(*cells, strict=True)]
    columns = list(zip(widths, is_figure, strict=True))
    cells.insert(1, ["-" * (width - 1) + (":" if right else "-") for width, right in columns])
    padded = (
        [c.rjust(w) if right else c.ljust(w) for c, (w, right) in zip(row, columns, strict=True)]
        for row in cells
    )
    return "\n".join(f"| {' | '.join(row)} |" for row in padded)


@dataclass(frozen=True)
class Target:
    subject: str
    measure: str
    figure: float
    relation: Relation
    bound: float

    @property
    def verdict(self) -> Literal["met", "MISSED", "not measured"]:
        if math.isnan(self.figure):
            return "not measured"
        return "met" if _HOLDS[self.relation](self.figure, self.bound) else "MISSED"


@dataclass
class Report:
    paragraphs: list[str] = field(default_factory=list)
    targets: list[Target] = field(default_factory=list)
    speedups: dict[str, dict[str, float]] = field(default_factory=dict)
    """For the chart: by workload and then by peer, how many times as fast we are."""

    def extend(self, other: "Report") -> None:
        self.paragraphs += other.paragraphs
        self.targets += other.targets
        self.speedups |= other.speedups

    def add_figures(self, targets: Sequence[Target]) -> None:
        """Adds targets whose figures are in no table yet, with one that has them."""
        self.targets += targets
        if targets:
            rows: list[list[str | float]] = [[t.subject, t.measure, t.figure] for t in targets]
            self.paragraphs.append(table(["workload", "measure", "figure"], rows))


def targets_table(targets: Iterable[Target]) -> str:
    return table(
        ["workload", "measure", "figure", "target", "verdict"],
        ([t.subject, t.measure, t.figure, f"{t.relation} {t.bound:g}", t.verdict] for t in targets),
    )
