"""A simulation. Each method is a call of the C API, with Python's values and exceptions."""

from __future__ import annotations

import os
import shutil
import subprocess
import threading
from collections.abc import Callable, Iterable, Mapping
from datetime import timedelta
from enum import IntEnum
from typing import TYPE_CHECKING, Any, Literal, NamedTuple, TypeAlias, TypedDict, overload

from . import _core, _exit, _log, _progress, _tables
from ._errors import error_for
from ._time import LAST_TICK, Time, TimeLike, from_ticks, to_ticks
from ._watch import Watch

if TYPE_CHECKING:
    import pandas as pd
    from typing_extensions import Unpack

File: TypeAlias = str | os.PathLike[str]
LogLevel: TypeAlias = Literal["debug", "info", "warning", "error", "off"]

MOST_DRAWN_MODELS = 200
_ONCE, _BY_PERIOD, _BY_RATE = range(3)
_OVERRUNS = ("catch_up", "slip", "fail")


class _When(TypedDict, total=False):
    at: TimeLike | None
    after: TimeLike | None
    every: TimeLike | None
    hz: float | None
    phase: int


def _after_fork() -> None:
    _core.note_fork()
    _core.set_main_thread(threading.get_ident())


_core.setup(error_for, to_ticks, from_ticks, _log.write)
_core.set_main_thread(threading.main_thread().ident or 0)
os.register_at_fork(after_in_child=_after_fork)


class Status(IntEnum):
    """Why a call that steps has returned."""

    OK = 0
    IDLE = 1
    """Nothing is left to do."""
    DEADLINE = 2
    STOPPED = 3
    """A model has stopped the run, which may go on."""
    HALTED = 4
    """halt() was called."""


_STATUSES = tuple(Status)


class Port(NamedTuple):
    path: str
    kind: str
    type: str
    reply_type: str | None


class Event:
    """A scheduled event that can be cancelled."""

    def __init__(self, engine: _core.Engine, key: tuple[int, int]) -> None:
        self._engine, self._key = engine, key

    def cancel(self) -> bool:
        """Cancels it, with all its repetitions. Returns whether it was still pending."""
        return self._engine.cancel(*self._key)


def as_tuple(texts: str | Iterable[str]) -> tuple[str, ...]:
    return (texts,) if isinstance(texts, str) else tuple(texts)


def as_text(value: Any) -> str:
    """A value as it would be typed."""
    is_time = isinstance(value, Time | timedelta) or type(value).__name__ == "timedelta64"
    return str(Time(value) if is_time else value)


def _choice(name: str, choices: tuple[str, ...]) -> int:
    if name not in choices:
        raise error_for("TAC_ERR_ARGUMENT", f"{name!r} is not one of {', '.join(choices)}")
    return choices.index(name)


