"""Brews three times, with a refill, and plots the flow: brew.py libespresso.so flow.svg."""

import sys

import tactus
from matplotlib.figure import Figure

library, picture = sys.argv[1:]

sim = tactus.Simulation()
sim.load(library)
sim.add("Controller", "controller")
sim.add("Pump", "pump")
sim.add("Tank", "tank", volume=2.1e-4)  # not enough for two brews
sim.connect("controller.command", "pump.command")
sim.connect("pump.flow", "tank.draw")
sim.connect("tank.water", "controller.sense")
flow, water = sim.watch("pump.flow"), sim.watch("tank.water")

sim.schedule("controller.button", at="5s")
sim.schedule("controller.button", at="65s")
while water.wait() != "Empty":
    pass
print(f"The tank ran dry at {sim.now.seconds:.1f} s.")

sim.process("tank.fill", 1e-3)
sim.process("controller.dial", "30s")
sim.schedule("controller.button", after="20s")
sim.run()

figure = Figure(figsize=(7, 3), layout="constrained")
axes = figure.subplots()
axes.step([0, *(time.seconds for time, _ in flow)], [0, *(1e6 * f for _, f in flow)], where="post")
axes.set(title="Espresso machine", xlabel="time (s)", ylabel="flow (mL/s)")
figure.savefig(picture)
