"""Checks that no folder of src/ includes or calls one above it, that the engine is closed, and
that docs/architecture.md lists every folder and hook.

Usage: layers.py OBJECT...
"""

import re
import subprocess
import sys
from pathlib import Path

ROOT = Path(__file__).resolve().parents[1]
LAYERS = [  # the lowest first
    "os",
    "base",
    "calendar",
    "names",
    "type",
    "codec",
    "queue",
    "agenda",
    "mailbox",
    "model",
    "executor",
    "archive",
    "ranks",
    "log",
    "output",
    "realtime",
    "bridge",
    "trace",
    "inspect",
    "random",
    "statistics",
    "task",
    "computed",
    "fault",
    "checkpoint",
    "study",
    "candump",
    "parts",
    "recording",
    "library",
    "fmi",
    "mpi",
    "remote",
    "cli",
    "tool",
]


ENGINE = ["base", "queue", "mailbox", "model", "executor"]
EXECUTOR_HEADERS = ["control.h", "peers.h"]  # all that other folders may include of it
HOOKS = "src/model/hooks.h"
# The engine's other tables of functions: its own, and those that hooks.h points to.
TABLES = [
    "tac__allocator",
    "tac__class",
    "tac__idle_work",
    "tac__job",
    "tac__order",
    "tac__port_info",
    "tac__reader",
]

# What may be included outside src/os: ISO C, headers that are alike on every system, and libraries.
PORTABLE_HEADERS = re.compile(
    r"(assert|ctype|errno|fenv|float|inttypes|limits|math|setjmp|signal|std\w+|string|time"
    r"|getopt|sys/queue|uv|cbor|expat|mpi|xxhash|zip)\.h"
    r"|(tactus|cbor|json-c|nghttp2|protobuf-c|sanitizer)/.*"
)
# What those headers declare too, uv.h above all, but only src/os may call.
SYSTEM_CALLS = re.compile(
    r"(accept4?|bind|connect|listen|socket|[gs]etsockopt|open|fopen|fdopen|popen|fcntl|fseeko|ftello"
    r"|f?stat|lstat|flockfile|kill|signal|sigaction|sigaltstack|mko?stemp|realpath|newlocale"
    r"|clock_gettime|nanosleep|(pthread|sched|sem)_\w+|tc[gs]etattr)(64)?"
)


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


def tables_in(text):
    """Yields the name of each struct that has a pointer to a function."""
    structs = re.findall(r"^typedef struct (\w+) {(.*?)^}", text, re.DOTALL | re.MULTILINE)
    yield from (name for name, members in structs if re.search(r"\(\*\w+\)\(", members))


def engine_faults(path, text):
    if re.search(r"\bMPI\b|\branks\b", text):
        yield f"{path} knows of MPI"
    for name in tables_in(text):
        if name not in TABLES and path != ROOT / HOOKS:
            yield f"{path} declares the hook {name}, which belongs in {HOOKS}"


def feature_faults(path, text):
    for header in re.findall(r'#include "executor/(.*)"', text):
        if header not in EXECUTOR_HEADERS:
            yield f"{path} includes executor/{header}, which is private"
    if re.search(r"bench(\)?->|\.)stage =[^=]|\)->stage =[^=]", text):
        yield f"{path} writes the stage of a bench: see tac__bench_fail and tac__lock_out_hooks"
    is_task = path.is_relative_to(ROOT / "src/task")  # it has ports of its own, by `finish`
    if not is_task and re.search(
        r"info(->|\.)(receive|discard) =[^=]|sink.*reader\.\w+ =[^=]", text
    ):
        yield f"{path} replaces a function of a port or a sink: see tac__observer"


def closure_faults():
    for path in ROOT.glob("src/*/**/*.[ch]"):
        is_engine = path.relative_to(ROOT / "src").parts[0] in ENGINE
        yield from (engine_faults if is_engine else feature_faults)(path, path.read_text())


def system_faults():
    for path in ROOT.glob("src/*/**/*.[ch]"):
        if path.is_relative_to(ROOT / "src/os"):
            continue
        text = path.read_text()
        for header in re.findall(r"#\s*include <(.*)>", text):
            if not PORTABLE_HEADERS.fullmatch(header):
                yield f"{path} includes <{header}>, which only src/os may"
        if re.search(r"\b(__linux__|__APPLE__|_WIN32|__GLIBC__)\b", text):
            yield f"{path} asks which system this is, which only src/os may"


def manual_faults():
    manual = (ROOT / "docs/architecture.md").read_text()
    first_cells = " ".join(re.findall(r"^\| (.*?) \|", manual, re.MULTILINE))
    folders = [path.name for path in ROOT.glob("src/*") if path.is_dir()]
    hooks = list(tables_in((ROOT / HOOKS).read_text()))
    for name in folders + hooks:
        if f"`{name}`" not in first_cells:
            yield f"docs/architecture.md has no row for {name}"


def symbols(objects, option):
    """Yields each object's path with each of its global symbols."""
    for line in subprocess.check_output(["nm", "-gAP", option, *objects], text=True).splitlines():
        path, rest = line.rsplit(": ", 1)
        yield path, rest.split()[0]


def call_faults(objects):
    """Finds what the includes cannot show: a call upward through a public header."""
    layers = {path: next(p for p in reversed(Path(path).parts) if p in LAYERS) for path in objects}
    homes = {name: layers[path] for path, name in symbols(objects, "--defined-only")}
    for path, name in symbols(objects, "--undefined-only"):
        if is_upward(layers[path], homes.get(name)):
            yield f"{layers[path]}/{Path(path).stem} uses {name} of {homes[name]}/"
        if layers[path] != "os" and SYSTEM_CALLS.fullmatch(name):
            yield f"{layers[path]}/{Path(path).stem} calls {name}, which only src/os may"


if __name__ == "__main__":
    faults = [*include_faults(), *closure_faults(), *system_faults(), *manual_faults()]
    sys.exit("\n".join([*faults, *call_faults(sys.argv[1:])]) or 0)
