"""Progress and messages, both on standard error."""

import logging
import sys
import time
from collections.abc import Iterable, Iterator
from typing import TypeVar

Item = TypeVar("Item")

log = logging.getLogger("solvus")

_LONGEST_SILENCE_SECONDS = 60


def flush_messages() -> None:
    """Show what the command has held back. It holds messages so that a mistake gets one line."""
    for handler in log.handlers:
        handler.flush()


def duration(seconds: float) -> str:
    if seconds < 120:
        return f"{max(seconds, 1):.0f} s"
    return f"{seconds / 60:.0f} min" if seconds < 7200 else f"{seconds / 3600:.1f} h"


def track(items: Iterable[Item], total: int, description: str) -> Iterator[Item]:
    """Yield `items`, with the time left: in a bar on a terminal, and in a few lines in a log."""
    if total > 1:
        flush_messages()
    if total > 1 and sys.stderr.isatty():
        from rich.console import Console
        from rich.progress import track as bar

        yield from bar(items, description, total, console=Console(stderr=True), transient=True)
        return
    start = spoken = time.monotonic()
    for done, item in enumerate(items, start=1):
        yield item
        now = time.monotonic()
        is_a_fifth = total >= 10 and done * 5 // total > (done - 1) * 5 // total
        if done < total and (is_a_fifth or now > spoken + _LONGEST_SILENCE_SECONDS):
            left, spoken = duration((now - start) * (total - done) / done), now
            log.info("%s: %d%%, about %s left", description, 100 * done // total, left)
            flush_messages()
