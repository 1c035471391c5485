"""Results to a file, in the format that its ending names. Users' text stays text."""

import re
from collections.abc import Callable, Mapping, Sequence
from pathlib import Path

import polars as pl

from solvus.errors import SolvusError
from solvus.files import check_output, replacing
from solvus.tables.workbook import write_workbook

# A spreadsheet runs such a cell of a CSV file as a formula, unless an apostrophe comes first.
_FORMULA = r"(\s*(?:[=@]|[-+].*[^\d\s.,eE%+-]|[-+][\d.,\s]+[-+])(?s:.*))"
TEXT_MARKED = f"^'{_FORMULA}"


def _write_delimited(frame: pl.DataFrame, path: Path, separator: str) -> None:
    marked = frame.with_columns(pl.col(pl.String).str.replace(f"^{_FORMULA}", "'$1"))
    marked.columns = [re.sub(f"^{_FORMULA}", r"'\1", name) for name in frame.columns]
    text = marked.write_csv(separator=separator)
    # Excel reads UTF-8 only after a byte-order mark, which other programs need not meet otherwise.
    path.write_bytes(text.encode("utf-8" if text.isascii() else "utf-8-sig"))


_WRITERS: dict[str, Callable[[pl.DataFrame, Path], object]] = {
    ".csv": lambda frame, path: _write_delimited(frame, path, ","),
    ".tsv": lambda frame, path: _write_delimited(frame, path, "\t"),
    ".xlsx": write_workbook,
    ".parquet": pl.DataFrame.write_parquet,
    ".json": pl.DataFrame.write_json,
}


def without_empty_columns(frame: pl.DataFrame) -> pl.DataFrame:
    return frame.select(column for column in frame if column.null_count() < frame.height)


def check_table_output(path: Path, *inputs: object, also: Sequence[str] = ()) -> None:
    """Refuse an output before any work is done for it. `also` names further endings."""
    check_output(path, *inputs)
    if path.suffix.lower() not in (endings := [*_WRITERS, *also]):
        raise SolvusError(f"cannot tell the format of {path}: end it in {', '.join(endings)}")


def write_table(frame: pl.DataFrame, path: Path, about: Mapping[str, str] | None = None) -> None:
    """A workbook gets what `about` says of the result on a second sheet."""
    check_table_output(path)
    with replacing(path) as draft:
        try:
            if about and path.suffix.lower() == ".xlsx":
                write_workbook(frame, draft, about)
            else:
                _WRITERS[path.suffix.lower()](frame, draft)
        except (pl.exceptions.PolarsError, TypeError) as error:
            raise SolvusError(
                f"a column of the input does not fit in {path.suffix}; write .parquet"
            ) from error
