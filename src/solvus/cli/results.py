"""Where a result goes: to the file that the user named, or to the terminal."""

from collections.abc import Callable
from pathlib import Path
from typing import TYPE_CHECKING

from solvus.progress import log

if TYPE_CHECKING:
    import polars as pl


def destination(
    output: Path | None, view: str, *inputs: object
) -> Callable[["pl.DataFrame"], None]:
    """What to do with a result. A bad output path is refused now, before any work."""
    if output is None:
        from solvus.cli.terminal import VIEWS

        return VIEWS[view]

    from solvus.tables.writing import check_table_output, write_table

    check_table_output(output, *inputs)

    def write(frame: "pl.DataFrame") -> None:
        write_table(frame, output)
        log.info("Wrote %d rows to %s", frame.height, output)

    return write
