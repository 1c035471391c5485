"""What the functions would tell a terminal, kept for the request that caused it."""

import logging
from collections.abc import Iterator
from contextlib import contextmanager
from contextvars import ContextVar

from pydantic import BaseModel

from solvus.progress import log


class Message(BaseModel):
    """A `remark` on some of the measurements comes with their `rows`, counted from 1."""

    level: str
    text: str
    rows: list[int] = []
    remark: str = ""


_current: ContextVar[list[Message]] = ContextVar("messages")


@contextmanager
def collected() -> Iterator[list[Message]]:
    log.addFilter(_keep)
    log.setLevel(logging.INFO)
    token = _current.set([])
    try:
        yield _current.get()
    finally:
        _current.reset(token)


def _keep(record: logging.LogRecord) -> bool:
    """Take a request's message for its answer; let any other through."""
    if (messages := _current.get(None)) is None:
        return True
    messages.append(
        Message(
            level=record.levelname.lower(),
            text=record.getMessage(),
            rows=getattr(record, "lines", []),
            remark=getattr(record, "remark", ""),
        )
    )
    return False
