"""The `solvus` command: its subcommands, its messages and its exit status."""

import logging
import os
import sys
from collections.abc import Callable, Sequence
from logging.handlers import MemoryHandler

from cyclopts import App, CycloptsError, Parameter

from solvus import __version__
from solvus.cli import modelling, planning, predicting, reading
from solvus.errors import SolvusError, printable
from solvus.progress import log

_MOST_HELD = 200

app = App(
    name="solvus",
    help="How well a compound dissolves, in any solvent at any temperature.",
    version=__version__,
    help_format="plaintext",
    default_parameter=Parameter(negative=()),
    result_action="return_none",
)
_COMMANDS: tuple[Callable[..., None], ...] = (
    predicting.screen,
    planning.suggest,
    planning.crystallize,
    planning.serve,
    predicting.predict,
    predicting.sigma,
    modelling.train,
    modelling.validate,
    modelling.explain,
    reading.check,
    reading.solvents,
)
for position, command in enumerate(_COMMANDS):
    app.command(command, sort_key=position)


def _without_control_codes(record: logging.LogRecord) -> bool:
    record.msg, record.args = printable(record.getMessage()), ()
    return True


def main(arguments: Sequence[str] | None = None) -> int:
    for stream in (sys.stdout, sys.stderr):
        if hasattr(stream, "reconfigure"):
            stream.reconfigure(errors="replace")
    printer = logging.StreamHandler()
    printer.addFilter(_without_control_codes)
    handler = MemoryHandler(_MOST_HELD, target=printer)
    log.addHandler(handler)
    log.setLevel(logging.INFO)
    # A line for each epoch of each member would bury the messages.
    log.getChild("learners").setLevel(logging.WARNING)
    try:
        app(arguments, exit_on_error=False, print_error=False, verbose=False)
        handler.flush()
    except (SolvusError, CycloptsError) as error:
        handler.buffer.clear()
        log.error("error: %s", " ".join(str(error).split()))
        return 1 if isinstance(error, SolvusError) else 2
    except BrokenPipeError:
        # The reader has all that it wants. Python would complain again as it flushes on exit.
        os.dup2(os.open(os.devnull, os.O_WRONLY), sys.stdout.fileno())
    finally:
        log.removeHandler(handler)
    return 0
