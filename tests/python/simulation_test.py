"""Building and running."""

import logging
import shutil
import subprocess
import time
from datetime import timedelta

import pytest
import tactus
from conftest import BUILD, DEVICES, EXAMPLES
from tactus import Status


def test_an_espresso():
    sim = tactus.Simulation(seed=3)
    sim.load(EXAMPLES / "libespresso.so")
    sim.add("Controller", "controller", brew_time="25s")
    sim.add("Pump", "pump", nominal_flow=4.5e-6)
    sim.connect("controller.command", "pump.command", latency="2ms")
    flow = sim.watch("pump.flow")
    sim.process("controller.button")
    assert flow.wait(timeout="2s") == 4.5e-6
    assert sim.now == "2ms"
    with pytest.raises(TimeoutError, match=r"at 1\.002 s: no value has come from pump\.flow"):
        flow.wait(timeout="1s")
    assert sim.run_until("1h") == Status.DEADLINE
    assert flow.to_pandas()["pump.flow"].tolist() == [4.5e-6, 0]
    assert (flow.wait(), sim.now) == (0, "1h")
    with pytest.raises(tactus.WaitError, match="idle"):
        flow.wait()
    assert sim.statistics().empty


def fingerprint_of(build, until, **settings):
    with tactus.Simulation(**settings) as sim:
        sim.start_fingerprint()
        build(sim)
        sim.run_until(until)
        return sim.fingerprint()


@pytest.mark.parametrize("threads", [1, 3])
def test_wiring_in_python_is_wiring_in_c(threads):
    def in_c(sim):
        sim.load(DEVICES)
        sim.add_bench("Chain")

    def in_python(sim, latency="10us"):
        sim.load(DEVICES)
        sim.add("Noise", "noise")
        sim.add("Amplifier", "first", gain=3)
        sim.add("Amplifier", "second", gain=1)
        sim.connect("noise.out", "first.in")
        sim.connect("noise.ask", "first.would")
        sim.connect("first.out", "second.in", latency=latency)

    expected = fingerprint_of(in_c, "1s")
    settings = {"seed": 7, "threads": threads, "always_share": True}
    assert fingerprint_of(in_python, "1s", **settings) == expected
    assert fingerprint_of(lambda sim: in_python(sim, "11us"), "1s", **settings) != expected


def test_a_bench_in_a_library_is_the_program():
    def build(sim):
        sim.load(EXAMPLES / "libsatellite.so")
        sim.add_bench(altitude=600)

    options = ["--set", "altitude=600", "--until", "10min", "--fingerprint"]
    printed = subprocess.check_output([EXAMPLES / "satellite", *options], text=True)
    assert int(printed.split("fingerprint=")[1], 16) == fingerprint_of(build, "10min")


def test_scheduling(sim):
    sim.add("Amplifier", "a", gain=1)
    out = sim.watch("a.out")
    sim.schedule("a.out", 1, at="1s", phase=1)
    sim.schedule("a.in", 2, at="1s")
    sim.schedule("a.in", 3, hz=0.4)
    repeating = sim.schedule("a.in", 4, after="2s", every="1s", cancellable=True)
    assert (sim.next_time(), sim.step(), sim.run_for("2s")) == ("1s", Status.OK, Status.DEADLINE)
    assert (repeating.cancel(), repeating.cancel()) == (True, False)
    sim.run_until("5s")
    assert list(out) == [("1s", 2), ("1s", 1), ("2s", 4), ("2.5s", 3), ("3s", 4), ("5s", 3)]
    with pytest.raises(tactus.BadValueError, match="in the past"):
        sim.schedule("a.in", 1, at="1s")


def test_looking(sim):
    sim.add("Amplifier", "a", corners=[(1, 2), (3, 4)], **{"corners[1].x": 9})
    sim.process("a.in", 1)
    assert (sim.read("a.count"), sim.read("a.corners[1]")) == (1, {"x": 9, "y": 4})
    assert sim.read("a")["gain"] == 2
    assert sim.models() == {"a": "Amplifier"}
    assert sim.ports("a")[2] == ("a.would", "replier", "double", "double")
    assert repr(sim) == "<Simulation of 1 models at 0 s>"
    assert "model Noise: Hisses." in tactus.describe(DEVICES)


