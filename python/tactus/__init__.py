"""Discrete-event simulation: Tactus's engine, in this process, with models from libraries."""

from . import _core
from ._errors import (
    BadValueError,
    Error,
    FileError,
    ModelError,
    StateError,
    UnknownNameError,
    WaitError,
    WrongTypeError,
)
from ._simulation import Event, Port, Simulation, Status, describe
from ._study import Study, study
from ._tables import read_trace
from ._time import Time, TimeLike
from ._watch import Watch

__version__ = _core.VERSION

__all__ = [
    "BadValueError",
    "Error",
    "Event",
    "FileError",
    "ModelError",
    "Port",
    "Simulation",
    "StateError",
    "Status",
    "Study",
    "Time",
    "TimeLike",
    "UnknownNameError",
    "WaitError",
    "Watch",
    "WrongTypeError",
    "describe",
    "read_trace",
    "study",
]
