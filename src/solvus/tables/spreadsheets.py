"""Workbooks as rows of cells, before any header is found."""

import datetime
import io
import re
import zipfile
from collections.abc import Callable, Iterable, Iterator
from functools import partial
from itertools import chain
from typing import Any, NamedTuple

from solvus.errors import SolvusError, listed
from solvus.tables.layout import HEADER_DEPTH, Row, header_score
from solvus.tables.options import Columns

MAX_WORKBOOK_BYTES = 1024**3
MAX_SHEET_CELLS = 20_000_000
_STYLES = "xl/styles.xml"
_PERCENT_FORMAT = re.compile(rb'numFmtId="(9|10)"|formatCode="[^"]*%')
_FILLED_CELL = re.compile(rb"""[<:]c\s[^<>]*?\br=["']([A-Z]{1,7})(\d{1,12})["'][^<>]*(?<!/)>""")
_BLOCK_BYTES, _LONGEST_TAG = 1024**2, 200


class _Sheet(NamedTuple):
    """Cells from A1 on, the formats of those that hold numbers, and the ranges that are merged."""

    cells: list[list[object]]
    formats: Iterable[tuple[int, int, str]]
    merged: Iterable[tuple[tuple[int, int], tuple[int, int]]]


_Book = dict[str, Callable[[], _Sheet]]


def workbook_rows(content: bytes, name: str, columns: Columns) -> list[Row]:
    """The rows of the one sheet that holds a table, or of the sheet that the user named."""
    try:
        book = _xlsx_book(content, name) if content.startswith(b"PK") else _xls_book(content)
        if columns.sheet and columns.sheet not in book:
            raise SolvusError(f"{name} has no sheet {columns.sheet!r}; it has {listed(list(book))}")
        titles = [columns.sheet] if columns.sheet else book
        sheets = {title: _sheet_rows(book[title]()) for title in titles}
    except SolvusError:
        raise
    except Exception as error:  # those of the three libraries have no common base
        raise SolvusError(f"{name} is damaged, locked or not a workbook ({error!r})") from error
    if not sheets:
        raise SolvusError(f"{name} is damaged: it has no sheet")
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


def _sheet_rows(sheet: _Sheet) -> list[Row]:
    grid = [list(map(_cell_text, cells)) for cells in sheet.cells]
    for row, column, number_format in sheet.formats:
        if "%" in re.sub(r'"[^"]*"|\\.', "", number_format):  # it shows as 5% and holds 0.05
            grid[row][column] = f"{100 * float(grid[row][column]):.15g}%"
    # A cell merged downwards, such as a solvent beside its temperatures, holds for each row.
    for (top, column), (bottom, _) in sheet.merged:
        for cells in grid[top + 1 : bottom + 1]:
            if column < len(cells) and any(cells):
                cells[column] = grid[top][column]
    return [Row(line, cells) for line, cells in enumerate(grid, start=1)]


def _xlsx_book(content: bytes, name: str) -> _Book:
    from python_calamine import CalamineWorkbook

    _check_size(content, name)
    book = CalamineWorkbook.from_filelike(io.BytesIO(content))

    def read(title: str) -> _Sheet:
        sheet: Any = book.get_sheet_by_name(title, load_merged_cells=True)
        cells = sheet.to_python(skip_empty_area=False)
        return _Sheet(cells, _xlsx_formats(content, title), sheet.merged_cell_ranges)

    return {title: partial(read, title) for title in book.sheet_names}


def _xlsx_formats(content: bytes, title: str) -> Iterator[tuple[int, int, str]]:
    """Only the slower library knows them."""
    archive = zipfile.ZipFile(io.BytesIO(content))
    if _STYLES in archive.namelist() and _PERCENT_FORMAT.search(archive.read(_STYLES)):
        from openpyxl import load_workbook

        sheet = load_workbook(io.BytesIO(content), read_only=True, data_only=True)[title]
        for cell in chain.from_iterable(sheet.iter_rows()):
            if type(cell.value) in (int, float):
                yield cell.row - 1, cell.column - 1, cell.number_format


def _xls_book(content: bytes) -> _Book:
    import xlrd

    book = xlrd.open_workbook(file_contents=content, formatting_info=True, logfile=io.StringIO())

    def value(cell: Any) -> object:
        if cell.ctype == xlrd.XL_CELL_DATE:
            moment = xlrd.xldate_as_datetime(cell.value, book.datemode)
            return moment if cell.value % 1 else moment.date()
        if cell.ctype == xlrd.XL_CELL_BOOLEAN:
            return bool(cell.value)
        return "" if cell.ctype == xlrd.XL_CELL_ERROR else cell.value

    def read(sheet: Any) -> _Sheet:
        formats = (
            (row, column, book.format_map[book.xf_list[cell.xf_index].format_key].format_str or "")
            for row, cells in enumerate(sheet.get_rows())
            for column, cell in enumerate(cells)
            if cell.ctype == xlrd.XL_CELL_NUMBER
        )
        merged = [((top, left), (end - 1, right)) for top, end, left, right in sheet.merged_cells]
        return _Sheet([list(map(value, cells)) for cells in sheet.get_rows()], formats, merged)

    return {sheet.name: partial(read, sheet) for sheet in book.sheets()}


def _check_size(content: bytes, name: str) -> None:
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
