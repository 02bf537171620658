"""Plots the satellite's telemetry from a trace: plot.py TRACE.csv PICTURE"""

import csv
import json
import sys
from collections import defaultdict
from pathlib import Path
from typing import Any

import matplotlib as mpl
from matplotlib.figure import Figure
from matplotlib.ticker import MultipleLocator

Signal = list[tuple[float, Any]]

PANELS = {  # A member of the packets, with its label and the signal that explains it.
    "charge": ("Battery (%)", "orbit.sunlit"),
    "temperature": ("Structure (°C)", "orbit.sunlit"),
    "backlog": ("Packets to send", "station.in_view"),
}
SHADES = {  # The value that is shaded, its name and its colour.
    "orbit.sunlit": (False, "Eclipse", "#dfe3e8"),
    "station.in_view": (True, "Ground pass", "#f5cf8a"),
}


def read(trace: Path) -> dict[str, Signal]:
    """Returns the hours and values of each path."""
    signals: dict[str, Signal] = defaultdict(list)
    with trace.open(newline="") as rows:
        for row in csv.DictReader(rows):
            signals[row["path"]].append((int(row["time_ns"]) / 3.6e12, json.loads(row["value"])))
    return signals


def spans(signal: Signal, wanted: bool, end: float) -> list[tuple[float, float]]:
    """Returns the start and length of each stretch in which the signal has that value."""
    ends = [hour for hour, _ in signal[1:]] + [end]
    return [(a, b - a) for (a, value), b in zip(signal, ends, strict=True) if value == wanted]


def draw(signals: dict[str, Signal]) -> Figure:
    hours, packets = zip(*signals["sat.radio.store"], strict=True)
    figure = Figure(figsize=(9, 4.8), layout="constrained")
    shades = {}
    for row, (member, (label, cause)) in enumerate(PANELS.items(), 1):
        axes = figure.add_subplot(len(PANELS), 1, row, xlim=(0, hours[-1]), ylabel=label)
        value, name, colour = SHADES[cause]
        stretches = spans(signals[cause], value, hours[-1])
        shades[name] = axes.broken_barh(
            stretches, (0, 1), transform=axes.get_xaxis_transform(), color=colour, linewidth=0
        )
        axes.plot(hours, [packet[member] for packet in packets], color="#0072b2", linewidth=1.2)
        axes.set_xlabel("Hours")
        axes.xaxis.set_major_locator(MultipleLocator(3))
        axes.spines[["top", "right"]].set_visible(False)
        axes.label_outer()
    figure.align_ylabels()
    figure.legend(shades.values(), shades.keys(), loc="outside upper right", ncols=2, frameon=False)
    return figure


if __name__ == "__main__":
    with mpl.rc_context({"font.size": 9, "svg.hashsalt": "tactus"}):
        draw(read(Path(sys.argv[1]))).savefig(sys.argv[2], metadata={"Date": None, "Creator": None})
