"""Results to a file, in the format that its ending names. Users' text stays text."""

import re
from collections.abc import Callable
from pathlib import Path

import polars as pl

from solvus.errors import SolvusError
from solvus.files import check_output, replacing

# A spreadsheet runs such a cell of a CSV file as a formula, unless an apostrophe comes first.
_FORMULA = r"(\s*(?:[=@]|[-+].*[^\d\s.,eE%+-]|[-+][\d.,\s]+[-+])(?s:.*))"
TEXT_MARKED = f"^'{_FORMULA}"
_SHEET_ROWS, _CELL_CHARACTERS = 1_048_575, 32_767


def _write_delimited(frame: pl.DataFrame, path: Path, separator: str) -> None:
    marked = frame.with_columns(pl.col(pl.String).str.replace(f"^{_FORMULA}", "'$1"))
    marked.columns = [re.sub(f"^{_FORMULA}", r"'\1", name) for name in frame.columns]
    text = marked.write_csv(separator=separator)
    # Excel reads UTF-8 only after a byte-order mark, which other programs need not meet otherwise.
    path.write_bytes(text.encode("utf-8" if text.isascii() else "utf-8-sig"))


def _write_workbook(frame: pl.DataFrame, path: Path) -> None:
    from xlsxwriter import Workbook

    lengths = frame.select(pl.col(pl.String).str.len_chars().max().fill_null(0))
    if frame.height > _SHEET_ROWS or any(column[0] > _CELL_CHARACTERS for column in lengths):
        raise SolvusError("the result is too large for a workbook; write .csv or .parquet")
    options = {
        "strings_to_formulas": False,
        "strings_to_urls": False,
        "nan_inf_to_errors": True,
        "remove_timezone": True,
        "default_date_format": "yyyy-mm-dd hh:mm",
    }
    with path.open("wb") as file, Workbook(file, options) as book:
        sheet = book.add_worksheet("solvus")
        # `write` would take "{=1+1}" for an array formula whatever the options say.
        sheet.add_write_handler(str, lambda sheet, *cell: sheet.write_string(*cell))
        sheet.write_row(0, 0, frame.columns, book.add_format({"bold": True, "bottom": 1}))
        for row, cells in enumerate(frame.iter_rows(), start=1):
            sheet.write_row(row, 0, [None if cell == "" else cell for cell in cells])
        sheet.freeze_panes(1, 0)
        sheet.autofilter(0, 0, frame.height, frame.width - 1)
        sheet.autofit(500)


_WRITERS: dict[str, Callable[[pl.DataFrame, Path], object]] = {
    ".csv": lambda frame, path: _write_delimited(frame, path, ","),
    ".tsv": lambda frame, path: _write_delimited(frame, path, "\t"),
    ".xlsx": _write_workbook,
    ".parquet": pl.DataFrame.write_parquet,
    ".json": pl.DataFrame.write_json,
}


def without_empty_columns(frame: pl.DataFrame) -> pl.DataFrame:
    return frame.select(column for column in frame if column.null_count() < frame.height)


def check_table_output(path: Path, *inputs: object) -> None:
    """Refuse an output before any work is done for it."""
    check_output(path, *inputs)
    if path.suffix.lower() not in _WRITERS:
        raise SolvusError(f"cannot tell the format of {path}: end it in {', '.join(_WRITERS)}")


def write_table(frame: pl.DataFrame, path: Path) -> None:
    check_table_output(path)
    with replacing(path) as draft:
        try:
            _WRITERS[path.suffix.lower()](frame, draft)
        except (pl.exceptions.PolarsError, TypeError) as error:
            raise SolvusError(
                f"a column of the input does not fit in {path.suffix}; write .parquet"
            ) from error
