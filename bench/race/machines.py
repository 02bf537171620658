"""The section of the race on the parts of a machine, and on examples/vehicle, on one thread."""

from collections.abc import Sequence

from . import programs
from .report import Report, Target, ratio, table
from .runs import WHOLE_SECONDS, Entry, Race

PARTS = {
    "can": "a frame among three nodes, with exact stuffing",
    "plant": "a millisecond of a motor whose input changes at 1 kHz",
    "uart": "a character from one UART to another",
}
NAMES: Sequence[str] = (*PARTS, "vehicle")
NS_A_FRAME = 150
VEHICLE_SECONDS, OVER_REAL_TIME = 200, 200


def build(_: Race, names: Sequence[str]) -> None:
    if "vehicle" in names:
        programs.example("vehicle")


def _vehicle(race: Race) -> Target:
    """The whole process is timed, with the loading of its firmware."""
    entry = Entry([programs.example("vehicle"), f"--until={VEHICLE_SECONDS}s", "--threads=1"])
    race.interleave([entry])
    speed = ratio(VEHICLE_SECONDS, entry.best(WHOLE_SECONDS))
    return Target("vehicle", "times as fast as real time", speed, "at least", OVER_REAL_TIME)


def run(race: Race, names: Sequence[str]) -> Report:
    entries = {
        name: Entry([race.bench(), name, "--threads", "1"]) for name in PARTS if name in names
    }
    race.interleave(list(entries.values()))
    rows: list[list[str | float]] = [[name, PARTS[name], e.best()] for name, e in entries.items()]
    report = Report(["## Machines", *([table(["workload", "op", "ns"], rows)] if rows else [])])
    if "can" in names:
        frame_ns = entries["can"].best()
        report.targets.append(Target("can", "ns a frame", frame_ns, "under", NS_A_FRAME))
    report.add_figures([_vehicle(race)] if "vehicle" in names else [])
    return report
