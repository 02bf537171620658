"""Checks that no folder of src/ includes or calls one above it: layers.py OBJECT..."""

import re
import subprocess
import sys
from pathlib import Path

ROOT = Path(__file__).resolve().parents[1]
LAYERS = [  # the lowest first
    "os",
    "base",
    "type",
    "codec",
    "queue",
    "mailbox",
    "model",
    "executor",
    "task",
    "output",
    "realtime",
    "bridge",
    "trace",
    "inspect",
    "checkpoint",
    "random",
    "statistics",
    "fault",
    "study",
    "parts",
    "recording",
    "library",
    "mpi",
    "remote",
    "cli",
    "tool",
]


def is_upward(user, used):
    return used in LAYERS and LAYERS.index(used) > LAYERS.index(user)


def included_folders(path):
    return re.findall(r'^\s*#\s*include\s*["<](?:\.\./)*(\w+)/', path.read_text(), re.MULTILINE)


def include_faults():
    for path in ROOT.glob("src/*/**/*.[ch]"):
        user = path.relative_to(ROOT / "src").parts[0]
        if user not in LAYERS:
            sys.exit(f"src/{user} has no place among the LAYERS of {__file__}")
        yield from (f"{path} includes {f}/" for f in included_folders(path) if is_upward(user, f))
    for path in ROOT.glob("include/**/*.h"):
        yield from (f"{path} includes {f}/" for f in included_folders(path) if f in LAYERS)


def symbols(path, option):
    return subprocess.check_output(["nm", "-gj", option, path], text=True).split()


def call_faults(objects):
    """Finds what the includes cannot show: a call upward through a public header."""
    layers = {path: next(p for p in reversed(Path(path).parts) if p in LAYERS) for path in objects}
    homes = {name: layers[path] for path in objects for name in symbols(path, "--defined-only")}
    for path in objects:
        for name in symbols(path, "--undefined-only"):
            if is_upward(layers[path], homes.get(name)):
                yield f"{layers[path]}/{Path(path).stem} uses {name} of {homes[name]}/"


if __name__ == "__main__":
    sys.exit("\n".join([*include_faults(), *call_faults(sys.argv[1:])]) or 0)
