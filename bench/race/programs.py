"""Builds the programs in the race, and installs what that takes."""

import os
import re
import shlex
import shutil
import subprocess
import sys
from functools import cache
from pathlib import Path

ROOT = Path(__file__).resolve().parents[2]
PEER_SOURCES = ROOT / "bench" / "peers"
PEER_BUILDS = ROOT / "build" / "peers"
OLDEST_CARGO = (1, 88)


def say(message: str) -> None:
    """Reports progress, apart from the report on standard output."""
    print(message, file=sys.stderr, flush=True)


def call(*command: str | Path) -> None:
    """Runs a build step, and shows its output only if it fails."""
    words = [str(word) for word in command]
    say(f"$ {shlex.join(words)}")
    step = subprocess.run(
        words, stdout=subprocess.PIPE, stderr=subprocess.STDOUT, text=True, check=False
    )
    if step.returncode != 0:
        raise SystemExit(f"{step.stdout}\ncompare: this step failed: {shlex.join(words)}")


def _install(*job: str) -> None:
    """Calls a function of scripts/common.sh, which says what it installs, if anything."""
    command = ["bash", "-c", 'source "$0"; "$@"', str(ROOT / "scripts" / "common.sh"), *job]
    if subprocess.run(command, stdout=sys.stderr, check=False).returncode != 0:
        raise SystemExit("compare: could not install what the race needs")


def enter_venv() -> None:
    """Starts this program again in the project's Python environment, unless it runs there."""
    venv = ROOT / "build" / "venv"
    if Path(sys.prefix).resolve() != venv.resolve():
        _install("need_venv")
        python = str(venv / "bin" / "python")
        os.execv(python, [python, *sys.argv])


def _has_recent_cargo() -> bool:
    if not shutil.which("cargo"):
        return False
    banner = subprocess.run(["cargo", "--version"], capture_output=True, text=True, check=False)
    return tuple(map(int, re.findall(r"\d+", banner.stdout)[:2])) >= OLDEST_CARGO


def _build_with_cmake(source: Path, folder: Path, *targets: str) -> None:
    call("cmake", "-S", source, "-B", folder, "-GNinja", "-DCMAKE_BUILD_TYPE=Release")
    call("cmake", "--build", folder, "--target", *targets)


@cache
def tactus() -> Path:
    """Our benchmark, in a folder of its own so that a debug build in build/ is never raced."""
    _install("need", "build", "test", "optional")
    folder = ROOT / "build" / "race"
    _build_with_cmake(ROOT, folder, "bench", "tactus_tool")
    return folder / "bench" / "bench"


@cache
def example(name: str) -> Path:
    """One of the examples, beside our benchmark."""
    _build_with_cmake(ROOT, tactus().parents[1], name)
    return tactus().parents[1] / "examples" / name


def python_package() -> None:
    """The package and its libraries of models, beside our benchmark."""
    _install("need", "python")
    _build_with_cmake(ROOT, tactus().parents[1], "python_bench")


def fmu_bench() -> None:
    """The benchmark of FMUs and its FMU, beside our own."""
    _build_with_cmake(ROOT, tactus().parents[1], "fmu_bench")


@cache
def rebuilt_baseline(baseline: Path) -> Path:
    """The workloads that an older benchmark lacks, linked with the library in its build folder."""
    folder = baseline.parents[1]
    cache_file = folder / "CMakeCache.txt"
    settings = cache_file.read_text() if cache_file.is_file() else ""
    if not (home := re.search(r"^CMAKE_HOME_DIRECTORY:\w+=(.*)", settings, re.MULTILINE)):
        raise SystemExit(f"compare: {baseline} is not in the folder in which it was built")
    names = ("main", "trial", "observed", "ranks", "mm1", "noc", "systems")
    sources = [ROOT / "bench" / f"{name}.c" for name in names]
    options = ["-O3", "-DNDEBUG", "-DBENCH_FOR_BASELINE", f"-I{home[1]}/include"]
    program = PEER_BUILDS / "baseline"
    PEER_BUILDS.mkdir(parents=True, exist_ok=True)
    call("cc", *options, *sources, folder / "src" / "libtactus.a", "-luv", "-lm", "-o", program)
    return program


@cache
def cpp_peer(name: str) -> Path:
    """One of the programs in bench/peers/cpp."""
    _install("need", "build", "race")
    _build_with_cmake(PEER_SOURCES / "cpp", PEER_BUILDS / "cpp", name)
    return PEER_BUILDS / "cpp" / name


@cache
def rust_peer(name: str, features: str = "") -> Path:
    """One of the programs in bench/peers/rust."""
    if not _has_recent_cargo():
        _install("need", "build", "rust")
    if not _has_recent_cargo():
        oldest = ".".join(map(str, OLDEST_CARGO))
        raise SystemExit(f"compare: the first cargo on the PATH must be version {oldest} or later")
    folder = Path(os.environ.get("CARGO_TARGET_DIR") or PEER_BUILDS / "rust").resolve()
    manifest = PEER_SOURCES / "rust" / "Cargo.toml"
    options = [f"--manifest-path={manifest}", f"--target-dir={folder}", f"--features={features}"]
    call("cargo", "build", "--release", f"--bin={name}", *options)
    return folder / "release" / name
