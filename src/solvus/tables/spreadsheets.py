"""Workbooks as rows of cells, before any header is found."""

import datetime
import io
import re
import struct
import zipfile
import zlib
from collections.abc import Iterable, Iterator
from itertools import chain
from typing import Any

from solvus.errors import SolvusError
from solvus.tables.layout import HEADER_DEPTH, Row, header_score
from solvus.tables.options import Columns

MAX_WORKBOOK_BYTES = 1024**3
MAX_SHEET_CELLS = 20_000_000
_STYLES = "xl/styles.xml"
_PERCENT_FORMAT = re.compile(rb'numFmtId="(9|10)"|formatCode="[^"]*%')
_FILLED_CELL = re.compile(rb"""[<:]c\s[^<>]*?\br=["']([A-Z]{1,7})(\d{1,12})["'][^<>]*(?<!/)>""")
_BLOCK_BYTES, _LONGEST_TAG = 1024**2, 200


def workbook_rows(content: bytes, name: str, columns: Columns) -> list[Row]:
    """The rows of the one sheet that holds a table, or of the sheet that the user named."""
    from python_calamine import CalamineError, CalamineWorkbook

    try:
        _check_size(content, name)
        book = CalamineWorkbook.from_filelike(io.BytesIO(content))
        if columns.sheet and columns.sheet not in book.sheet_names:
            raise SolvusError(
                f"{name} has no sheet {columns.sheet!r}; it has {', '.join(book.sheet_names)}"
            )
        titles = [columns.sheet] if columns.sheet else book.sheet_names
        sheets = {
            title: _sheet_rows(
                book.get_sheet_by_name(title, load_merged_cells=True),
                _percent_cells(content, title),
            )
            for title in titles
        }
    except (CalamineError, zipfile.BadZipFile, zlib.error, struct.error, EOFError) as error:
        raise SolvusError(f"{name} is damaged, locked or not a workbook ({error})") from error
    scores = {
        title: max((header_score(row.cells, columns) for row in rows[:HEADER_DEPTH]), default=-1)
        for title, rows in sheets.items()
    }
    # A cover sheet may hold a stray word such as "Name"; a second real table holds more.
    enough = min(max(scores.values()), 2)
    tables = [title for title, score in scores.items() if score >= enough]
    if len(tables) > 1 and enough > 0:
        raise SolvusError(
            f"{name} has tables on the sheets {', '.join(tables)}; choose with --sheet"
        )
    return sheets[tables[0]]


def _sheet_rows(sheet: Any, percentages: Iterable[tuple[int, int]]) -> list[Row]:
    grid = [
        [_cell_text(cell) for cell in cells] for cells in sheet.to_python(skip_empty_area=False)
    ]
    for row, column in percentages:
        grid[row][column] = f"{100 * float(grid[row][column]):.15g}%"
    # A cell merged downwards, such as a solvent beside its temperatures, holds for each row.
    for (top, column), (bottom, _) in sheet.merged_cell_ranges:
        for cells in grid[top + 1 : bottom + 1]:
            if column < len(cells) and any(cells):
                cells[column] = grid[top][column]
    return [Row(line, cells) for line, cells in enumerate(grid, start=1)]


def _percent_cells(content: bytes, title: str) -> Iterator[tuple[int, int]]:
    """The cells that show as 5% and hold 0.05. Only the slower libraries know number formats."""
    formats = _xlsx_formats if content.startswith(b"PK") else _xls_formats
    for row, column, number_format in formats(content, title):
        if "%" in re.sub(r'"[^"]*"|\\.', "", number_format):
            yield row, column


def _xlsx_formats(content: bytes, title: str) -> Iterator[tuple[int, int, str]]:
    archive = zipfile.ZipFile(io.BytesIO(content))
    if _STYLES in archive.namelist() and _PERCENT_FORMAT.search(archive.read(_STYLES)):
        from openpyxl import load_workbook

        sheet = load_workbook(io.BytesIO(content), read_only=True, data_only=True)[title]
        for cell in chain.from_iterable(sheet.iter_rows()):
            if type(cell.value) in (int, float):
                yield cell.row - 1, cell.column - 1, cell.number_format


def _xls_formats(content: bytes, title: str) -> Iterator[tuple[int, int, str]]:
    import xlrd

    book = xlrd.open_workbook(
        file_contents=content, formatting_info=True, on_demand=True, logfile=io.StringIO()
    )
    for row, cells in enumerate(book.sheet_by_name(title).get_rows()):
        for column, cell in enumerate(cells):
            if cell.ctype == xlrd.XL_CELL_NUMBER:
                key = book.xf_list[cell.xf_index].format_key
                yield row, column, book.format_map[key].format_str or ""


def _check_size(content: bytes, name: str) -> None:
    if not content.startswith(b"PK"):
        return  # a sheet of the older format cannot be too large
    archive = zipfile.ZipFile(io.BytesIO(content))
    if sum(entry.file_size for entry in archive.infolist()) > MAX_WORKBOOK_BYTES:
        raise SolvusError(f"{name} unpacks to more than the limit of 1 GB; save it as CSV")
    # A sheet is loaded as a full grid, so one stray cell far from the rest could fill the memory.
    for entry in archive.namelist():
        rows, letters = _extent(archive, entry) if "worksheets/" in entry else (0, "")
        width = sum(26**place * (ord(each) - 64) for place, each in enumerate(reversed(letters)))
        if rows * width > MAX_SHEET_CELLS:
            raise SolvusError(
                f"{name} has a sheet that reaches row {rows} and column {letters}, beyond the "
                f"limit of {MAX_SHEET_CELLS:,} cells; clear any stray cells, or save it as CSV"
            )


def _extent(archive: zipfile.ZipFile, entry: str) -> tuple[int, str]:
    """The last row and the last column that hold anything."""
    last_row, columns, text = 0, {b""}, b""
    with archive.open(entry) as file:
        while block := file.read(_BLOCK_BYTES):
            text = text[-_LONGEST_TAG:] + block
            if found := _FILLED_CELL.findall(text):
                letters, rows = zip(*found, strict=True)
                last_row, columns = max(last_row, *map(int, rows)), columns | set(letters)
    return last_row, max(columns, key=lambda each: (len(each), each)).decode()


def _cell_text(cell: object) -> str:
    if isinstance(cell, float) and cell.is_integer() and abs(cell) < 1e15:
        return str(int(cell))
    return cell.isoformat() if isinstance(cell, datetime.date) else str(cell)
