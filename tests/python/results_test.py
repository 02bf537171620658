"""Traces, studies and plots."""

import re
import resource
import runpy
import shutil
import subprocess
import sys
from pathlib import Path

import pandas as pd
import pytest
import tactus
from conftest import DEVICES, EXAMPLES
from tactus.__main__ import main

SOURCES = Path(__file__).resolve().parents[2]


def write_traces(sim):
    sim.add("Amplifier", "a", corners=[(1, 2), (3, 4)])
    sim.add("Echo", "=echo")
    sim.schedule("a.in", 0.1, at="1ns")
    sim.schedule("a.in", float("inf"), at="1s")
    sim.schedule("=echo.record", {"when": "100000d1ns", "name": "nan", "flag": True}, at="2s")
    sim.schedule("=echo.pace", "Fast", at="3s")
    for file in ("run.csv", "run.jsonl"):
        sim.trace(file, ["a", "=echo.record"], state="a.sizes")
    with pytest.raises(ValueError, match="negative"):
        sim.trace("none.csv", until="-1ns")
    sim.trace("late.csv", "=echo.pace", start="3s", until="3s")
    sim.run()
    sim.finish_traces()


def test_a_trace_has_a_column_for_each_field(sim):
    write_traces(sim)
    trace = tactus.read_trace("run.csv")
    pd.testing.assert_frame_equal(trace, tactus.read_trace("run.jsonl"))
    assert trace.index[0] == pd.Timedelta("1ns")
    assert trace[trace.path == "a.in"]["value"].tolist() == [0.1, float("inf")]
    assert trace[trace.path == "a.place"]["value.y"].tolist() == [2, 2]
    record = trace[trace.path == "=echo.record"].iloc[0]
    assert (record["value.when"], record["value.flag"]) == (8640000000000000001, True)
    assert trace[trace.kind == "change"]["value.count"].tolist() == [1, 2]
    assert record["value.pace"] == "Slow"
    assert set(tactus.read_trace("late.csv")["value"]) == {"Fast"}


def test_a_trace_that_a_spreadsheet_has_saved_reads_the_same(sim):
    write_traces(sim)
    text = Path("run.csv").read_text()
    Path("saved.CSV").write_text("\ufeff" + text + ",,,,,,,,\n\n", newline="\r\n")
    pd.testing.assert_frame_equal(tactus.read_trace("saved.CSV"), tactus.read_trace("run.csv"))


@pytest.mark.parametrize("name", ["other.csv", "other.jsonl", "other.vcd"])
def test_what_is_no_trace_is_refused(name):
    Path(name).write_text("a,b\n1,2\n")
    with pytest.raises(tactus.BadValueError, match=name):
        tactus.read_trace(name)


def test_a_study_is_that_of_the_program():
    talk = "normal(4min, 1min, min=0)"
    options = ["--runs", "5", "--sweep", "agents=5,6", "--set", f"talk={talk}", "--csv", "c.csv"]
    printed = subprocess.check_output([EXAMPLES / "call_centre", *options], text=True)
    library = EXAMPLES / "libcall_centre.so"
    study = tactus.study(library, runs=5, sweep={"agents": [5, 6]}, parameters={"talk": talk})
    study.to_csv("python.csv")
    assert Path("python.csv").read_text() == Path("c.csv").read_text()
    assert str(study) in printed
    assert study.estimates.loc["agents.within_limit", "mean"].is_monotonic_increasing


def test_a_study_has_estimates_differences_and_series():
    study = tactus.study(
        DEVICES,
        runs=4,
        sweep={"gain": [1, 2]},
        parameters={"is_loud": True},
        baseline="gain=1",
        warm_up="10ms",
        every="25ms",
        members="first.count",
    )
    means = study.runs.groupby("gain")["second.sizes"].mean()
    estimates = study.estimates.loc["second.sizes"]
    assert estimates["mean"].tolist() == pytest.approx(means.tolist())
    assert estimates.loc[2, "difference"] == pytest.approx(means[1])
    assert 0 < estimates.loc[1, "margin"] < 0.5
    assert study.series["first.count"].tolist() == [25, 50, 25, 50]


def test_a_study_has_its_bench_s_seed(sim):
    unseeded, seeded = (tactus.study(DEVICES, runs=2, seed=seed).runs for seed in (0, 7))
    assert unseeded.equals(seeded)
    assert not unseeded.equals(tactus.study(DEVICES, runs=2, seed=8).runs)


def test_a_sweep_may_have_one_value():
    assert list(tactus.study(DEVICES, sweep={"gain": 3}).runs["gain"]) == [3]


