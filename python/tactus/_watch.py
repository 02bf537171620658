"""The values that a port has sent."""

from __future__ import annotations

from collections.abc import Iterator
from typing import TYPE_CHECKING, Any, overload

from ._errors import error_for, require
from ._time import LAST_TICK, Time, TimeLike, from_ticks, to_ticks

if TYPE_CHECKING:
    import pandas as pd
    from numpy.typing import NDArray

    from ._simulation import Simulation


class Watch:
    """All that a port has sent, as a sequence of (time, value). Simulation.watch makes one.

    The values stay in the simulation until `clear`, and count against its max_pending_bytes.
    """

    __module__ = "tactus"

    def __init__(self, sim: Simulation, path: str, number: int, keeps_latest: bool) -> None:
        self.path = path
        self._sim, self._engine, self._number = sim, sim._engine, number
        self._keeps_latest = keeps_latest
        self._waited = (sim._restores, 0)  # how many `wait` has returned, since which restore

    def __repr__(self) -> str:
        return f"<Watch of {self.path}>"

    def __len__(self) -> int:
        return self._engine.held(self._number)

    def __iter__(self) -> Iterator[tuple[Time, Any]]:
        return ((from_ticks(ticks), value) for ticks, value in self._engine.entries(self._number))

    @overload
    def __getitem__(self, index: int) -> tuple[Time, Any]: ...
    @overload
    def __getitem__(self, index: slice) -> list[tuple[Time, Any]]: ...
    def __getitem__(self, index: int | slice) -> tuple[Time, Any] | list[tuple[Time, Any]]:
        if isinstance(index, slice):
            return [self[each] for each in range(len(self))[index]]
        index = range(len(self))[index]
        [(ticks, value)] = self._engine.entries(self._number, index, index + 1)
        return from_ticks(ticks), value

    def values(self) -> list[Any]:
        return [value for _, value in self._engine.entries(self._number)]

    def clear(self) -> None:
        """Forgets the values so far."""
        self._engine.drop(self._number)
        self._waited = (self._sim._restores, 0)

    def wait(self, timeout: TimeLike | None = None) -> Any:
        """Returns the first value that it has not returned yet, and runs until there is one.

        The time is then that value's, unless it had come already. If there is none within
        `timeout` of simulated time, or the run ends sooner, it raises WaitError.
        """
        sim = self._sim
        restores, index = self._waited
        index = min(index, len(self)) if restores == sim._restores else 0
        deadline = LAST_TICK
        if timeout is not None:
            deadline = min(self._engine.now() + to_ticks(timeout), LAST_TICK)
        if status := sim._show(deadline, self._engine.wait, self._number, index + 1, deadline):
            message = f"at {sim.now}: no value has come from {self.path} ({status.name.lower()})"
            raise error_for("TAC_ERR_TIMEOUT", message)
        [(_, value)] = self._engine.entries(self._number, index, index + 1)
        self._waited = (sim._restores, index + 1)
        if self._keeps_latest:
            self.clear()
        return value

    def to_numpy(self) -> tuple[NDArray[Any], NDArray[Any]]:
        """The times, as timedelta64, and the values.

        Structs give a structured array, and enums their numbers. Values with a string, bytes, a
        list, an optional or a union in them are Python objects.
        """
        require("numpy", "pandas")
        from . import _arrays

        return _arrays.to_numpy(*self._engine.columns(self._number), self.values)

    def to_pandas(self) -> pd.DataFrame:
        """A row for each value, by time. A struct has a column for each field."""
        require("pandas", "pandas")
        from . import _arrays

        return _arrays.to_pandas(self.path, *self._engine.columns(self._number), self.values)
