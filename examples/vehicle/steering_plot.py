"""Plots the vehicle's steering from a series: steering_plot.py SERIES.csv PICTURE"""

import sys

import matplotlib as mpl
import pandas as pd
from matplotlib.figure import Figure


def draw(series: pd.DataFrame) -> Figure:
    figure = Figure(figsize=(9, 3.8), layout="constrained")
    angle = figure.add_subplot(2, 1, 1, ylabel="Angle (rad)")
    heat = figure.add_subplot(2, 1, 2, ylabel="Windings (°C)", xlabel="Seconds", sharex=angle)
    seconds, demand = series["time"], series["supervisor.demand"] / 128 - 1
    angle.hlines([-0.6, 0.6], 0, seconds.max(), "#999999", ":", label="End stops", linewidth=1)
    angle.plot(seconds, demand, color="#e69f00", linewidth=1, label="Demanded")
    angle.plot(seconds, series["motor.rack.value.angle"], color="#0072b2", label="Reached")
    heat.plot(seconds, series["motor.rack.value.celsius"], color="#0072b2")
    for axes in (angle, heat):
        axes.margins(x=0)
        axes.spines[["top", "right"]].set_visible(False)
        axes.label_outer()
    figure.align_ylabels()
    figure.legend(loc="outside upper right", ncols=3, frameon=False)
    return figure


if __name__ == "__main__":
    with mpl.rc_context({"font.size": 9, "svg.hashsalt": "tactus"}):
        draw(pd.read_csv(sys.argv[1])).savefig(
            sys.argv[2], metadata={"Date": None, "Creator": None}
        )
