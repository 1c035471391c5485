"""A result as a workbook that reads well. Formats change how a cell looks, never its value."""

import math
import re
from collections.abc import Callable, Mapping
from functools import cache
from pathlib import Path
from typing import Any

import polars as pl

from solvus.errors import SolvusError
from solvus.tables.sheets import REASON

SHEET_ROWS, _CELL_CHARACTERS = 1_048_575, 32_767
_OPTIONS = {
    "strings_to_formulas": False,
    "strings_to_urls": False,
    "nan_inf_to_errors": True,
    "remove_timezone": True,
    "default_date_format": "yyyy-mm-dd hh:mm",
}
_HEADER = {"bold": True, "font_color": "#FFFFFF", "bg_color": "#1F3A4D", "valign": "vcenter"}
_STATUS_COLOURS = {"warning": "#FFF1CC", "error": "#FADBD8"}
_TO_FILL_IN = {"bg_color": "#FFFBE0", "border": 1, "border_color": "#C9B458"}
_ESTIMATE = re.compile(r"(solvus_)*(predicted|lower|upper)")
# These are ours only in a table of processes; elsewhere a `yield` is on the user's own scale.
_PROCESS_MARK = "volumes_to_dissolve"
_PROCESS_SHARE = re.compile(r"yield.*|loss|.*chance")
_PROCESS_AMOUNT = re.compile(r".*(volumes|_held).*|liquor(_lower|_upper)?")
_WIDEST, _ROWS_MEASURED = 70, 500

Style = Callable[[Any], Mapping[str, object]]


def write_workbook(frame: pl.DataFrame, path: Path, about: Mapping[str, str] | None = None) -> None:
    from xlsxwriter import Workbook

    lengths = frame.select(pl.col(pl.String).str.len_chars().max().fill_null(0))
    if frame.height > SHEET_ROWS or any(column[0] > _CELL_CHARACTERS for column in lengths):
        raise SolvusError("the result is too large for a workbook; write .csv or .parquet")
    with path.open("wb") as file, Workbook(file, _OPTIONS) as book:

        @cache
        def shared_format(*properties: tuple[str, object]) -> Any:
            return book.add_format(dict(properties)) if properties else None

        sheet = _add_sheet(book, "solvus")
        for place, column in enumerate(frame):
            style = _style(column.name, frame.columns)
            sheet.write(0, place, column.name, shared_format(*_HEADER.items()))
            for row, cell in enumerate(column, start=1):
                looks = shared_format(*style(cell).items())
                sheet.write(row, place, None if cell == "" else cell, looks)
            sheet.set_column(place, place, _width(column))
        sheet.set_row(0, 22)
        sheet.freeze_panes(1, 0)
        sheet.autofilter(0, 0, frame.height, frame.width - 1)
        sheet.repeat_rows(0)
        if about:
            notes = _add_sheet(book, "about")
            notes.set_column(0, 0, 20, book.add_format({"bold": True, "valign": "top"}))
            notes.set_column(1, 1, 100, book.add_format({"text_wrap": True}))
            for row, fact in enumerate(about.items()):
                notes.write_row(row, 0, fact)


def _add_sheet(book: Any, title: str) -> Any:
    sheet = book.add_worksheet(title)
    # `write` would take "{=1+1}" for an array formula whatever the options say.
    sheet.add_write_handler(str, lambda sheet, *cell: sheet.write_string(*cell))
    sheet.set_landscape()
    sheet.fit_to_pages(1, 0)
    return sheet


def _style(name: str, names: list[str]) -> Style:
    is_process, is_sheet = _PROCESS_MARK in names, REASON in names and "material_mg" in names
    if (is_process and _PROCESS_SHARE.fullmatch(name)) or (is_sheet and name == "gain"):
        return lambda _: {"num_format": "0%"}
    if _ESTIMATE.fullmatch(name) or (is_process and _PROCESS_AMOUNT.fullmatch(name)):
        return _three_figures
    if is_sheet and name == "solubility":
        return lambda _: _TO_FILL_IN
    if name.removeprefix("solvus_") == "status":
        return lambda cell: {"bg_color": _STATUS_COLOURS[cell]} if cell in _STATUS_COLOURS else {}
    return lambda _: {}


def _three_figures(cell: object) -> dict[str, str]:
    if not isinstance(cell, float) or not cell or not math.isfinite(cell):
        return {}
    decimals = 2 - math.floor(math.log10(abs(cell)))
    if not -4 < decimals < 7:
        return {"num_format": "0.00E+00"}
    return {"num_format": "0." + "0" * decimals if decimals > 0 else "0"}


def _width(column: pl.Series) -> int:
    """In characters, with room for the filter's button beside the header."""
    longest = max((len(str(cell or "")) for cell in column.head(_ROWS_MEASURED)), default=0)
    return max(len(column.name) + 4, min(longest + 2, 12 if column.dtype.is_float() else _WIDEST))
