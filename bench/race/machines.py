"""The section of the race on the parts of a machine, and on examples/vehicle, on one thread."""

import time
from collections.abc import Sequence

from . import programs
from .report import Report, Target, ratio, table
from .runs import Entry, Race, least

PARTS = {
    "can": "a frame among three nodes, with exact stuffing",
    "plant": "a millisecond of a motor whose input changes at 1 kHz",
    "uart": "a character from one UART to another",
}
NAMES: Sequence[str] = (*PARTS, "vehicle")
NS_A_FRAME = 150
VEHICLE_SECONDS, OVER_REAL_TIME = 200, 200


def build(names: Sequence[str]) -> None:
    if "vehicle" in names:
        programs.example("vehicle")


def _vehicle(race: Race) -> Target:
    """The whole process is timed, with the loading of its firmware."""
    entry = Entry([programs.example("vehicle"), f"--until={VEHICLE_SECONDS}s", "--threads=1"])
    times: list[float] = []
    while len(times) < race.repeats and not entry.is_retired:
        start = time.monotonic()
        race.run(entry)
        times.append(time.monotonic() - start)
    speed = ratio(VEHICLE_SECONDS, least(times if entry.results else []))
    return Target("vehicle", "times as fast as real time", speed, "at least", OVER_REAL_TIME)


def run(race: Race, names: Sequence[str]) -> Report:
    entries = {
        name: Entry([race.bench(), name, "--threads", "1"]) for name in PARTS if name in names
    }
    race.interleave(list(entries.values()))
    rows: list[list[str | float]] = [[name, PARTS[name], e.best()] for name, e in entries.items()]
    targets = [_vehicle(race)] if "vehicle" in names else []
    if "can" in names:
        targets.append(Target("can", "ns a frame", entries["can"].best(), "under", NS_A_FRAME))
    return Report(["## Machines", table(["workload", "op", "ns"], rows)] if rows else [], targets)
