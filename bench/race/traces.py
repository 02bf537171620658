"""The section of the race on fingerprints, traces, the tool that reads them, and checkpoints."""

import math
import subprocess
import tempfile
import time
from collections.abc import Sequence
from pathlib import Path

from .programs import say
from .report import Report, Target, ratio, table
from .runs import Entry, Race, Result, has_figures, least

NAMES: Sequence[str] = ("traces", "tool", "checkpoint")
TRACED = ("pingpong M=2000000", "broadcast T=2000", "pinball H=1500", "phold H=80", "query T=6000")
READ = "query T=1500"
TRACES_OVER_BASELINE = 2
TOOL_OVER_BASELINE = 5


def build(_race: Race, _names: Sequence[str]) -> None:
    """There is no peer to build."""


def _tracing(bench: Path, workload: str, trace: Path) -> Entry:
    def check(result: Result) -> str | None:
        trace.unlink(missing_ok=True)  # Replacing it would be timed with the next run.
        return has_figures("ns_per_op")(result)

    return Entry([bench, *workload.split(), "--trace", trace], check)


def _writing(race: Race, benches: Sequence[Path], folder: Path) -> Report:
    report = Report()
    rows: list[list[str | float]] = []
    for workload in TRACED:
        say(f"Timing traces of {workload}")
        words = [*workload.split(), "--threads", "1"]
        plain = Entry([race.bench(), *words], has_figures("ns_per_op"))
        hashed = Entry([race.bench(), *words, "--fingerprint"], has_figures("ns_per_op"))
        race.interleave([plain, hashed])
        rows.append([workload, plain.best(), hashed.best() - plain.best()])
        for extension in ("vcd", "csv"):
            entries = [_tracing(bench, workload, folder / f"run.{extension}") for bench in benches]
            race.interleave(entries)
            ours, baseline = [*(entry.best() for entry in entries), math.nan][:2]
            gain = ratio(baseline, ours)
            rows[-1] += [ours, gain]
            measure = f"traced to {extension}, times as fast as the baseline"
            if race.baseline:
                report.targets.append(
                    Target(workload, measure, gain, "at least", TRACES_OVER_BASELINE)
                )
    heading = ["workload", "plain, ns", "a fingerprint adds"]
    heading += ["with VCD", "over baseline", "with CSV", "over baseline"]
    report.paragraphs = [table(heading, rows)]
    return report


def _seconds(race: Race, bench: Path, words: Sequence[str | Path]) -> float:
    """Times the tool that was built beside a benchmark."""
    tool = bench.parents[1] / "bin" / "tactus"
    start = time.monotonic()
    if (
        tool.exists()
        and not subprocess.run([tool, *words], capture_output=True, check=False).returncode
    ):
        return time.monotonic() - start
    race.failures.append(f"`{tool} {words[0]}`: it is missing, or failed")
    return math.nan


def _reading(race: Race, benches: Sequence[Path], folder: Path) -> Report:
    report = Report()
    rows: list[list[str | float]] = []
    for extension in ("csv", "jsonl"):
        say(f"Timing the tool on {extension}")
        trace = folder / f"read.{extension}"
        writing = Entry([benches[-1], *READ.split(), "--trace", trace])  # The older reads its own.
        race.run(writing)
        megabytes = trace.stat().st_size / 1e6 if writing.results else math.nan
        commands: list[list[str | Path]] = [["diff", trace, trace], ["why", trace, "*", "1d"]]
        for words in commands:
            turns = [[_seconds(race, each, words) for each in benches] for _ in range(race.repeats)]
            ours, baseline = [*(megabytes / least(t) for t in zip(*turns, strict=True)), math.nan][
                :2
            ]
            gain = ratio(ours, baseline)
            rows.append([str(words[0]), extension, ours, gain])
            measure = f"on {extension}, times as fast as the baseline"
            if race.baseline:
                report.targets.append(
                    Target(f"tactus {words[0]}", measure, gain, "at least", TOOL_OVER_BASELINE)
                )
    report.paragraphs = [table(["command", "format", "MB a second", "over baseline"], rows)]
    return report


def _keeping(race: Race) -> Report:
    say("Timing checkpoints")
    entry = Entry(
        [race.bench(), "checkpoint", "--threads", "1"], has_figures("save_s", "restore_s")
    )
    race.interleave([entry])
    row: list[str | float] = ["a million models", entry.best("save_s"), entry.best("restore_s")]
    return Report([table(["checkpoint", "saved in, s", "restored in, s"], [row])])


def run(race: Race, names: Sequence[str]) -> Report:
    benches = [race.bench(), *filter(None, [race.baseline])]
    report = Report(["## Seeing and keeping"])
    with tempfile.TemporaryDirectory() as folder:
        if "traces" in names:
            report.extend(_writing(race, benches, Path(folder)))
        if "tool" in names:
            report.extend(_reading(race, benches, Path(folder)))
    if "checkpoint" in names:
        report.extend(_keeping(race))
    return report
