"""Runs an example, in an empty folder.

    harness.py story FILE PROGRAM          it must print exactly what is in FILE
    harness.py starve PROGRAM [ARGUMENT...]

To starve a program that is linked with famine.c is to refuse each of its allocations in turn: first
that one alone, then that one and all after it. Each time it must either print what it always does,
or exit with 1 and blame nothing but memory. Under AddressSanitizer a leak is a fault too.
In an argument, @peer stands for the address of a UDP socket that never answers.
"""

import socket
import subprocess
import sys
import tempfile
from pathlib import Path

import famine


def run(command, plan=famine.PLENTY):
    with tempfile.TemporaryDirectory() as empty:
        environment = famine.environment(plan)
        return subprocess.run(
            command, cwd=empty, env=environment, capture_output=True, text=True, check=False
        )


def story(file, program):
    told = run([program])
    if told.returncode or told.stdout != Path(file).read_text():
        return f"exited with {told.returncode}, having printed\n{told.stdout}{told.stderr}"
    return 0


def ends_well(starved, fed):
    if starved.returncode == 0:
        return starved.stdout == fed.stdout
    complaint = famine.COUNT.sub("", starved.stderr)
    return starved.returncode == 1 and (not complaint or "memory" in complaint)


def starve(*command):
    with socket.socket(type=socket.SOCK_DGRAM) as peer:
        peer.bind(("127.0.0.1", 0))
        address = "{}:{}".format(*peer.getsockname())
        return refuse_each([word.replace("@peer", address) for word in command])


def refuse_each(command):
    fed = run(command)
    if fed.returncode:
        return f"fails with all the memory that it wants:\n{fed.stderr}"
    errors = 0
    for plan in famine.plans(fed.stderr):
        starved = run(command, plan)
        if not ends_well(starved, fed):
            output = starved.stdout + starved.stderr
            return f"with FAMINE='{plan}' it exited with {starved.returncode}:\n{output}"
        errors += starved.returncode
    print(f"{errors} runs ended with an error")
    return 0 if errors else "no refusal reached it"


if __name__ == "__main__":
    sys.exit({"story": story, "starve": starve}[sys.argv[1]](*sys.argv[2:]))
