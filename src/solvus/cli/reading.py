"""The commands that show what solvus knows and how it reads a file."""

from dataclasses import asdict
from pathlib import Path

import solvus
from solvus.cli.options import BY_HEADERS, Output, Reading, Strict
from solvus.cli.results import destination


def check(
    file: Path, /, *, output: Output = None, strict: Strict = False, reading: Reading = BY_HEADERS
) -> None:
    """Show how every column, unit and row of a file is read.

    Args:
        file: A table of structures or of measurements.
    """
    deliver = destination(output, "checked", file)
    checked = solvus.check(file, strict=strict, **asdict(reading))
    destination(None, "table")(checked.columns)
    deliver(checked.rows)


def solvents(*, output: Output = None) -> None:
    """List the solvent catalogue. A file written with -o has each value's source."""
    destination(output, "solvents")(solvus.solvents())
