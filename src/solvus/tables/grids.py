"""Delimited text and workbooks as grids of cells, before any header is found."""

import csv
import datetime
import io
import re
import zipfile
from collections.abc import Iterable, Iterator
from itertools import chain, islice
from typing import Any

from solvus.errors import SolvusError
from solvus.tables.layout import HEADER_DEPTH, Row, header_score
from solvus.tables.options import Columns

MAX_WORKBOOK_BYTES = 1024**3
_DELIMITERS = ",;\t|"
_STYLES = "xl/styles.xml"
_PERCENT_FORMAT = re.compile(rb'numFmtId="(9|10)"|formatCode="[^"]*%')
_LONGEST_CELL = 1_000_000


def delimited_rows(text: str, name: str, columns: Columns) -> list[Row]:
    """Split text at the delimiter that makes the best header."""
    csv.field_size_limit(max(csv.field_size_limit(), _LONGEST_CELL))
    top = text[:200_000]

    def merit(delimiter: str) -> tuple[int, int, int]:
        rows = list(islice(_split(top, name, delimiter, strict=False), HEADER_DEPTH))
        header = max(rows, key=lambda row: header_score(row.cells, columns))
        score = header_score(header.cells, columns)
        if score:
            return score, len(header.cells), 0
        return 0, 0, sum(len(row.cells) > 1 for row in rows)

    return list(_split(text, name, max(_DELIMITERS, key=merit), strict=True))


def _split(text: str, name: str, delimiter: str, strict: bool) -> Iterator[Row]:
    # Spaces after a closing quote are harmless; any other text there means a stray quote.
    text = re.sub(rf'(?<=[^"{delimiter}\s]") +(?=[{delimiter}\r\n])', "", text)
    lines = io.StringIO(re.sub(r"(?m)^ +(?=\r?$)", "", text), newline="")
    reader = csv.reader(lines, delimiter=delimiter, skipinitialspace=True, strict=strict)
    line = 1
    try:
        for cells in reader:
            yield Row(line, cells, delimiter)
            line = reader.line_num + 1
    except csv.Error as error:
        raise SolvusError(
            f"{name}, line {line}: a quotation mark is not closed, or text follows it ({error})"
        ) from error


def workbook_rows(content: bytes, name: str, columns: Columns) -> list[Row]:
    """The rows of the one sheet that holds a table, or of the sheet that the user named."""
    from python_calamine import CalamineError, CalamineWorkbook

    try:
        _check_unpacked_size(content, name)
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
    except (CalamineError, zipfile.BadZipFile) as error:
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
    """The cells that show as 5% and hold 0.05. Only the slower library knows number formats."""
    if not content.startswith(b"PK"):
        return
    archive = zipfile.ZipFile(io.BytesIO(content))
    if _STYLES in archive.namelist() and _PERCENT_FORMAT.search(archive.read(_STYLES)):
        from openpyxl import load_workbook

        sheet = load_workbook(io.BytesIO(content), read_only=True, data_only=True)[title]
        for cell in chain.from_iterable(sheet.iter_rows()):
            is_number = type(cell.value) in (int, float)
            if is_number and "%" in re.sub(r'"[^"]*"|\\.', "", cell.number_format):
                yield cell.row - 1, cell.column - 1


def _check_unpacked_size(content: bytes, name: str) -> None:
    if content.startswith(b"PK"):
        entries = zipfile.ZipFile(io.BytesIO(content)).infolist()
        if sum(entry.file_size for entry in entries) > MAX_WORKBOOK_BYTES:
            raise SolvusError(f"{name} unpacks to more than the limit of 1 GB; save it as CSV")


def _cell_text(cell: object) -> str:
    if isinstance(cell, float) and cell.is_integer() and abs(cell) < 1e15:
        return str(int(cell))
    return cell.isoformat() if isinstance(cell, datetime.date) else str(cell)
