"""Statistics and traces as DataFrames. pandas is imported only when one is asked for."""

from __future__ import annotations

import io
import json
import os
from collections.abc import Iterator, Sequence
from contextlib import suppress
from pathlib import Path
from typing import TYPE_CHECKING, Any

from ._errors import error_for, require
from ._time import UNITS

if TYPE_CHECKING:
    import pandas as pd

_ENTRY = {
    "phase": "int64",
    "round": "int64",
    "kind": "category",
    "path": "category",
    "id": "int64",
    "cause": "int64",
}
_CAUSES = {"host": 0, "unknown": -1}
_SPECIAL_FLOATS = {"nan", "inf", "-inf"}


def flattened(value: Any, name: str = "") -> Iterator[tuple[str, Any]]:
    """Each leaf of a value, under a name such as "wheels[2].speed"."""
    if isinstance(value, dict):
        for field, inner in value.items():
            yield from flattened(inner, f"{name}.{field}" if name else field)
    elif isinstance(value, list | tuple):
        for index, inner in enumerate(value):
            yield from flattened(inner, f"{name}[{index}]")
    elif value is not None:
        yield name, value


def statistics(columns: list[str], rows: Sequence[tuple[Any, ...]]) -> pd.DataFrame:
    require("pandas", "pandas")
    import pandas as pd

    return pd.DataFrame(rows, columns=columns).set_index("statistic").rename_axis("path")


def series(names: list[str], ends: bytearray, values: bytearray) -> pd.DataFrame:
    require("pandas", "pandas")
    import numpy as np
    import pandas as pd

    from ._arrays import TIMES, time_index

    index = time_index(np.frombuffer(ends, TIMES))
    return pd.DataFrame(np.frombuffer(values).reshape(len(index), len(names)), index, names)


def _numeric(cells: pd.Series[Any]) -> pd.Series[Any]:
    for kind in (int, float):
        with suppress(ValueError, OverflowError):
            return cells.astype(kind)
    return cells


def from_csv(text: str) -> pd.DataFrame:
    """The engine's CSV. Python reads the numbers, since pandas may be off in the last digit."""
    require("pandas", "pandas")
    import pandas as pd

    table = pd.read_csv(io.StringIO(text), dtype=object, keep_default_na=False, na_values=[""])
    return pd.DataFrame({name: _numeric(cells) for name, cells in table.items()})


def _parse_cell(text: str) -> Any:
    """A cell is JSON, but for a string of one word."""
    is_word = text[0].isalpha() or text[0] == "_" or text == "-inf"
    return text if is_word and text not in ("true", "false", "null") else json.loads(text)


def _read_entries(file: Path) -> tuple[pd.DataFrame, list[Any], list[Any]]:
    """The entries, and the value and the replies of each."""
    import pandas as pd

    if file.suffix.lower() == ".jsonl":
        with file.open(encoding="utf-8-sig") as lines:
            rows = [json.loads(line) for line in lines if not line.isspace()]
        values, replies = ([row.pop(name, None) for row in rows] for name in ("value", "replies"))
        return pd.DataFrame(rows, columns=None if rows else ["time_ns", *_ENTRY]), values, replies
    texts = dict.fromkeys(("kind", "path", "value", "replies"), object)
    table = pd.read_csv(file, dtype=texts, na_filter=False, encoding="utf-8-sig")
    table = table[table["kind"] != ""]
    table["path"] = table["path"].str.removeprefix("'")
    values, replies = (
        [_parse_cell(text) if text else None for text in table.pop(name).tolist()]
        for name in ("value", "replies")
    )
    return table, values, replies


def exact_column(cells: dict[int, Any], length: int) -> pd.Series[Any]:
    """Integers stay exact where some rows have none, since they may be times."""
    import pandas as pd

    kinds = set(map(type, cells.values()))
    words = {cell for cell in cells.values() if isinstance(cell, str)}
    dtype: Any = object
    if kinds == {bool}:
        dtype = "boolean"
    elif kinds == {int} and min(cells.values()) >= -(2**63) and max(cells.values()) < 2**63:
        dtype = "Int64"
    elif kinds <= {int, float, str} and kinds != {int} and words <= _SPECIAL_FLOATS:
        exact = all(abs(cell) <= 2**53 for cell in cells.values() if isinstance(cell, int))
        dtype = float if exact else object
    return pd.Series(list(cells.values()), index=list(cells), dtype=dtype).reindex(range(length))


def read_trace(file: str | os.PathLike[str]) -> pd.DataFrame:
    """A .csv or .jsonl trace, with a row for each entry, by time.

    A plain value is in the column `value`, and each field of a struct in one of its own, such as
    `value.angle[0]`. Likewise `replies[0]`. A column holds objects if its ports differ in type.
    A time within a value is a count of ticks. The `cause` is an entry's `id`, or 0 for the host,
    or -1 if it is unknown.
    """
    require("pandas", "pandas")
    import pandas as pd

    from ._arrays import time_index

    file = Path(file)
    if file.suffix.lower() not in (".csv", ".jsonl"):
        raise error_for("TAC_ERR_FORMAT", f"{file}: only a .csv or .jsonl trace can be read")
    try:
        table, values, replies = _read_entries(file)
        unit = next(unit for unit in UNITS if f"time_{unit}" in table)
        times = table[f"time_{unit}"].to_numpy("int64").view(f"timedelta64[{unit}]")
        if table["cause"].dtype.kind != "i":
            table["cause"] = [_CAUSES.get(cause, cause) for cause in table["cause"]]
        table = table[list(_ENTRY)].astype(_ENTRY).reset_index(drop=True)
    except (ValueError, KeyError, StopIteration, AttributeError, TypeError) as cause:
        raise error_for("TAC_ERR_FORMAT", f"{file} is not a trace: {cause!r}") from cause

    fields: dict[str, dict[int, Any]] = {}
    for name, cells in (("value", values), ("replies", replies)):
        for row, cell in enumerate(cells):
            for field, leaf in flattened(cell, name):
                fields.setdefault(field, {})[row] = leaf
    columns = {name: exact_column(cells, len(table)) for name, cells in fields.items()}
    return pd.concat([table, pd.DataFrame(columns)], axis=1).set_axis(time_index(times))
