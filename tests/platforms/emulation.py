"""Once this is imported, subprocess starts the programs of other platforms in their emulators,
and unittest skips the cases that are left out of the platform whose Python this is."""

import subprocess
import sys
import unittest
from pathlib import Path

HERE = Path(__file__).resolve().parent
PLATFORM = Path(sys.prefix).parent.name
LEFT_OUT = HERE / f"left_out/{PLATFORM}.txt"
AARCH64 = b"\xb7\x00"


def emulated(program):
    """The command that runs `program`, whose name may lack its .exe."""
    windows = Path(str(program).removesuffix(".exe") + ".exe")
    if windows.is_file():
        return ["/usr/lib/wine/wine64", windows]
    if Path(program).is_file():
        with Path(program).open("rb") as file:
            header = file.read(20)
        if header.startswith(b"\x7fELF") and header.endswith(AARCH64):
            return [HERE / "../../cmake/cross/run-arm64", program]
    return [program]


class Popen(subprocess.Popen):
    def __init__(self, args, *more, **options):
        if isinstance(args, list | tuple):
            args = [*emulated(args[0]), *args[1:]]
        super().__init__(args, *more, **options)


def run_unless_left_out(case, result=None, run=unittest.TestCase.run):
    if case.id().split(".")[-1] in LEFT_OUT.read_text().split():
        case.setUp = lambda: case.skipTest(f"left out on {PLATFORM}")
    return run(case, result)


subprocess.Popen = Popen
if LEFT_OUT.exists():
    unittest.TestCase.run = run_unless_left_out
