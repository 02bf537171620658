"""Draws how many times as fast as each peer Tactus is."""

import math
from collections.abc import Mapping
from pathlib import Path

import matplotlib as mpl
from matplotlib.axes import Axes
from matplotlib.figure import Figure
from matplotlib.ticker import LogLocator, NullLocator

from .report import number
from .workloads import PEERS

# Okabe and Ito's colours, which people with colour blindness can tell apart.
COLOURS = dict(zip(PEERS, ("#0072B2", "#E69F00", "#009E73", "#CC79A7", "#56B4E9"), strict=True))
GAP = 0.7  # Between workloads, in bars.


def _draw_bars(axes: Axes, speedups: Mapping[str, Mapping[str, float]]) -> float:
    """Draws each bar from 1, so that a lost race points left. Returns the height in bars."""
    row = 0.0
    centres = []
    for by_peer in speedups.values():
        centres.append(row + (len(by_peer) - 1) / 2)
        for peer, speedup in by_peer.items():
            if not math.isnan(speedup):
                axes.barh(row, speedup - 1, left=1, height=0.9, color=COLOURS[peer], label=peer)
                axes.text(max(speedup, 1) * 1.04, row, number(speedup), va="center", fontsize=8)
            row += 1
        row += GAP
    axes.set_yticks(centres, list(speedups))
    axes.set_ylim(row - GAP, -1)
    return row


def _dress(axes: Axes, figures: list[float]) -> None:
    axes.set_xscale("log")
    axes.set_xlim(min([1, *figures]) * 0.9, max([2, *figures]) * 1.35)
    axes.xaxis.set_major_locator(LogLocator(subs=(1, 2, 5)))
    axes.xaxis.set_major_formatter("{x:g}")
    axes.xaxis.set_minor_locator(NullLocator())
    axes.set_xlabel(
        "The peer's time over that of Tactus (log scale). Only against NeXosim has it two threads."
    )
    axes.axvline(1, color="#333333", linewidth=0.8)
    axes.grid(axis="x", color="#e5e5e5")
    axes.set_axisbelow(True)
    axes.tick_params(length=0)
    axes.spines[:].set_visible(False)


def draw(speedups: Mapping[str, Mapping[str, float]], path: Path) -> None:
    with mpl.rc_context({"font.size": 9, "svg.hashsalt": "tactus"}):
        figure = Figure(layout="constrained")
        axes = figure.subplots()
        figure.set_size_inches(7.5, 1.4 + 0.15 * _draw_bars(axes, speedups))
        _dress(axes, [s for peers in speedups.values() for s in peers.values() if s > 0])
        bars, peers = axes.get_legend_handles_labels()
        legend = dict(zip(peers, bars, strict=True))
        axes.legend(
            legend.values(),
            legend.keys(),
            ncols=len(PEERS),
            loc="lower center",
            bbox_to_anchor=(0.5, 1),
            frameon=False,
        )
        figure.suptitle("How many times as fast Tactus is", fontweight="bold")
        figure.savefig(path, format="svg", metadata={"Date": None, "Creator": None})