@pytest.mark.skipif(not shutil.which("dot"), reason="needs Graphviz")
def test_a_notebook_gets_the_wiring(sim):
    sim.add_bench()
    assert "<svg" in sim._repr_svg_()
    assert "second" in sim._repr_svg_()


def test_a_typo_while_building_spoils_nothing(sim):
    sim.add("Amplifier", "a")
    typos = [
        (tactus.FileError, "no such file", sim.load, "libnothing.so"),
        (tactus.UnknownNameError, "did you mean Amplifier", sim.add, "amplifier", "b"),
        (tactus.UnknownNameError, "duplicate name", sim.add, "Amplifier", "a"),
        (tactus.UnknownNameError, "has a dot", sim.add, "Amplifier", "a.b"),
        (tactus.UnknownNameError, "did you mean gain", lambda: sim.add("Amplifier", "b", gian=1)),
        (tactus.ModelError, "must not be negative", lambda: sim.add_bench(gain=-1)),
        (tactus.WrongTypeError, "different types", sim.connect, "a.place", "a.in"),
        (tactus.BadValueError, "negative", lambda: sim.connect("a.out", "a.in", latency="-1s")),
        (tactus.UnknownNameError, "the ports of a are", sim.watch, "a.output"),
        (tactus.UnknownNameError, "the ports of a are", sim.add_fault, "drop a.output"),
        (tactus.WrongTypeError, "not a number", sim.process, "a.in"),
        (tactus.Error, r"\.vcd", sim.trace, "run.txt"),
        (tactus.FileError, "gone", sim.restore, "gone"),
    ]
    for error, words, call, *arguments in typos:
        with pytest.raises(error, match=words):
            call(*arguments)
    sim.add("Amplifier", "b")
    assert sim.query("b.would", 4) == 8


def test_a_model_s_failure_ends_the_simulation(sim):
    sim.add("Amplifier", "a")
    sim.schedule("a.in", -1, at="2s")
    for call in (sim.run, sim.step, sim.next_time):
        with pytest.raises(tactus.ModelError, match="at 2 s in a: -1 is negative") as caught:
            call()
    assert caught.value.status == "TAC_ERR_MODEL"
    assert sim.read("a.gain") == 2


def test_faults_statistics_and_series(sim):
    sim.add_bench()
    sim.add_fault("override first.out value=5 from=10ms")
    sim.start_series("10ms", "first.count")
    sim.run_until("10ms")
    sim.reset_statistics()
    sim.run_until("30.5ms")
    assert sim.statistics().loc["second.sizes", ["kind", "count", "mean"]].tolist() == [
        "tally",
        21,
        5,
    ]
    series = sim.series()
    assert series.index[0].total_seconds() == 0.01
    assert series["first.count"].tolist()[:3] == [10, 20, 30]


def test_members_are_set_by_path(sim):
    sim.add_bench(**{"first.gain": 0.1, "noise.period": timedelta(seconds=1)})
    assert (sim.read("first.gain"), sim.next_time()) == (0.1, "1s")
    sim.set("first.pace", "Fast")
    assert sim.read("first.pace") == "Fast"


def test_one_long_run_has_intervals(sim):
    sim.add_bench()
    sim.start_batch_means("10s")
    sim.run_until("10s")
    assert 0.003 < sim.statistics().loc["first.sizes", "margin"] < 0.012  # 1.96 / sqrt(12e4)


def test_an_interval_is_of_all_that_a_statistic_has_seen(sim):
    sim.add_bench()
    sim.run_until("1s")
    sim.start_batch_means("1s")
    sim.run_until("2s")
    assert sim.statistics()["margin"].isna().all()
    sim.reset_statistics()
    sim.run_until("3s")
    assert sim.statistics().loc["first.sizes", "margin"] > 0


def test_a_refused_series_leaves_the_earlier_one(sim):
    sim.add_bench()
    sim.start_series("10ms")
    sim.run_until("30ms")
    with pytest.raises(LookupError, match="gian"):
        sim.start_series("1ms", "first.gian")
    assert len(sim.series()) == 3


def test_a_checkpoint_s_seed_prevails_over_the_bench_s(sim):
    with tactus.Simulation(seed=1) as whole:
        whole.load(DEVICES)
        whole.add_bench()
        whole.run_until("10ms")
        sim.add_bench()
        sim.restore(whole.save())
        for each in (whole, sim):
            each.run_until("20ms")
        assert sim.statistics().equals(whole.statistics())


