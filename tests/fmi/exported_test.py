"""Our FMUs in FMPy, and imported again."""

import subprocess
from pathlib import Path

import fmpy
import numpy as np
import pytest
import tactus
from conftest import BUILD, DEPOT, ESPRESSO, SATELLITE
from fmpy.fmi1 import FMICallException
from fmpy.validation import validate_fmu

HOURS = 3


@pytest.mark.parametrize("fmu", [ESPRESSO, SATELLITE, DEPOT], ids=lambda fmu: fmu.stem)
def test_it_is_valid_and_stands_alone(fmu):
    assert validate_fmu(str(fmu)) == []
    [code] = Path(fmpy.extract(fmu, Path.cwd() / "unpacked")).glob(f"binaries/*/{fmu.stem}.so")
    names = subprocess.check_output(["nm", "-D", "--defined-only", "-j", code], text=True).split()
    assert len(names) == 75
    assert all(name.startswith("fmi3") for name in names)
    for line in subprocess.check_output(["ldd", code], text=True).splitlines():
        is_of_system = line.split()[0].startswith(("libc.", "libm.", "linux-vdso", "/lib"))
        assert is_of_system or str(code.parent) in line


def test_it_has_the_notices_of_the_libraries_that_it_carries():
    folder = Path(fmpy.extract(DEPOT, Path.cwd() / "unpacked"))
    _, *notices = (folder / "documentation/licenses/license.txt").read_text().split("\n==== ")
    carried = {library.name for library in folder.glob("binaries/*/lib*")}
    assert {notice.split()[0] for notice in notices} == {"Tactus", *carried}
    assert all("Copyright" in notice for notice in notices)


def packets_of_the_bench(**parameters):
    with tactus.Simulation() as sim:
        sim.load(BUILD / "examples/libsatellite.so")
        sim.add_bench(**parameters)
        telemetry = sim.watch("telemetry")
        sim.schedule("command", "safe", at="10 min")
        sim.run_until(f"{HOURS} h")
        return list(telemetry)


def test_the_satellite_gives_the_same_packets_when_it_is_imported_again():
    expected = packets_of_the_bench(altitude=600)
    with tactus.Simulation() as sim:
        sim.add_fmu(SATELLITE, "sat", step="1 min", altitude=600)
        sim.schedule("sat.command", "safe", at="10 min")
        sequence, charge = sim.watch("sat.telemetry.sequence"), sim.watch("sat.telemetry.charge")
        sim.run_until(f"{HOURS} h")
        assert sim.read("sat.telemetry_count") == len(expected) > 50
        assert sim.read("sat.telemetry.mode") == expected[-1][1]["mode"]
        for name, watch in (("sequence", sequence), ("charge", charge)):
            changes, last = [], 0
            for time, packet in expected:
                changes += [(time, packet[name])] * (packet[name] != last)
                last = packet[name]
            assert list(watch)[1:] == changes


@pytest.mark.parametrize("is_modern", [False, True])
def test_fmpy_runs_the_satellite(is_modern):
    expected = packets_of_the_bench(altitude=600)
    commands = np.array([(0, 0), (600, 0), (600, 1)], [("time", float), ("command", np.int64)])
    result = fmpy.simulate_fmu(
        str(SATELLITE),
        stop_time=HOURS * 3600,
        output_interval=600,
        start_values={"altitude": 600},
        input=commands,
        use_event_mode=is_modern,
        early_return_allowed=is_modern,
    )
    assert result["telemetry_count"][-1] == len(expected)
    assert result["telemetry.charge"][-1] == expected[-1][1]["charge"]
    first = result["time"][np.argmax(result["telemetry_count"] > 0)]
    assert (first == pytest.approx(expected[0][0].seconds)) == is_modern


class Machine:
    """espresso.fmu, in FMPy."""

    def __init__(self, folder, **parameters):
        description = fmpy.read_model_description(folder)
        self.references = {each.name: [each.valueReference] for each in description.modelVariables}
        self.fmu = fmpy.instantiate_fmu(folder, description)
        for name, value in parameters.items():
            self.fmu.setFloat64(self.references[name], [value])
        self.fmu.enterInitializationMode(startTime=100)
        self.fmu.exitInitializationMode()

    def brew(self):
        self.fmu.setUInt32(self.references["brew_cmd"], [1])

    def flows_after(self, *steps):
        flows = []
        for step in steps:
            [time] = self.fmu.getFloat64(self.references["time"])
            self.fmu.doStep(time, step)
            flows += self.fmu.getFloat64(self.references["flow_rate"])
        return flows


def test_instances_are_apart_and_their_states_can_be_moved():
    folder = fmpy.extract(ESPRESSO, Path.cwd() / "unpacked")
    full, low = Machine(folder), Machine(folder, volume=4.5e-5)
    full.brew()
    low.brew()
    assert full.flows_after(0.5) == low.flows_after(0.5) == [4.5e-6]
    state = low.fmu.getFMUState()
    assert full.flows_after(9, 1, 14, 1) == [4.5e-6, 4.5e-6, 4.5e-6, 0]
    assert low.flows_after(9, 1) == [4.5e-6, 0]

    moved = full.fmu.deserializeFMUState(low.fmu.serializeFMUState(state))
    for machine, saved in ((low, state), (full, moved)):
        machine.fmu.setFMUState(saved)
        machine.fmu.freeFMUState(saved)
        assert machine.fmu.getFloat64(machine.references["time"]) == [100.5]
        assert machine.flows_after(9, 1) == [4.5e-6, 0]

    low.fmu.reset()
    assert low.fmu.getFloat64(low.references["volume"]) == [1.5e-3]
    with pytest.raises(FMICallException):
        low.fmu.setFMUState(low.fmu.deserializeFMUState(b"\x61x"))
    with pytest.raises(FMICallException):
        full.fmu.setFloat64(full.references["volume"], [1])
    full.fmu.freeInstance()
    low.fmu.freeInstance()
