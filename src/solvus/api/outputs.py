"""The `output` of a function for one compound: a table, a workbook with its inputs, or a report."""

import os
from collections.abc import Callable, Mapping
from pathlib import Path

import polars as pl

from solvus.files import write_text
from solvus.progress import log
from solvus.tables.writing import check_table_output, write_table

Output = str | os.PathLike[str] | None
_REPORT = ".html"


def checked_output(output: Output, *inputs: object, has_report: bool = False) -> Path | None:
    """Refuse a bad path before any work. An input may be a list of paths."""
    if output is None:
        return None
    paths = [x for each in inputs for x in (each if isinstance(each, list | tuple) else [each])]
    check_table_output(Path(output), *paths, also=[_REPORT] * has_report)
    return Path(output)


def delivered(
    result: pl.DataFrame,
    path: Path | None,
    about: Mapping[str, str] | None = None,
    report: Callable[[], str] | None = None,
) -> pl.DataFrame:
    """The result, once it is written to any path."""
    if path and report and path.suffix.lower() == _REPORT:
        write_text(path, report())
        log.info("Wrote %s", path)
    elif path:
        write_table(result, path, about)
        log.info("Wrote %d rows to %s", result.height, path)
    return result
