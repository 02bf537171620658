"""Starts a job that keeps to this machine: launch.py RANKS PROGRAM ARGUMENT..."""

import os
import sys
from pathlib import Path

MPIRUN = [
    *("mpirun", "--quiet", "--allow-run-as-root", "--oversubscribe", "--bind-to", "none"),
    *("--mca", "pml", "ob1", "--mca", "btl", "self,vader", "--mca", "oob_tcp_if_include", "lo"),
    *("--mca", "mpi_yield_when_idle", "1", "--mca", "odls_base_sigkill_timeout", "0"),
]


def environment():
    """Open MPI leaks as it ends, from code that it has unloaded, so ranks_test checks sooner."""
    suppressions = Path(__file__).with_name("leaks.supp")
    leaks = f"suppressions={suppressions}:print_suppressions=0:leak_check_at_exit=0"
    return os.environ | {"LSAN_OPTIONS": leaks, "HWLOC_COMPONENTS": "-gl,-opencl"}


def command(ranks, *words):
    return [*MPIRUN, "-n", str(ranks), *map(str, words)]


if __name__ == "__main__":
    os.execvpe("mpirun", command(*sys.argv[1:]), environment())
