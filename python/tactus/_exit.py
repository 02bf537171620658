"""Closes the simulations that are still open at exit.

Python never frees what a daemon thread holds, so traces would lose their ends, and FMUs would leave
their folders behind.
"""

from __future__ import annotations

import atexit
import time
from typing import TYPE_CHECKING
from weakref import WeakSet

from ._errors import StateError

if TYPE_CHECKING:
    from ._simulation import Simulation

_PATIENCE_SECONDS = 10

simulations: WeakSet[Simulation] = WeakSet()


def _close_or_halt(sim: Simulation) -> bool:
    """Returns whether it is closed, which it cannot be while another thread runs it."""
    try:
        sim.close()
    except StateError:
        sim.halt()
        return False
    return True


@atexit.register
def _close_all() -> None:
    deadline = time.monotonic() + _PATIENCE_SECONDS
    for sim in list(simulations):
        while not _close_or_halt(sim) and time.monotonic() < deadline:
            time.sleep(0.001)
