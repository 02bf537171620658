"""FMUs of other makers: from Python, from the command line and in the tool."""

import subprocess
import sys
import zipfile

import fmpy
import numpy as np
import pytest
import tactus
from conftest import BUILD, DEPOT, ESPRESSO

SOURCE = """
from {package} import {base}, {causality}, {variability}, Boolean, String, {real}, {integer}

class Spring({base}):
    def __init__(self, **kwargs):
        super().__init__(**kwargs)
        self.time, self.force, self.stiffness, self.x, self.v = 0.0, 0.0, 1.0, 0.0, 0.0
        self.turns, self.is_out, self.name = 0, False, "spring"
        role, discrete = {causality}, {variability}.discrete
        tunable = dict(causality=role.parameter, variability={variability}.tunable)
        if hasattr(role, "independent"):
            self.register_variable({real}("time", causality=role.independent))
        self.register_variable({real}("force", causality=role.input))
        self.register_variable({real}("stiffness", **tunable))
        self.register_variable(String("name", **tunable))
        self.register_variable({real}("x", causality=role.output))
        self.register_variable({integer}("turns", causality=role.output, variability=discrete))
        self.register_variable(Boolean("is_out", causality=role.output, variability=discrete))

    def do_step(self, time, step):
        self.v += step * (self.force - self.stiffness * self.x) / len(self.name)
        self.x += step * self.v
        self.turns += self.is_out != (self.x > 0)
        self.is_out = self.x > 0
        return True
"""
NAMES = {
    "pythonfmu": ("Fmi2Slave", "Fmi2Causality", "Fmi2Variability", "Real", "Integer"),
    "pythonfmu3": ("Fmi3Slave", "Fmi3Causality", "Fmi3Variability", "Float64", "Int32"),
}
# Each is run in a process of its own, since these FMUs do not leave Python as they found it.
IN_TACTUS = """
import tactus
with tactus.Simulation(threads=2, always_share=True) as sim:
    for name in ("other", "spring"):
        sim.add_fmu("Spring.fmu", name, "125 ms", {"name": "ab"}, stiffness=4 * len(name))
    sim.schedule("spring.force", 3, at="1 s")
    sim.schedule("spring.force", -1, at="2 s")
    x = sim.watch("spring.x")
    sim.process("spring.force", 0)  # which starts both, on two threads that each need the GIL
    sim.run_until("5 s")
    print([value for _, value in x], sim.read("spring.turns"), sim.read("spring.is_out"))
"""
IN_FMPY = """
import fmpy, numpy, os
forces = numpy.array([(0, 0), (1, 0), (1, 3), (2, 3), (2, -1)], [("time", float), ("force", float)])
result = fmpy.simulate_fmu("Spring.fmu", stop_time=5, output_interval=0.125, input=forces,
                           start_values={"stiffness": 24, "name": "ab"})
print(result["x"].tolist(), result["turns"][-1], result["is_out"][-1], flush=True)
os._exit(0)  # pythonfmu3 may abort as the process ends
"""


def output_of(*command):
    return subprocess.check_output(command, text=True, stderr=subprocess.STDOUT, timeout=120)


@pytest.mark.parametrize("package", NAMES)
def test_an_fmu_in_python_gives_what_it_gives_in_fmpy(package, tmp_path):
    keys = ("base", "causality", "variability", "real", "integer")
    names = dict(zip(keys, NAMES[package], strict=True))
    (tmp_path / "spring.py").write_text(SOURCE.format(package=package, **names))
    output_of(sys.executable, "-m", package, "build", "-f", "spring.py")
    ours = output_of(sys.executable, "-c", IN_TACTUS)
    assert ours == output_of(sys.executable, "-c", IN_FMPY)
    assert int(ours.split()[-2]) > 1


def test_values_are_pythons_own():
    with tactus.Simulation() as sim:
        with pytest.raises(tactus.UnknownNameError, match="did you mean stock"):
            sim.add_fmu(DEPOT, "depot", "1 s", stok=5)
        sim.add_fmu(DEPOT, "depot", "1 s", {"order.sizes": np.eye(2), "order.route.way": "air"})
        sim.run_until("1 s")
        assert sim.read("depot.shipped.sizes") == [[1, 0], [0, 1]]
        assert sim.read("depot.shipped.route.way") == "air"
        assert sim.read("depot.motto") == "a & b"
        assert sim.read("depot.shipped.papers") == b""


def test_the_tool_and_python_describe_an_fmu():
    text = output_of(BUILD / "bin/tactus", "describe", ESPRESSO)
    assert "parameter  volume: double = 0.0015  # In the tank at first, in m³" in text
    assert text == tactus.describe(ESPRESSO)
    with pytest.raises(tactus.FileError, match=r"cannot read none\.fmu"):
        tactus.describe("none.fmu")


