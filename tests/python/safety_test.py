"""No use of the package may crash the interpreter, or hold it."""

import gc
import json
import logging
import os
import signal
import subprocess
import sys
import threading
import time
from contextlib import contextmanager
from pathlib import Path

import pytest
import tactus
from conftest import DEVICES
from tactus import Status, _core, _progress


def until(condition):
    deadline = time.monotonic() + 60
    while not condition():
        assert time.monotonic() < deadline
        time.sleep(0.001)


@contextmanager
def meanwhile(condition, action):
    """Has another thread act once the condition holds. It can only if the GIL is released."""
    thread = threading.Thread(target=lambda: (until(condition), action()))
    thread.start()
    yield
    thread.join()


def press_ctrl_c():
    os.kill(os.getpid(), signal.SIGINT)


@pytest.fixture
def endless(sim):
    sim.add("Noise", "noise")
    return sim


@pytest.fixture(autouse=True)
def _ctrl_c_raises():
    """A job in the background of a shell starts with it ignored."""
    before = signal.signal(signal.SIGINT, signal.default_int_handler)
    yield
    signal.signal(signal.SIGINT, before)


def test_everything_refuses_a_closed_simulation(sim):
    sim.add("Amplifier", "a")
    watch, event = sim.watch("a.out"), sim.schedule("a.in", 1, at="1s", cancellable=True)
    sim.close()
    calls = [sim.step, sim.run, sim.halt, sim.save, sim.models, sim.statistics, lambda: sim.now]
    for call in [*calls, event.cancel, watch.wait, watch.values, watch.to_numpy, watch.clear]:
        with pytest.raises(tactus.StateError, match="closed"):
            call()
    assert "closed" in repr(sim)
    assert sim._repr_svg_() is None


def test_a_watch_keeps_its_simulation():
    def make():
        sim = tactus.Simulation()
        sim.load(DEVICES)
        sim.add("Noise", "noise")
        return sim.watch("noise.out")

    watch = make()
    gc.collect()
    assert 0 <= watch.wait() < 1


def test_a_second_thread_may_only_look_and_halt(endless):
    refusals = []

    def intrude():
        for call in (endless.step, endless.close, endless.models):
            try:
                call()
            except tactus.StateError as refusal:
                refusals.append(refusal)
        endless.halt()

    with meanwhile(lambda: endless.now > 0, intrude):
        assert endless.run() == Status.HALTED
    assert len(refusals) == 3
    assert endless.step() == Status.OK


@pytest.mark.parametrize("is_paced", [False, True])
def test_ctrl_c_ends_a_run_that_may_then_go_on(endless, is_paced):
    if is_paced:
        endless.pace(0.1)
    with meanwhile(lambda: endless.now > 0, press_ctrl_c), pytest.raises(KeyboardInterrupt):
        endless.run()
    assert endless.run_for("1ms") == Status.DEADLINE
    assert signal.getsignal(signal.SIGINT) is signal.default_int_handler


def test_a_handler_that_raises_nothing_lets_the_run_go_on(endless):
    heard_at = []
    signal.signal(signal.SIGINT, lambda *_: heard_at.append(endless.now))
    with (
        meanwhile(lambda: endless.now > 0, press_ctrl_c),
        meanwhile(lambda: heard_at and endless.now > heard_at[0] + "1s", endless.halt),
    ):
        assert endless.run() == Status.HALTED


def test_ctrl_c_ends_a_study(monkeypatch):
    has_started = []
    monkeypatch.setattr(_progress.Line, "draw", lambda line: has_started.append(line.text()))
    with meanwhile(lambda: has_started, press_ctrl_c), pytest.raises(KeyboardInterrupt):
        tactus.study(DEVICES, runs=50, until="1000d", faults="drop noise.out", progress=True)


def test_a_long_run_shows_progress_and_then_erases_it(endless, capsys):
    endless.progress = True
    endless.pace()
    with meanwhile(lambda: any(line.width for line in _progress._display.lines), endless.halt):
        endless.run_until("1d")
    shown = capsys.readouterr().err
    assert "of 1.0 d simulated" in shown
    assert shown.endswith(" \r")


def test_python_that_runs_within_a_call_cannot_use_the_simulation(sim):
    class Closer:
        def __float__(self):
            sim.close()

    sim.add("Amplifier", "a")
    with pytest.raises(tactus.StateError, match="busy"):
        sim.process("a.in", Closer())
    assert sim.query("a.would", 1) == 2


def test_a_value_may_change_while_it_is_read(sim):
    corners = []

    class Emptier:
        def __float__(self):
            corners.clear()
            return 1.0

    corners += [{"x": Emptier(), "y": 2}, {"x": 3, "y": 4}]
    sim.add("Amplifier", "a", corners=corners)
    assert sim.read("a.corners[1].y") == 4


def test_an_exception_in_the_logger_ends_the_run(sim, monkeypatch):
    monkeypatch.setattr(logging.getLogger("tactus"), "handle", lambda _: sim.step())
    sim.add_bench()
    sim.set_log_level("info")
    with pytest.raises(tactus.StateError, match="busy"):
        sim.run()
    sim.set_log_level("off")
    assert sim.run_for("1s") == Status.DEADLINE


@pytest.mark.filterwarnings("ignore:.*fork:DeprecationWarning")
def test_a_forked_child_is_refused_its_parent_s_simulation():
    sim = tactus.Simulation(threads=2, always_share=True)
    sim.load(DEVICES)
    sim.add_bench()
    sim.run_until("10ms")
    if not (child := os.fork()):
        try:
            sim.run_until("20ms")
        except tactus.StateError:
            sim.close()
            del sim
            os._exit(tactus.Simulation().run())
        finally:
            os._exit(99)
    assert os.waitstatus_to_exitcode(os.waitpid(child, 0)[1]) == Status.IDLE


def test_a_trace_is_completed_at_exit_though_a_thread_still_runs():
    script = f"""
import threading, time, tactus
sim = tactus.Simulation()
sim.load({str(DEVICES)!r})
sim.add("Amplifier", "a")
sim.trace("run.json", "a.in", until="5s")
sim.schedule("a.in", 1, every="1s")
threading.Thread(target=sim.run, daemon=True).start()
while sim.now < "10s":
    time.sleep(0.001)
"""
    subprocess.run([sys.executable, "-B", "-c", script], check=True, timeout=120)
    assert json.loads(Path("run.json").read_text())


def test_the_core_takes_any_arguments(sim):
    sim.add("Amplifier", "a")
    sim.watch("a.out")
    sim.process("a.in", 1)
    odd = [None, -1, 0, 5, 2**63 - 1, 2**70, "", "a.in", "\udc80", "\0", b"/", (), (1,), {}, {1: 2}]
    spared = ("close", "halt")  # They would cut short the calls that follow.
    refusals = 0
    for name in (name for name in dir(_core.Engine) if name[0] != "_" and name not in spared):
        for arguments in [(), *((a, *[b] * n) for a in odd for b in odd for n in range(3))]:
            try:
                getattr(sim._engine, name)(*arguments)
            except (tactus.Error, TypeError, ValueError, OverflowError, IndexError):
                refusals += 1
    assert refusals > 1000
    assert sim.read("a.gain") == 2
