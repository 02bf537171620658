"""Times every call of the remote protocol, on servers of the bench in bench/served.c."""

import ctypes
import statistics
import subprocess
import tempfile
import time
from collections import defaultdict
from collections.abc import Callable, Iterator, Sequence
from contextlib import ExitStack, contextmanager
from pathlib import Path
from typing import NamedTuple, TypeVar

from nexosim import Simulation
from nexosim.exceptions import SimulationError
from nexosim.time import Duration, MonotonicTime

T = TypeVar("T")
EVENTS = 10_000
STREAK = 10  # as a script repeats the calls that it makes most
PATIENCE_SECONDS = 10
FAILURES = (OSError, SimulationError, ValueError)


class Cost(NamedTuple):
    wall_us: float
    cpu_us: float


def _expect(found: object, expected: object) -> None:
    if found != expected:
        raise ValueError(f"expected {str(expected)[:80]}, found {str(found)[:80]}")


class Contender:
    """A server, its client, and the costs of the calls so far."""

    def __init__(self, sim: Simulation, process_id: int) -> None:
        self.sim = sim
        self.samples: dict[str, list[Cost]] = defaultdict(list)
        self.clock = ctypes.c_int()
        ctypes.CDLL(None).clock_getcpuclockid(process_id, ctypes.byref(self.clock))

    def timed(self, name: str, call: Callable[[], T], times: int = 1) -> T:
        cpu, wall = time.clock_gettime_ns(self.clock.value), time.perf_counter_ns()
        results = [call() for _ in range(times)]
        wall = time.perf_counter_ns() - wall
        cpu = time.clock_gettime_ns(self.clock.value) - cpu
        self.samples[name].append(Cost(wall / times / 1e3, cpu / times / 1e3))
        return results[-1]

    def costs(self) -> dict[str, Cost]:
        return {
            name: Cost(
                statistics.median(c.wall_us for c in s), statistics.mean(c.cpu_us for c in s)
            )
            for name, s in self.samples.items()
        }

    def start(self) -> None:
        sim, timed = self.sim, self.timed
        timed("Build", sim.build)
        timed("ListEventSources", sim.list_event_sources)
        timed("ListQuerySources", sim.list_query_sources)
        timed("ListEventSinks", sim.list_event_sinks)
        timed("GetEventSourceSchemas", lambda: sim.get_event_source_schemas([]))
        timed("GetQuerySourceSchemas", lambda: sim.get_query_source_schemas([]))
        timed("GetEventSinkSchemas", lambda: sim.get_event_sink_schemas([]))
        timed("Init", sim.init)

    def step(self) -> None:
        sim, timed = self.sim, self.timed
        timed("InjectEvent", lambda: sim.inject_event("add", 100))
        later = Duration(1000)
        key = timed("ScheduleEvent", lambda: sim.schedule_event(later, "add", 1, None, True))
        timed("CancelEvent", lambda: sim.cancel_event(key))
        timed("Step", sim.step, STREAK)
        timed("StepUntil", lambda: sim.step_until(Duration(1)))
        timed("ProcessEvent", lambda: sim.process_event("add", 2), STREAK)
        _expect(timed("Time", sim.time), MonotonicTime(STREAK + 1))
        _expect(timed("ProcessQuery", lambda: sim.process_query("total")), [101 + 3 * STREAK])

    def read(self) -> None:
        sim, timed = self.sim, self.timed
        timed("DisableSink", lambda: sim.disable_sink("events"))
        timed("EnableSink", lambda: sim.enable_sink("events"))
        sim.process_event("emit", 1)
        _expect(timed("ReadEvent", lambda: sim.read_event("events", Duration(1))), 0)
        sim.process_event("emit", EVENTS)
        name = f"TryReadEvents of {EVENTS:,}"
        _expect(timed(name, lambda: sim.try_read_events("events")), list(range(EVENTS)))

    def end(self) -> None:
        sim, timed = self.sim, self.timed
        state = timed("Save", sim.save)
        sim.build()
        timed("Restore", lambda: sim.restore(state))
        _expect(sim.time(), MonotonicTime(STREAK + 1))
        timed("Halt", sim.halt)
        timed("Terminate", sim.terminate)

    def run(self) -> None:
        """With no ticks, so that a run ends."""
        sim, timed = self.sim, self.timed
        sim.build(False)
        timed("InitAndRun", sim.init_and_run)
        sim.schedule_event(Duration(1), "add", 1)
        state = sim.save()
        _expect(timed("Run", sim.run), MonotonicTime(1))
        sim.build(False)
        _expect(timed("RestoreAndRun", lambda: sim.restore_and_run(state)), MonotonicTime(1))
        sim.terminate()


@contextmanager
def _contender(program: Path) -> Iterator[Contender]:
    with tempfile.TemporaryDirectory() as folder:
        socket = Path(folder) / "socket"
        command = [str(program), "--serve", f"unix:{socket}"]
        with subprocess.Popen(command, stdout=subprocess.DEVNULL) as server:
            try:
                deadline = time.monotonic() + PATIENCE_SECONDS
                while not socket.exists():
                    if server.poll() is not None or time.monotonic() > deadline:
                        raise OSError(f"{program} did not start to serve")
                    time.sleep(0.01)
                with Simulation(f"unix:{socket}") as sim:
                    yield Contender(sim, server.pid)
            finally:
                server.kill()


def measure(programs: Sequence[Path], rounds: int) -> list[dict[str, Cost]]:
    """The servers take turns, a round of all the calls at a time."""
    with ExitStack() as stack:
        contenders = [stack.enter_context(_contender(program)) for program in programs]
        for is_warm in (False, *[True] * rounds):
            for contender in contenders:
                contender.start()
                contender.step()
                contender.read()
                contender.end()
                contender.run()
                if not is_warm:
                    contender.samples.clear()
        return [contender.costs() for contender in contenders]
