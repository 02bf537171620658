"""A line that shows how far a long call has come. One thread draws it, while the GIL is free."""

import os
import sys
import threading
import time
from collections.abc import Callable

from ._errors import Error

FIRST_DRAW_SECONDS = 0.5
REDRAW_SECONDS = 0.2


def is_wanted() -> bool:
    """Whether someone is looking: in a notebook, or at a terminal."""
    if "ipykernel" in sys.modules:
        return True
    return bool(sys.stderr and sys.stderr.isatty()) and os.environ.get("TERM") != "dumb"


class _Display:
    def __init__(self) -> None:
        self.lock = threading.RLock()
        self.lines: list[Line] = []
        self.has_thread = False

    def draw_until_idle(self) -> None:
        while True:
            time.sleep(REDRAW_SECONDS)
            with self.lock:
                if not self.lines:
                    self.has_thread = False
                    return
                self.lines[0].draw()


_display = _Display()
os.register_at_fork(after_in_child=lambda: _Display.__init__(_display))


class Line:
    """Shows `text()` on standard error within a `with` block, if that lasts. It then erases it."""

    def __init__(self, text: Callable[[], str]) -> None:
        self.text = text
        self.start = time.monotonic()
        self.width = 0

    def draw(self) -> None:
        elapsed = time.monotonic() - self.start
        try:  # Even before it is shown, since a run gives its time as of the last asking.
            line = f"{self.text()} in {elapsed:.0f} s".ljust(self.width)
        except Error:  # The call was refused, and is about to end.
            return
        if elapsed < FIRST_DRAW_SECONDS:
            return
        self.width = len(line)
        print(f"\r{line}", end="", file=sys.stderr, flush=True)

    def __enter__(self) -> None:
        with _display.lock:
            if not _display.has_thread:
                threading.Thread(target=_display.draw_until_idle, daemon=True).start()
                _display.has_thread = True
            _display.lines.append(self)

    def __exit__(self, *_: object) -> None:
        with _display.lock:
            _display.lines.remove(self)
            if self.width:
                print("\r" + " " * self.width, end="\r", file=sys.stderr, flush=True)


def roughly(seconds: float) -> str:
    long = (("y", 31557600), ("d", 86400), ("h", 3600), ("min", 60), ("s", 1))
    units = (*long, ("ms", 1e-3), ("us", 1e-6), ("ns", 1e-9), ("ps", 1e-12))
    name, length = next((unit for unit in units if seconds >= unit[1]), long[-1])
    return f"{seconds / length:.1f} {name}"
