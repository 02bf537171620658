"""Once this is imported, subprocess starts the programs of other platforms in their emulators,
and unittest skips the cases that are left out of the platform whose Python this is."""

import os
import subprocess
import sys
import unittest

ROOT = os.path.join(os.path.dirname(os.path.abspath(__file__)), "../..")
PLATFORM = os.path.basename(os.path.dirname(sys.prefix))
LEFT_OUT = f"{ROOT}/tests/platforms/left_out/{PLATFORM}.txt"
AARCH64 = b"\xb7\x00"


def emulated(program):
    """The command that runs `program`, whose name may lack its .exe."""
    windows = program.removesuffix(".exe") + ".exe"
    if os.path.isfile(windows):
        return ["/usr/lib/wine/wine64", windows]
    if os.path.isfile(program):
        with open(program, "rb") as file:
            header = file.read(20)
        if header.startswith(b"\x7fELF") and header.endswith(AARCH64):
            return [os.path.join(ROOT, "cmake/cross/run-arm64"), program]
    return [program]


class Popen(subprocess.Popen):
    def __init__(self, args, *more, **options):
        if isinstance(args, list | tuple):
            args = [*emulated(os.fspath(args[0])), *args[1:]]
        super().__init__(args, *more, **options)


def run_unless_left_out(case, result=None, run=unittest.TestCase.run):
    with open(LEFT_OUT) as names:
        if case.id().split(".")[-1] in names.read().split():
            case.setUp = lambda: case.skipTest(f"left out on {PLATFORM}")
    return run(case, result)


subprocess.Popen = Popen
if os.path.exists(LEFT_OUT):
    unittest.TestCase.run = run_unless_left_out