def test_faults_do_not_pile_up_across_restores(sim):
    sim.add_bench()
    sim.add_fault("duplicate first.out")
    sim.save("start")
    start = sim.save()
    sim.restore(start)
    with pytest.raises(tactus.StateError, match=r'"duplicate first\.out" would stay'):
        sim.restore(start, faults=False)
    sim.add_fault("drop noise.out")
    sim.run_until("5ms")
    for checkpoint in (start, "start"):
        with pytest.raises(tactus.StateError, match=r'"drop noise\.out" would stay'):
            sim.restore(checkpoint)
    sim.restore(start, allow_changes=True)
    assert sim.now == 0


def test_checkpoints(sim):
    sim.add_bench()
    line = sim.watch("line")
    line.wait()
    sim.save("early.checkpoint")
    saved = sim.save()
    second = line.wait()
    for checkpoint in (saved, bytearray(saved), "early.checkpoint"):
        sim.restore(checkpoint)
        assert (line.wait(), len(line)) == (second, 1)
    with pytest.raises(tactus.BadValueError):
        sim.restore(saved[:-9])


def test_a_checkpoint_of_the_program_goes_on_in_python():
    command = [EXAMPLES / "satellite", "--fingerprint", "--until"]
    subprocess.check_output([*command, "5min", "--save", "half.checkpoint"])
    printed = subprocess.check_output([*command, "10min"], text=True)

    def build(sim):
        sim.load(EXAMPLES / "libsatellite.so")
        sim.add_bench()
        sim.restore("half.checkpoint")

    assert int(printed.split("fingerprint=")[1], 16) == fingerprint_of(build, "10min")


@pytest.mark.parametrize(
    ("name", "value", "change"),
    [("array_power", 30, "array_power was 30, and is now 55"), ("orbit.altitude", 600, "by path")],
)
def test_a_bench_does_not_go_on_unnoticed_with_other_parameters(name, value, change):
    def bench(**parameters):
        sim = tactus.Simulation()
        sim.load(EXAMPLES / "libsatellite.so")
        sim.add_bench(**parameters)
        return sim

    program = [EXAMPLES / "satellite", "--until", "5min"]
    subprocess.check_output([*program, "--set", f"{name}={value}", "--save", "theirs"])
    with bench(**{name: value}) as sim:
        sim.restore("theirs")
        sim.save("ours")
    for checkpoint in ("theirs", "ours"):
        with bench() as sim:
            with pytest.raises(tactus.Error, match=change):
                sim.restore(checkpoint)
            [listed] = sim.restore(checkpoint, allow_changes=True)
            assert change in listed
    goes_on = [EXAMPLES / "satellite", "--until", "1h", "--restore"]
    assert subprocess.check_output([*goes_on, "ours"]) == subprocess.check_output(
        [*goes_on, "theirs"]
    )


def test_a_changed_bench_is_restored_only_if_that_is_allowed(sim):
    sim.add("Noise", "noise")
    with tactus.Simulation() as other:
        other.load(DEVICES)
        saved = other.save()
    with pytest.raises(tactus.Error, match="noise"):
        sim.restore(saved)
    [change] = sim.restore(saved, allow_changes=True)
    assert "noise" in change


def test_firmware_has_its_own_globals(sim):
    sim.load(BUILD / "tests/library/libfirmware.so")
    sim.add("Counter", "a")
    sim.add("Counter", "b")
    assert [sim.query(path, 1) for path in ("a.add", "a.add", "b.add")] == [101, 102, 101]


def test_pacing(sim):
    sim.pace(100)
    start = time.monotonic()
    sim.run_until("5s")
    assert time.monotonic() - start >= 0.05
    sim.pace(None)
    sim.run_until("1000d")


def test_logging(sim, caplog):
    sim.add("Amplifier", "a")
    sim.process("a.in", 1)
    sim.set_log_level("info")
    sim.run_until("1s")
    sim.process("a.in", 2)
    assert caplog.record_tuples == [("tactus", logging.INFO, "[1 s] a: got 2")]
    assert (caplog.records[0].model, caplog.records[0].simulated_time) == ("a", "1s")