def test_a_study_sweeps_members_too():
    runs = tactus.study(DEVICES, sweep={"first.gain": [1, 4]}).runs
    assert runs["second.sizes"][1] == pytest.approx(4 * runs["second.sizes"][0])


def test_failed_runs_are_not_passed_over():
    with pytest.warns(RuntimeWarning, match="2 of 4 runs failed"):
        study = tactus.study(DEVICES, runs=2, sweep={"gain": [1, -1]})
    assert list(study.failures) == [2, 3]
    with pytest.raises(tactus.UnknownNameError, match="did you mean gain"):
        tactus.study(DEVICES, runs=2, sweep={"gian": "1:3"})


def test_a_warm_up_must_leave_something_to_measure():
    with pytest.raises(tactus.BadValueError, match="leaves nothing of a run that ends at 50 ms"):
        tactus.study(DEVICES, warm_up="50ms")
    with pytest.raises(tactus.BadValueError, match="stopped within the warm-up"):
        tactus.study(DEVICES.with_name("libbrief.so"), warm_up="2s")


def test_results_that_cannot_be_written_leave_the_old_ones():
    study = tactus.study(DEVICES)
    Path("study.csv").write_text("old")
    limits = resource.getrlimit(resource.RLIMIT_FSIZE)
    resource.setrlimit(resource.RLIMIT_FSIZE, (8, limits[1]))
    try:
        with pytest.raises(OSError, match="too large"):
            study.to_csv("study.csv")
    finally:
        resource.setrlimit(resource.RLIMIT_FSIZE, limits)
    assert Path("study.csv").read_text() == "old"
    study.to_csv("/dev/null")


def test_a_checkpoint_replaces_no_file_that_the_bench_uses(sim):
    library = Path(shutil.copy(EXAMPLES / "libespresso.so", "."))
    sim.load(library)
    sim.add_bench("Chain")
    sim.trace("run.csv")
    sim.run_until("5ms")
    for file in (library, "run.csv"):
        with pytest.raises(OSError, match="the bench also uses that file"):
            sim.save(file)
    sim.finish_traces()
    Path("run.csv").rename("other")  # as when a new file gets the inode of one that is gone
    sim.save("other")


def test_every_bench_is_named_when_one_must_be_chosen(sim):
    sim.load(EXAMPLES / "libcall_centre.so")
    sim.load(EXAMPLES / "libsatellite.so")
    with pytest.raises(LookupError, match=r"devices\.Chain or call_centre\.\w+ or satellite\."):
        sim.add_bench()


def command(monkeypatch, *words):
    monkeypatch.setattr(sys, "argv", ["tactus", *words])
    monkeypatch.setenv("MPLBACKEND", "agg")
    return main()


def test_plots(sim, monkeypatch, capsys):
    write_traces(sim)
    study = tactus.study(DEVICES, runs=3, sweep={"gain": [1, 2], "is_loud": "0,1"}, every="10ms")
    study.to_csv("study.csv")
    study.series.to_csv("series.csv", index=False)
    for file, pattern, title in [
        ("run.jsonl", "a.place", "a.place.y"),
        ("late.csv", "*", "=echo.pace"),
        ("study.csv", "second", "second.sizes"),
        ("series.csv", "f*", "first.sizes"),
    ]:
        assert command(monkeypatch, "plot", file, pattern, "-o", "plot.svg") == 0
        assert f"<!-- {title} -->" in Path("plot.svg").read_text()
    assert command(monkeypatch, "plot", "study.csv", "third") == 2
    assert "study.csv has first.sizes, second.sizes" in capsys.readouterr().err


def test_the_example_plots(monkeypatch, capsys):
    monkeypatch.setattr(sys, "argv", ["", str(EXAMPLES / "libespresso.so"), "flow.svg"])
    runpy.run_path(SOURCES / "examples/espresso/brew.py", run_name="__main__")
    assert capsys.readouterr().out == "The tank ran dry at 86.7 s.\n"
    assert "flow (mL/s)" in Path("flow.svg").read_text()


def test_the_manual_s_code_runs(monkeypatch):
    monkeypatch.setenv("MPLBACKEND", "agg")
    Path("build").symlink_to(EXAMPLES.parent)
    blocks = re.findall(r"```python\n(.*?)```", (SOURCES / "docs/python.md").read_text(), re.DOTALL)
    exec("".join(blocks), {})
    assert command(monkeypatch, "plot", "run.csv", "orbit.position", "-o", "orbit.svg") == 0
