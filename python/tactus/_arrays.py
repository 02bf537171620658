"""A watch's values in bulk, read in place from a copy of their memory."""

from __future__ import annotations

from collections.abc import Callable, Iterator
from typing import TYPE_CHECKING, Any

import numpy as np
from numpy.typing import NDArray

from ._tables import exact_column, flattened
from ._time import UNIT, UNITS, Time

if TYPE_CHECKING:
    import pandas as pd

    from ._core import Layout

TIMES = np.dtype(f"timedelta64[{UNIT}]")


def _dtype(layout: Layout) -> np.dtype[Any] | None:
    """None if a part has no fixed form."""
    code, size, details = layout
    if code == "object":
        return None
    if code == "time":
        return TIMES
    if code == "array":
        element = _dtype(details)
        return None if element is None else np.dtype((element, size // element.itemsize))
    if code != "struct":
        return np.dtype(f"{code}{size}")
    names, offsets, layouts = zip(*details, strict=True)
    formats = [dtype for dtype in map(_dtype, layouts) if dtype is not None]
    if len(formats) < len(names):
        return None
    return np.dtype({"names": names, "offsets": offsets, "formats": formats, "itemsize": size})


def to_numpy(
    times: bytearray, memory: bytearray, layout: Layout, objects: Callable[[], list[Any]]
) -> tuple[NDArray[Any], NDArray[Any]]:
    dtype = _dtype(layout)
    values = np.fromiter(objects(), object) if dtype is None else np.frombuffer(memory, dtype)
    return np.frombuffer(times, TIMES), values


def _for_pandas(times: Any) -> Any:
    """A timedelta of pandas ends at the nanosecond, so finer times become seconds."""
    unit = np.datetime_data(times.dtype)[0] if times.dtype.kind == "m" else None
    return times.view("int64") / UNITS[unit] if unit in ("ps", "fs") else times


def time_index(times: NDArray[Any]) -> pd.Index[Any]:
    import pandas as pd

    index: pd.Index[Any] = pd.Index(_for_pandas(times), name="time")
    return index


def _columns(name: str, values: NDArray[Any], layout: Layout) -> Iterator[tuple[str, Any]]:
    import pandas as pd

    code, _, details = layout
    if code == "struct":
        for field, _, inner in details:
            yield from _columns(f"{name}.{field}" if name else field, values[field], inner)
    elif code == "array":
        for index in range(values.shape[1]):
            yield from _columns(f"{name}[{index}]", values[:, index], details)
    elif details:  # An enum. A value that it does not list is shown as a number.
        numbers, codes = np.unique(values, return_inverse=True)
        names = {number: label for label, number in reversed(details)}
        labels = [names.get(number, str(number)) for number in numbers.tolist()]
        yield name, pd.Categorical.from_codes(codes, pd.Index(labels))
    else:
        yield name, _for_pandas(values)


def _cell(value: Any) -> Any:
    return _for_pandas(np.int64(value.ticks).view(TIMES)) if isinstance(value, Time) else value


def to_pandas(
    path: str, times: bytearray, memory: bytearray, layout: Layout, objects: Callable[[], list[Any]]
) -> pd.DataFrame:
    import pandas as pd

    ticks, values = to_numpy(times, memory, layout, objects)
    index = time_index(ticks)
    if values.dtype == object:
        rows = [{name or path: _cell(cell) for name, cell in flattened(row)} for row in values]
        table = pd.DataFrame(rows)
        for name in table.select_dtypes(float):
            cells = {row: fields[name] for row, fields in enumerate(rows) if name in fields}
            if all(type(cell) is int for cell in cells.values()):
                table[name] = exact_column(cells, len(rows))
        return table.set_axis(index)
    columns = {name or path: column for name, column in _columns("", values, layout)}
    return pd.DataFrame(columns, index=index, copy=False)
