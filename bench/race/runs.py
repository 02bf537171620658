"""Runs benchmark programs in turn, checks their results and keeps their figures."""

import math
import shlex
import subprocess
import time
from collections.abc import Callable, Iterable, Mapping, Sequence
from dataclasses import dataclass, field
from pathlib import Path

from . import programs

Result = Mapping[str, str]
"""The key=value pairs on a program's last line."""

Check = Callable[[Result], str | None]
"""Says what is wrong with a result, if anything is."""

WHOLE_SECONDS = "whole_seconds"
"""A key that is added to each result: how long the whole process took."""

LONG_RUN_SECONDS = 2
TIMEOUT_SECONDS = 600
USAGE_ERROR = 2


def accept(_: Result) -> None:
    """The check of a run that has nothing to be compared with."""


def least(figures: Iterable[float]) -> float:
    """The least figure. Throughout the race, NaN stands for one that was not measured."""
    return min((figure for figure in figures if not math.isnan(figure)), default=math.nan)


@dataclass
class Entry:
    """One command in the race, and the results of its runs so far."""

    command: Sequence[str | Path]
    check: Check = accept
    is_peer: bool = False
    is_optional: bool = False  # The program may refuse this command line.
    results: list[Result] = field(default_factory=list)
    is_retired: bool = False

    def best(self, key: str = "ns_per_op") -> float:
        return least(float(result.get(key, "nan")) for result in self.results)


@dataclass
class Race:
    """The settings that all sections share, and the runs that went wrong."""

    repeats: int
    is_full: bool
    prebuilt_bench: Path | None
    floor: Path | None
    baseline: Path | None = None
    failures: list[str] = field(default_factory=list)

    def bench(self) -> Path:
        return self.prebuilt_bench or programs.tactus()

    def interleave(self, entries: Sequence[Entry]) -> None:
        """Takes turns, so that a slow spell of the machine falls on everyone."""
        for _ in range(self.repeats):
            for entry in entries:
                if not entry.is_retired:
                    self.run(entry)

    def run(self, entry: Entry) -> None:
        """Runs an entry once. If the run is wrong, none of the entry's figures count."""
        words = [str(word) for word in entry.command]
        start = time.monotonic()
        try:
            process = subprocess.run(
                words, capture_output=True, text=True, timeout=TIMEOUT_SECONDS, check=False
            )
        except (OSError, subprocess.TimeoutExpired) as error:
            self._disqualify(entry, str(error))
            return
        last_line = process.stdout.strip().rpartition("\n")[2]
        result = dict(pair.split("=", 1) for pair in last_line.split() if "=" in pair)
        if entry.is_optional and process.returncode == USAGE_ERROR:
            entry.is_retired = True
        elif process.returncode != 0:
            complaint = " ".join(process.stderr.split())[-300:]
            self._disqualify(entry, f"exit status {process.returncode}: {complaint}")
        elif fault := entry.check(result):
            self._disqualify(entry, fault)
        else:
            seconds = time.monotonic() - start
            entry.results.append(result | {WHOLE_SECONDS: str(seconds)})
            entry.is_retired = entry.is_peer and seconds > LONG_RUN_SECONDS and not self.is_full

    def _disqualify(self, entry: Entry, fault: str) -> None:
        entry.results.clear()
        entry.is_retired = True
        self.failures.append(f"`{shlex.join(map(str, entry.command))}`: {fault}")
        programs.say(f"failed: {self.failures[-1]}")


def has_figures(*keys: str) -> Check:
    """Checks that a result has a number, not negative, for each key."""

    def check(result: Result) -> str | None:
        for key in keys:
            if not result.get(key, "").replace(".", "", 1).isdecimal():
                return f"the last line has no number for {key}"
        return None

    return check
