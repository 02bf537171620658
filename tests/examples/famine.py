"""Steers a program that is linked with famine.c."""

import os
import re

COUNT = re.compile(r"^allocations: (\d+)\n", re.MULTILINE)
PLENTY = "0 0"


def environment(plan):
    """In it, what a sanitizer finds cannot pass for an error of the program's."""
    sanitizers = {f"{name}SAN_OPTIONS": "exitcode=99" for name in ("A", "UB", "T")}
    return os.environ | sanitizers | {"FAMINE": plan}


def plans(stderr):
    """For each allocation of a run with plenty: refuse it alone, and then it and all after it."""
    for first in range(int(COUNT.search(stderr)[1])):
        yield f"{first} {first + 1}"
        yield f"{first} {2**62}"
