"""Progress and messages, both on standard error."""

import logging
import sys
from collections.abc import Iterable, Iterator
from typing import TypeVar

Item = TypeVar("Item")

log = logging.getLogger("solvus")


def flush_messages() -> None:
    """Show what the command has held back. It holds messages so that a mistake gets one line."""
    for handler in log.handlers:
        handler.flush()


def track(items: Iterable[Item], total: int, description: str) -> Iterator[Item]:
    """Yield `items`, with a bar and the time left on a terminal, and a few lines in a log."""
    if total > 1:
        flush_messages()
    if total > 1 and sys.stderr.isatty():
        from rich.console import Console
        from rich.progress import track as bar

        yield from bar(items, description, total, console=Console(stderr=True), transient=True)
        return
    for done, item in enumerate(items, start=1):
        yield item
        if total >= 10 and done * 5 // total > (done - 1) * 5 // total:
            log.info("%s: %d%%", description, 100 * done // total)
            flush_messages()
