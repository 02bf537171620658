"""The command line of bench/compare."""

import argparse
import os
import re
import shutil
import time
from collections.abc import Sequence
from pathlib import Path
from typing import Protocol

from . import (
    fmi,
    machines,
    models,
    page,
    programs,
    python,
    ranks,
    real_time,
    server,
    shapes,
    tasks,
    threads,
    throughput,
    traces,
)
from .report import Report, table, targets_table
from .runs import LONG_RUN_SECONDS, Race


class Section(Protocol):
    """A module that races some workloads. To add one, list it in SECTIONS."""

    NAMES: Sequence[str]
    """The workloads that it races."""

    def build(self, race: Race, names: Sequence[str], /) -> None:
        """Builds the peers of the chosen workloads. All building comes before any timing."""

    def run(self, race: Race, names: Sequence[str], /) -> Report:
        """Races the chosen workloads."""


SECTIONS: tuple[Section, ...] = (
    throughput,
    threads,
    models,
    tasks,
    machines,
    shapes,
    traces,
    real_time,
    server,
    python,
    fmi,
    ranks,
)
NAMES = [name for section in SECTIONS for name in section.NAMES]


def _workload(text: str) -> str:
    if text.lower() not in NAMES:
        raise argparse.ArgumentTypeError(f"'{text}' is none of {', '.join(NAMES)}")
    return text.lower()


def _count(text: str) -> int:
    if not text.isdecimal() or int(text) < 1:
        raise argparse.ArgumentTypeError(f"'{text}' is not a whole number above 0")
    return int(text)


def _program(text: str) -> Path:
    if not (found := shutil.which(text) or shutil.which(f"./{text}")):
        raise argparse.ArgumentTypeError(f"'{text}' is not a program")
    return Path(found).absolute()


def _svg_file(text: str) -> Path:
    path = Path(text)
    if path.suffix.lower() != ".svg" or not path.parent.is_dir():
        raise argparse.ArgumentTypeError(f"'{text}' is not an .svg file in a folder that exists")
    return path


def _page(text: str) -> Path:
    if Path(text).suffix.lower() != ".md" or not Path(text).is_file():
        raise argparse.ArgumentTypeError(f"'{text}' is not an .md file that exists")
    return Path(text)


def _parse() -> argparse.Namespace:
    parser = argparse.ArgumentParser(
        description="Races Tactus against its peers, and prints a report in Markdown. "
        "It installs and builds what it lacks.",
        epilog=f"Workloads: {', '.join(NAMES)}. The exit status is 1 if a run fails or gives a "
        "wrong checksum, with or without --check.",
    )
    add = parser.add_argument
    add("workloads", nargs="*", type=_workload, metavar="WORKLOAD", help="default: all but tenfold")
    add("--repeats", type=_count, default=3, metavar="N", help="take the best of N (default: 3)")
    add("--check", action="store_true", help="exit with 1 if a target is missed")
    add("--full", action="store_true", help="do not shorten or skip the peers' slowest runs")
    add("--chart", type=_svg_file, metavar="FILE.svg", help="also draw the ratios")
    add("--page", type=_page, metavar="FILE.md", help="also replace the tables in this page")
    add("--floor", type=_program, metavar="PROGRAM", help="a bare engine to use as a yardstick")
    add("--bench", type=_program, metavar="PROGRAM", help="race this build of our benchmark")
    add("--baseline", type=_program, metavar="PROGRAM", help="bench/bench in a build of 0.1.0")
    add("--build-only", action="store_true", help="stop before timing anything")
    options = parser.parse_intermixed_args()
    options.workloads = options.workloads or [name for name in NAMES if name != "tenfold"]
    if options.chart and set(options.workloads).isdisjoint(throughput.NAMES):
        parser.error("--chart has nothing to draw for these workloads")
    return options


def _method(race: Race) -> list[str]:
    model = re.search(r"model name\s*: (.*)", Path("/proc/cpuinfo").read_text())
    row = [model[1] if model else os.uname().machine, str(len(os.sched_getaffinity(0)))]
    paragraphs = [
        "## Method",
        table(["processor", "cores", "best of"], [[*row, str(race.repeats)]]),
    ]
    if not race.is_full and race.repeats > 1:
        paragraphs.append(f"A peer's run of over {LONG_RUN_SECONDS} s is not repeated.")
    return paragraphs


def _summary(report: Report, race: Race) -> list[str]:
    verdicts = [target.verdict for target in report.targets]
    paragraphs = [
        "## Targets",
        targets_table(report.targets),
        f"{verdicts.count('met')} met, {verdicts.count('MISSED')} missed, "
        f"{verdicts.count('not measured')} not measured.",
    ]
    if missed := [target for target in report.targets if target.verdict == "MISSED"]:
        paragraphs += ["## Missed targets", targets_table(missed)]
    if race.failures:
        paragraphs += ["## Failed runs", "\n".join(f"- {failure}" for failure in race.failures)]
    return paragraphs


def main() -> int:
    options = _parse()
    programs.enter_venv()
    race = Race(options.repeats, options.full, options.bench, options.floor, options.baseline)
    chosen = [(s, [name for name in s.NAMES if name in options.workloads]) for s in SECTIONS]
    chosen = [(section, names) for section, names in chosen if names]
    race.bench()
    for section, names in chosen:
        section.build(race, names)
    if options.build_only:
        return 0

    report = Report(["# Tactus against its peers", *_method(race)])
    for section, names in chosen:
        start = time.monotonic()
        report.extend(section.run(race, names))
        programs.say(f"That took {time.monotonic() - start:.0f} s")
    print(*report.paragraphs, *_summary(report, race), sep="\n\n", flush=True)
    if options.page and not race.failures:
        for heading in page.update(options.page, report.paragraphs):
            programs.say(f"{options.page} has no place for a table of '{heading}'")
    if options.chart:
        from . import chart  # Only the venv has matplotlib.

        chart.draw(report.speedups, options.chart)
    has_missed = any(target.verdict == "MISSED" for target in report.targets)
    return int(bool(race.failures) or (options.check and has_missed))
