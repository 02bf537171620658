"""The section of the race on remote calls: one nexosim-py client, against each server in turn."""

from collections.abc import Sequence

from . import programs
from .report import Report, Target, ratio, table
from .runs import Race

NAMES: Sequence[str] = ("server",)
# These must cost the server at most half of NeXosim's CPU time. The others must only be no slower.
FRUGAL = ("Step", "ProcessEvent", "TryReadEvents of 10,000")
ROUNDS_A_REPEAT = 100


def build(_race: Race, _names: Sequence[str]) -> None:
    programs.rust_peer("nexosim-server", "server")


def run(race: Race, _: Sequence[str]) -> Report:
    from . import calls  # Only the venv has the client.

    programs.say("Racing server")
    servers = [race.bench().with_name("served"), programs.rust_peer("nexosim-server", "server")]
    try:
        ours, theirs = calls.measure(servers, ROUNDS_A_REPEAT * race.repeats)
    except calls.FAILURES as error:
        race.failures.append(f"server: {error!r}")
        return Report()

    rows: list[list[str | float]] = []
    targets = []
    for name, cost in ours.items():
        rival = theirs[name]
        speed, thrift = ratio(rival.wall_us, cost.wall_us), ratio(rival.cpu_us, cost.cpu_us)
        rows.append([name, cost.wall_us, rival.wall_us, speed, cost.cpu_us, rival.cpu_us, thrift])
        if name in FRUGAL:
            measure = f"server CPU time of {name}, NeXosim's over ours"
            targets.append(Target("server", measure, thrift, "at least", 2))
    closest = min(ours, key=lambda name: ratio(theirs[name].wall_us, ours[name].wall_us))
    lead = ratio(theirs[closest].wall_us, ours[closest].wall_us)
    measure = f"time of the closest call ({closest}), NeXosim's over ours"
    targets.append(Target("server", measure, lead, "at least", 1))
    rows = [row for row in rows if race.is_full or row[0] in (*FRUGAL, closest)]
    heading = ["call", "Tactus", "NeXosim", "ratio", "Tactus CPU", "NeXosim CPU", "ratio"]
    method = (
        "Microseconds a call over a Unix socket: the median as the client sees it, and the mean "
        "CPU time of all the server's threads."
    )
    return Report(["## The server", method, table(heading, rows)], targets)