TOY = """<fmiModelDescription fmiVersion="3.0" modelName="Toy" instantiationToken="toy">
<CoSimulation modelIdentifier="toy" canBeInstantiatedOnlyOncePerProcess="true"
              canSerializeFMUState="true"/><ModelVariables>
<Float64 name="u" valueReference="1" causality="input" start="1"/>
<Float64 name="y" valueReference="{y}" causality="output" start="0"/>
<Float64 name="loop.gain" valueReference="3" causality="parameter" start="1"/>
<Float64 name="trouble" valueReference="11" causality="parameter" start="0"/>
<UInt64 name="n" valueReference="14" causality="structuralParameter" start="2"/>
<Float64 name="vector" valueReference="15" causality="input" start="0">
  <Dimension valueReference="14"/></Float64>
<Float64 name="doubled" valueReference="16" causality="output">
  <Dimension valueReference="14"/></Float64>
<String name="text" valueReference="100" causality="input"><Start value=""/></String>
<String name="echo" valueReference="101"/>
</ModelVariables></fmiModelDescription>"""


def run_plant(*options, y=2):
    with zipfile.ZipFile("toy.fmu", "w") as archive:
        archive.writestr("modelDescription.xml", TOY.format(y=y))
        archive.write(BUILD / "tests/fmi/libtoy.so", f"binaries/{fmpy.platform_tuple}/toy.so")
    return output_of(BUILD / "tests/fmi/fmi_plant", "--set", "file=toy.fmu", *options)


def test_the_command_line_sets_any_variable_and_the_step(tmp_path):
    settings = ("loop.gain=3", "y=10", "step=500ms", "n=3", "vector=1,2,3", "text=hi")
    options = [word for each in settings for word in ("--set", f"fmu.{each}")]
    log = run_plant(*options, "--log", "info", "--trace", "run.csv")
    assert "[500 ms] info gauge: 11.5\n" in log
    trace = (tmp_path / "run.csv").read_text()
    assert "[2,4,6]" in trace
    assert ",hi," in trace
    with pytest.raises(subprocess.CalledProcessError) as refusal:
        run_plant("--set", "fmu.loop.gian=3")
    assert "unknown variable" in refusal.value.output


def test_a_run_is_resumed_from_a_checkpoint():
    run_plant("--set", "fmu.loop.gain=3", "--until", "1500ms", "--save", "half.ckpt")
    log = run_plant("--set", "fmu.loop.gain=3", "--restore", "half.ckpt", "--log", "info")
    assert "[2 s] info gauge: 6\n" in log


def test_a_state_that_holds_an_address_is_not_compared():
    trouble = ("--set", "fmu.trouble=7")
    recorded = run_plant(*trouble, "--record", "a.rec")
    assert run_plant(*trouble, "--replay", "a.rec") == recorded
    run_plant(*trouble, "--until", "1500ms", "--save", "half.ckpt")
    log = run_plant(*trouble, "--restore", "half.ckpt", "--set", "gauge.scale=10", "--log", "info")
    assert "[2 s] info gauge: 20\n" in log


def test_only_a_checkpoint_asks_for_the_state():
    options = ("--warm-up", "500ms", "--record", "a.rec", "--series", "a.csv", "--every", "1s")
    assert run_plant("--set", "fmu.trouble=8", *options) == run_plant(*options)


def test_each_of_many_runs_has_its_own_globals(tmp_path):
    run_plant("--runs", "8", "--threads", "2", "--until", "10s", "--csv", "runs.csv", y=4)
    means = np.genfromtxt(tmp_path / "runs.csv", delimiter=",", names=True)["gaugeseen"]
    assert means.tolist() == [5] * 8


def test_the_folder_of_a_killed_process_is_removed_by_the_next(tmp_path, monkeypatch):
    monkeypatch.setenv("TMPDIR", str(tmp_path))
    adding = f"import tactus; sim = tactus.Simulation(); sim.add_fmu('{ESPRESSO}', 'm', '1 s')"
    command = [sys.executable, "-c", f"{adding}; print(flush=True); input(); sim.close()"]
    pipes = {"stdin": subprocess.PIPE, "stdout": subprocess.PIPE}
    (tmp_path / "tactus-fmu-of-the-user").mkdir()
    with subprocess.Popen(command, **pipes) as holder:
        holder.stdout.readline()
        in_use = set(tmp_path.iterdir())
        subprocess.run(command, input=b"\n", check=True, timeout=60)
        assert len(in_use) == 2 and set(tmp_path.iterdir()) == in_use
        holder.kill()
    subprocess.run(command, input=b"\n", check=True, timeout=60)
    assert [left.name for left in tmp_path.iterdir()] == ["tactus-fmu-of-the-user"]
