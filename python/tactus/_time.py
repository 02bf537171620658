"""Exact times. No other module knows how long the engine's tick is."""

from __future__ import annotations

from datetime import timedelta
from fractions import Fraction
from functools import total_ordering
from numbers import Rational, Real
from typing import TYPE_CHECKING, Any, Literal, TypeAlias, overload

from . import _core
from ._errors import error_for

if TYPE_CHECKING:
    import numpy as np

TICKS_PER_SECOND = _core.TICKS_PER_SECOND
LAST_TICK = _core.LAST_TICK
UNITS = {"s": 1, "ms": 10**3, "us": 10**6, "ns": 10**9, "ps": 10**12, "fs": 10**15}
"""How many of each make a second. NumPy has the same names."""
UNIT = next(name for name, count in UNITS.items() if count == TICKS_PER_SECOND)

TimeLike: TypeAlias = "Time | str | timedelta | np.timedelta64 | Literal[0]"
"""A Time, text such as "1.5s" or "1h30m", a timedelta of Python, pandas or NumPy, or zero."""


def _checked(ticks: int) -> int:
    if abs(ticks) >= 2**63:
        longest = _core.time_text(LAST_TICK)
        raise error_for("TAC_ERR_RANGE", f"a time cannot be longer than {longest}")
    return ticks


def _ticks_in(seconds: Fraction) -> int:
    """Rounds to the resolution, unless that would change the time by over 1%."""

    def fits(per_second: int) -> bool:
        exact = seconds * per_second
        return abs(round(exact) - exact) <= abs(exact) / 100

    if fits(TICKS_PER_SECOND):
        return _checked(round(seconds * TICKS_PER_SECOND))
    cures = (f"it needs TACTUS_RESOLUTION={unit}" for unit in UNITS if fits(UNITS[unit]))
    cure = next(cures, "no resolution is fine enough")
    message = f"{float(seconds):g} s would change by over 1% in whole {UNIT}: {cure}"
    raise error_for("TAC_ERR_RANGE", message)


def _exactly(number: Any) -> Fraction:
    """A float counts as the decimal that it prints as."""
    return Fraction(number) if isinstance(number, Rational) else Fraction(str(number))


def _seconds_in(time: Any) -> Fraction:
    if hasattr(time, "to_timedelta64"):  # That of pandas is finer than Python's.
        time = time.to_timedelta64()
    if type(time).__name__ == "timedelta64":
        import numpy as np

        unit, step = np.datetime_data(time.dtype)
        if np.isnat(time) or unit in ("generic", "Y", "M", "as"):
            raise error_for("TAC_ERR_RANGE", f"{time!r} has no length that can be simulated")
        if unit not in UNITS:
            unit, step, time = "s", 1, time.astype("timedelta64[s]")
        return Fraction(int(time.astype("int64")) * step, UNITS[unit])
    if isinstance(time, timedelta):
        return Fraction(time // timedelta(microseconds=1), UNITS["us"])
    if isinstance(time, Real) and time == 0:
        return Fraction(0)
    advice = f': write "{time}s", or Time(seconds={time})' if isinstance(time, Real) else ""
    raise error_for("TAC_ERR_TYPE", f"{time!r} is not a time with a unit{advice}")


def to_ticks(time: TimeLike) -> int:
    if isinstance(time, str):
        return _core.parse_time(time)
    if isinstance(time, Time):
        return time.ticks
    return _ticks_in(_seconds_in(time))


def from_ticks(ticks: int) -> Time:
    time = object.__new__(Time)
    time._ticks = ticks
    return time


@total_ordering
class Time:
    """A simulated time or duration, exactly: Time("1.5s"), Time(seconds=1.5), Time(a_timedelta).

    It can be compared with, and added to, any of those forms.
    """

    __module__ = "tactus"
    __slots__ = ("_ticks",)
    _ticks: int

    def __init__(self, time: TimeLike = 0, /, *, seconds: float | Fraction = 0) -> None:
        self._ticks = _checked(to_ticks(time) + _ticks_in(_exactly(seconds)))

    @property
    def ticks(self) -> int:
        """The engine's own count, in its resolution."""
        return self._ticks

    @property
    def seconds(self) -> float:
        return self._ticks / TICKS_PER_SECOND

    def to_timedelta(self) -> timedelta:
        """Rounds to the microsecond, which is all that a timedelta holds."""
        return timedelta(microseconds=round(Fraction(self._ticks * UNITS["us"], TICKS_PER_SECOND)))

    def __str__(self) -> str:
        return _core.time_text(self._ticks)

    def __repr__(self) -> str:
        return f"Time('{self}')"

    def __bool__(self) -> bool:
        return self._ticks != 0

    def __hash__(self) -> int:
        try:
            delta = self.to_timedelta()
        except OverflowError:
            return hash(self._ticks)
        return hash(delta) if self._ticks and self == delta else hash(self._ticks)

    def __eq__(self, other: Any) -> bool:
        try:
            return self._ticks == to_ticks(other)
        except (TypeError, ValueError):
            return NotImplemented

    def __lt__(self, other: TimeLike) -> bool:
        return self._ticks < to_ticks(other)

    def __add__(self, other: TimeLike) -> Time:
        return from_ticks(_checked(self._ticks + to_ticks(other)))

    __radd__ = __add__

    def __sub__(self, other: TimeLike) -> Time:
        return from_ticks(_checked(self._ticks - to_ticks(other)))

    def __rsub__(self, other: TimeLike) -> Time:
        return -(self - other)

    def __neg__(self) -> Time:
        return from_ticks(-self._ticks)

    def __mul__(self, factor: float | Fraction) -> Time:
        return from_ticks(_checked(round(self._ticks * _exactly(factor))))

    __rmul__ = __mul__

    @overload
    def __truediv__(self, other: Time | str | timedelta) -> float: ...
    @overload
    def __truediv__(self, other: float | Fraction) -> Time: ...
    def __truediv__(self, other: Time | str | timedelta | float | Fraction) -> float | Time:
        if isinstance(other, Time | str | timedelta):
            return self._ticks / to_ticks(other)
        return self * (1 / _exactly(other))
