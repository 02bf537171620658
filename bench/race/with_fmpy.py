"""with_fmpy.py FMU STEPS: fmu_bench's loop for one FMU, in FMPy's cheapest calls."""

import sys
import tempfile
import time

import fmpy  # type: ignore[import-untyped]
from fmpy.fmi3 import FMU3Slave  # type: ignore[import-untyped]

STEP = 0.001


def main(file: str, steps: int) -> None:
    with tempfile.TemporaryDirectory() as folder:
        fmpy.extract(file, folder)
        fmu = FMU3Slave(guid="lag", unzipDirectory=folder, modelIdentifier="lag")
        fmu.instantiate()
        fmu.enterInitializationMode()
        fmu.exitInitializationMode()
        x = y = 0.0
        start = time.perf_counter_ns()
        for step in range(steps):
            fmu.setFloat64([0, 1], [y, x])
            fmu.doStep(step * STEP, STEP)
            x, y = fmu.getFloat64([2, 3])
        print(f"ns_per_op={(time.perf_counter_ns() - start) / steps:.1f} checksum={y:.6f}")
        fmu.freeInstance()


if __name__ == "__main__":
    main(sys.argv[1], int(sys.argv[2]))
