"""Hands the models' log to Python's logging."""

import logging
import sys

from ._time import from_ticks

NAMES = ("debug", "info", "warning", "error", "off")  # as tac_log_level numbers them
_LEVELS = (logging.DEBUG, logging.INFO, logging.WARNING, logging.ERROR)
_LOGGER = logging.getLogger("tactus")


def configured_level() -> int:
    """The least of the engine's levels that the logger "tactus" wants."""
    return next((i for i, level in enumerate(_LEVELS) if _LOGGER.isEnabledFor(level)), len(_LEVELS))


def write(level: int, ticks: int, path: str, text: str) -> None:
    """The engine has applied the simulation's level, so the logger's own is passed over."""
    time = from_ticks(ticks)
    if not text.isprintable():
        text = "".join(c if c.isprintable() else ascii(c)[1:-1] for c in text)
    line = f"{path}: {text}" if path else text
    if not _LOGGER.hasHandlers():
        print(f"[{time}] {NAMES[level]} {line}", file=sys.stderr)
        return
    details = {"simulated_time": time, "model": path}
    record = _LOGGER.makeRecord(
        _LOGGER.name, _LEVELS[level], "", 0, "[%s] %s", (time, line), None, extra=details
    )
    _LOGGER.handle(record)
