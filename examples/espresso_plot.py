"""Drives espresso_server through three brews and a refill, and plots the flow of water."""

import argparse

from matplotlib.figure import Figure
from nexosim import Simulation
from nexosim.time import Duration

SECONDS = 150


def brew(sim: Simulation) -> tuple[list[float], list[float]]:
    """Returns each time at which the flow changed, in s, and the new flow, in mL/s."""
    sim.build(2.1e-4)  # m³ in the tank: not enough for two brews
    sim.init()
    for second in (5, 65, 110):
        sim.schedule_event(Duration(second), "brew_cmd")
    sim.schedule_event(Duration(100), "tank_fill", 1e-3)
    sim.schedule_event(Duration(105), "brew_time", Duration(30))

    times, flows = [0.0], [0.0]
    before = sim.time()
    while (now := sim.step()) != before:
        before = now
        seconds = now.secs + now.nanos / 1e9
        for flow in sim.try_read_events("flow_rate", float):
            times.append(seconds)
            flows.append(flow * 1e6)
        if "Empty" in sim.try_read_events("water_sense", str):
            print(f"The tank ran dry at {seconds:.1f} s.")
    return [*times, SECONDS], [*flows, flows[-1]]


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("address", help="of the server, such as localhost:41633")
    parser.add_argument("plot", help="the file to write, such as flow.svg")
    options = parser.parse_args()
    with Simulation(options.address) as sim:
        times, flows = brew(sim)

    figure = Figure(figsize=(7, 3), layout="constrained")
    axes = figure.subplots()
    axes.step(times, flows, where="post")
    axes.set(title="Espresso machine", xlabel="time (s)", ylabel="flow (mL/s)")
    figure.savefig(options.plot)


if __name__ == "__main__":
    main()