class Simulation:
    """Models, their wiring and their time. It is built first, and the first step ends that.

    One thread uses it at a time; another is refused, except for `halt` and `now`.
    The numbers are those of tac_config, where zero asks for the default. `epoch` is the date at
    time zero. `progress` shows a long run, by default on a terminal or in a notebook.
    """

    __module__ = "tactus"

    def __init__(
        self,
        *,
        seed: int = 0,
        replication: int = 0,
        threads: int = 0,
        epoch: str | None = None,
        max_rounds: int = 0,
        max_pending_bytes: int = 0,
        always_share: bool = False,
        progress: bool | None = None,
    ) -> None:
        self._engine = _core.Engine(
            threads, seed, replication, epoch, max_rounds, max_pending_bytes, always_share
        )
        self._engine.set_log_level(_log.configured_level())
        self._restores = 0
        _exit.simulations.add(self)
        self.progress = _progress.is_wanted() if progress is None else progress

    def close(self) -> None:
        """Completes any traces, and frees the simulation. A `with` block does so at its end."""
        self._engine.close()

    def __enter__(self) -> Simulation:
        return self

    def __exit__(self, *_: object) -> None:
        self.close()

    # Building.

    def load(self, library: File) -> None:
        """Makes the types and benches of a library known. This runs its code."""
        self._engine.load(os.fsencode(library))

    def add(self, type_name: str, name: str, /, **parameters: Any) -> None:
        """Adds a model. A parameter is a value, or text as it would be typed."""
        self._engine.add(type_name, name, parameters)

    def add_bench(self, name: str | None = None, /, **parameters: Any) -> None:
        """Adds all the models of a bench. It needs no name if it is the only one.

        A parameter may also be a member of one of those models, as in **{"pid.kp": 3}.
        """
        members = {path: as_text(value) for path, value in parameters.items() if "." in path}
        self._engine.add_bench(name, parameters | members)

    def add_fmu(
        self,
        file: File,
        name: str,
        /,
        step: TimeLike | None = None,
        values: Mapping[str, Any] | None = None,
        **more_values: Any,
    ) -> None:
        """Adds a co-simulation FMU, by default with the step that it suggests. This runs its code.

        Start values and parameters go by name, in `values` or as keywords.
        """
        ticks = 0 if step is None else to_ticks(step)
        self._engine.add_fmu(os.fsencode(file), name, ticks, {**(values or {}), **more_values})

    def connect(self, source: str, target: str, *, latency: TimeLike = 0) -> None:
        """Connects an output to an input, or a request port to a replier."""
        ticks = 0 if latency.__class__ is int and not latency else to_ticks(latency)
        if ticks < 0:
            raise error_for("TAC_ERR_RANGE", f"the latency from {source} is negative")
        self._engine.connect(source, target, ticks)

    def watch(self, path: str) -> Watch:
        """Keeps all that an output sends, with the times. While building."""
        return Watch(self, path, *self._engine.watch(path))

    def add_fault(self, fault: str) -> None:
        """Adds a fault, such as "drop radio.out p=0.1 from=10s"."""
        self._engine.add_fault(fault)

    # Sending and reading.

    @overload
    def schedule(
        self, path: str, value: Any = None, *, cancellable: Literal[True], **when: Unpack[_When]
    ) -> Event: ...
    @overload
    def schedule(
        self, path: str, value: Any = None, *, cancellable: bool = False, **when: Unpack[_When]
    ) -> Event | None: ...
    def schedule(
        self,
        path: str,
        value: Any = None,
        *,
        at: TimeLike | None = None,
        after: TimeLike | None = None,
        every: TimeLike | None = None,
        hz: float | None = None,
        phase: int = 0,
        cancellable: bool = False,
    ) -> Event | None:
        """Schedules a value `at` a time or `after` a delay, and then `every` period or at `hz`.

        With neither time it is due now or, if it repeats, in one period.
        """
        if (at is not None and after is not None) or (every is not None and hz is not None):
            raise error_for("TAC_ERR_ARGUMENT", "give at or after, and every or hz, but not both")
        first = after if at is None else at
        key = self._engine.schedule(
            path,
            value,
            0 if first is None else to_ticks(first),
            at is not None,
            first is None,
            _BY_PERIOD if every is not None else _ONCE if hz is None else _BY_RATE,
            0 if every is None else to_ticks(every),
            hz or 0,
            phase,
            cancellable,
        )
        return Event(self._engine, key) if key else None

    def process(self, path: str, value: Any = None) -> Status:
        """Delivers a value now, with all that follows from it in this instant."""
        return _STATUSES[self._engine.process(path, value)]

    def query(self, path: str, request: Any = None) -> Any:
        """Asks a replier now, and returns the reply."""
        return self._engine.query(path, request)

    def read(self, path: str) -> Any:
        """A member such as "tank.volume", an observable's value, or a model's members as a dict."""
        return self._engine.read(path)

    def set(self, path: str, value: Any) -> None:
        """Assigns a number, bool, enum, time, string or distribution to a model's member."""
        self._engine.set(path, as_text(value))

    # Running.

    @property
    def now(self) -> Time:
        """The simulated time. During a run, another thread gets a recent one."""
        return from_ticks(self._engine.now())

    def next_time(self) -> Time | None:
        """The time of the next event, if there is one."""
        ticks = self._engine.next_time()
        return None if ticks is None else from_ticks(ticks)

    def step(self) -> Status:
        """Goes to the next event, and finishes that instant."""
        return _STATUSES[self._engine.step()]

    def run(self) -> Status:
        """Runs until nothing is left to do."""
        return self._show(LAST_TICK, self._engine.run)

    def run_until(self, deadline: TimeLike) -> Status:
        """Runs every event up to and at a time, which is then the time."""
        ticks = to_ticks(deadline)
        return self._show(ticks, self._engine.run_until, ticks)

    def run_for(self, duration: TimeLike) -> Status:
        return self.run_until(self.now + duration)

    def halt(self) -> None:
        """Ends the current run, or else the next, after an instant. For any thread."""
        self._engine.halt()

    def pace(
        self,
        scale: float | None = 1,
        *,
        overrun: Literal["catch_up", "slip", "fail"] = "catch_up",
        tolerance: TimeLike = "10ms",
    ) -> None:
        """Keeps to the wall clock, at `scale` simulated seconds a second. None ends that."""
        if scale == 0:
            raise error_for("TAC_ERR_RANGE", "a scale of 0 would never move: None ends pacing")
        policy = _choice(overrun, _OVERRUNS)
        self._engine.pace(scale is not None, scale or 0, policy, to_ticks(tolerance))

    def _show(self, deadline: int, call: Callable[..., int], *arguments: int) -> Status:
        if not self.progress:
            return _STATUSES[call(*arguments)]

        def text() -> str:
            now, end = self.now.seconds, from_ticks(deadline).seconds
            if not 0 < deadline < LAST_TICK:
                return f"{_progress.roughly(now)} simulated"
            return (
                f"{now / end:4.0%}  {_progress.roughly(now)} of {_progress.roughly(end)} simulated"
            )

        with _progress.Line(text):
            return _STATUSES[call(*arguments)]

    # Results.

    def statistics(self) -> pd.DataFrame:
        """Every counter, tally, level and histogram, with a row for each, by path."""
        return _tables.statistics(*self._engine.statistics())

    def reset_statistics(self) -> None:
        """Forgets what the statistics have seen, as at the end of a warm-up."""
        self._engine.reset_statistics()

    def start_batch_means(self, length: TimeLike) -> None:
        """Gives the statistics a `margin` from this one run, which is to last about so long."""
        self._engine.start_batch_means(to_ticks(length))

    def start_series(self, every: TimeLike, members: str | Iterable[str] = ()) -> None:
        """Notes each statistic, and members such as "tank.volume", in periods of that length."""
        members = as_tuple(members)
        for path in members:
            self.read(path)  # so that a wrong name does not cost the earlier series
        self._engine.start_series(to_ticks(every))
        for path in members:
            self._engine.add_to_series(path)

    def series(self) -> pd.DataFrame:
        """A row for each period so far, by the time of its end."""
        return _tables.series(*self._engine.series())

    def set_log_level(self, level: LogLevel) -> None:
        """Has the models' lines from this level up reach the logger "tactus", or standard error."""
        self._engine.set_log_level(_choice(level, _log.NAMES))

    def trace(
        self,
        file: File,
        paths: str | Iterable[str] = (),
        *,
        state: str | Iterable[str] = (),
        start: TimeLike = 0,
        until: TimeLike | None = None,
    ) -> None:
        """Writes what models receive and send to a .csv, .jsonl, .vcd or (for Perfetto) .json.

        `paths` are patterns, such as "sat.*.heater", and `state` those of members whose changes
        are to be listed too. The file is whole after `finish_traces`.
        """
        if until is not None and to_ticks(until) < 0:
            raise error_for("TAC_ERR_RANGE", "a trace's until is negative")
        before = 0 if until is None else min(to_ticks(until) + 1, LAST_TICK)
        self._engine.trace(
            os.fsencode(file), as_tuple(paths), as_tuple(state), to_ticks(start), before
        )

    def finish_traces(self) -> None:
        self._engine.finish_traces()

    def start_fingerprint(self) -> None:
        """Has every delivery hashed. While building."""
        self._engine.start_fingerprint()

    def fingerprint(self) -> int:
        """The hash of all deliveries so far, which is the same on any number of threads."""
        return self._engine.fingerprint()

    @overload
    def save(self) -> bytes: ...
    @overload
    def save(self, file: File) -> None: ...
    def save(self, file: File | None = None) -> bytes | None:
        """Makes a checkpoint, in a file or as bytes."""
        return self._engine.save() if file is None else self._engine.save(os.fsencode(file))

    def restore(
        self,
        checkpoint: File | bytes | bytearray | memoryview,
        *,
        allow_changes: bool = False,
        faults: bool = True,
    ) -> list[str]:
        """Goes back to a checkpoint, with its faults unless told not to. This empties the watches.

        The bench must be the same, but for `allow_changes`. It then returns what has changed.
        No fault is taken away, so try each in a new simulation.
        """
        if isinstance(checkpoint, bytearray | memoryview):
            checkpoint = bytes(checkpoint)
        is_file = not isinstance(checkpoint, bytes)
        changes = self._engine.restore(os.fsencode(checkpoint), is_file, allow_changes, not faults)
        self._restores += 1
        return changes.splitlines()

    # Looking.

    def describe(self) -> str:
        """The known types and benches, with their ports, parameters and help."""
        return self._engine.describe()

    def models(self) -> dict[str, str]:
        """The type of each model, by path, in the order of creation."""
        return dict(self._engine.models())

    def ports(self, model: str) -> list[Port]:
        ports = self._engine.ports(model)
        if ports is None:
            raise error_for("TAC_ERR_NAME", f'no model has the path "{model}"')
        return [Port(*port) for port in ports]

    def graph(self) -> str:
        """The wiring, in Graphviz's DOT language."""
        return self._engine.graph()

    def __repr__(self) -> str:
        try:
            return f"<Simulation of {len(self.models())} models at {self.now}>"
        except RuntimeError as refusal:
            return f"<Simulation: {refusal}>"

    def _repr_svg_(self) -> str | None:
        """For a notebook, if Graphviz is installed. Its layout of a large bench takes minutes."""
        dot = shutil.which("dot")
        try:
            if not dot or not 0 < len(self.models()) <= MOST_DRAWN_MODELS:
                return None
            graph = self.graph()
        except RuntimeError:
            return None
        command = [dot, "-Tsvg"]
        return subprocess.check_output(command, input=graph, encoding="utf-8")


def describe(library: File) -> str:
    """The types and benches of a library, with their ports and help; or an FMU's variables."""
    with Simulation(threads=1) as sim:
        if os.fspath(library).lower().endswith(".fmu"):
            return sim._engine.describe_fmu(os.fsencode(library))
        sim.load(library)
        return sim.describe()
