"""Finding the table in a grid: its header, below any title, and its end, above any notes."""

import re
from collections import deque
from collections.abc import Iterable, Iterator, Sequence
from contextlib import suppress
from itertools import chain, dropwhile, islice, zip_longest
from typing import NamedTuple

from solvus.chemistry.names import looks_like_a_name
from solvus.chemistry.parsing import read_structure
from solvus.chemistry.solvents import match_solvent
from solvus.chemistry.temperatures import split_scale
from solvus.chemistry.units import find_unit
from solvus.errors import SolvusError
from solvus.tables.headers import header_key, read_header
from solvus.tables.options import Columns
from solvus.tables.parts import Parts, TextColumns, in_parts

HEADER_DEPTH = 60
_FOOTER_DEPTH = 200
_PROSE = re.compile(r"[#*`†]|(notes?|source|total|ref(erence)?s?)\b|\w+: |\S+ +\S+ +\S+", re.I)
_TOTAL = re.compile(r"total:?", re.I)
_NUMBER = re.compile(r"[<>]? ?-?\d*[.,]?\d+([eE][-+]?\d+)?")


class Row(NamedTuple):
    line: int
    cells: list[str]
    delimiter: str = ""

    @property
    def is_written(self) -> bool:
        return any(map(str.strip, self.cells))

    @property
    def filled(self) -> list[str]:
        return [cell.strip() for cell in self.cells if cell.strip()]


def header_score(cells: Sequence[str], columns: Columns) -> int:
    """How much a row looks like the header: the roles that it names, a structure's above all."""
    named = {header_key(name) for name in columns.named.values()}
    headers = [
        read_header(cell) for cell in cells if not find_unit(cell) or "_" in cell or cell == "x1"
    ]
    roles = {header.role for header in headers} - {None}
    has_smiles = any("smiles" in header_key(cell) and len(cell) < 30 for cell in cells)
    return len(roles) + (has_smiles and bool(roles)) + 3 * len(named & set(map(header_key, cells)))


def parts_from_rows(rows: Iterable[Row], columns: Columns, gathered: TextColumns) -> Parts:
    # A line that is only "" may be an empty cell, if the table turns out to have one column.
    rest = (row for row in rows if row.is_written or (row.delimiter and row.cells == [""]))
    top = list(islice(dropwhile(lambda row: not row.is_written, rest), HEADER_DEPTH + 1))
    if not top:
        raise SolvusError(f"{gathered.name} is empty")
    headers, start, first = _split_header(top, columns)
    skipped = [row.line for row in top[:start] if row.is_written]
    is_lone = len(headers) == 1 and bool(top[0].delimiter)
    body = (row for row in chain(top[first:], rest) if is_lone or row.is_written)
    keys = list(map(str, range(len(headers))))
    for part in in_parts(_above_notes(body, headers, skipped), lambda row: row.cells):
        fitted = [_fitted(row, len(headers)) for row in part]
        cells = dict(zip(keys, zip(*(each for each, _ in fitted), strict=True), strict=True))
        faults = {row: fault for row, (_, fault) in enumerate(fitted) if fault}
        gathered.add(dict(cells), [row.line for row in part], faults)
    named = zip(keys, headers, strict=True)
    return gathered.parts({key: x for key, x in named if x or key in gathered.filled}, skipped)


def _fitted(row: Row, width: int) -> tuple[list[str], str]:
    """A cell for each header, and why the row is at fault if it has more."""
    if width == 1 and row.delimiter:
        # With one column, a comma is part of a name such as 1,4-dioxane.
        return [row.delimiter.join(row.filled)], ""
    if len(row.cells) <= width or not any(map(str.strip, row.cells[width:])):
        return row.cells[:width] + [""] * (width - len(row.cells)), ""
    return [*row.cells[: width - 1], row.delimiter.join(row.cells[width - 1 :])], (
        f"{len(row.cells)} cells stand under {width} headers; "
        f"put quotes around a value that holds a {row.delimiter!r}"
    )


def _above_notes(body: Iterable[Row], headers: list[str], skipped: list[int]) -> Iterator[Row]:
    """The rows of data. The lines of any notes below them are added to `skipped`."""
    last: deque[Row] = deque()
    for row in body:
        last.append(row)
        if len(last) > _FOOTER_DEPTH:
            yield last.popleft()
    written = [row for row in last if row.is_written]
    notes = [row.line for row in written[_table_end(written, headers) :]]
    skipped += notes
    yield from (row for row in last if row.line not in notes)


def _split_header(rows: list[Row], columns: Columns) -> tuple[list[str], int, int]:
    """The headers, the place of their row, and the place of the first row of data."""
    scores = [(header_score(row.cells, columns), len(row.filled)) for row in rows[:HEADER_DEPTH]]
    start = scores.index(max(scores))
    if scores[start][0] == 0:
        names = (place for place, cell in enumerate(rows[0].cells) if _names_a_compound(cell))
        if (found := next(names, None)) is not None:
            return ["smiles" * (place == found) for place in range(len(rows[0].cells))], 0, 0
    headers, below = [cell.strip() for cell in rows[start].cells], rows[start + 1 : start + 2]
    if not (below and below[0].is_written and all(map(_is_unit, below[0].filled))):
        return headers, start, start + 1
    units = [cell.strip(" ()[]").removeprefix("-") for cell in below[0].cells]
    pairs = zip_longest(headers, units, fillvalue="")
    return [f"{header} ({unit})" if unit else header for header, unit in pairs], start, start + 2


def _is_unit(cell: str) -> bool:
    cell = cell.strip("()[]")
    # A lone C or F is a SMILES as well as a scale.
    return (
        cell == "-" or bool(find_unit(cell)) or (split_scale(cell)[0] == "" and cell not in "CFcf")
    )


def _names_a_compound(cell: str) -> bool:
    for read in (match_solvent, read_structure):
        with suppress(SolvusError):
            read(cell)
            return True
    return False


def _table_end(body: list[Row], headers: list[str]) -> int:
    """Where the notes start: at prose or a gap, after the last row that may hold data."""
    width = len(list(filter(None, headers)))
    end = len(body)
    for index in range(len(body) - 1, 0, -1):
        row = body[index]
        if _may_be_data(row.filled, width):
            break
        follows_gap = row.line > body[index - 1].line + 1
        is_short_text = len(row.filled) < width and looks_like_a_name(row.filled[0])
        if _PROSE.match(row.cells[0]) or (follows_gap and is_short_text):
            end = index
    return end


def _may_be_data(filled: list[str], width: int) -> bool:
    if _TOTAL.fullmatch(filled[0]):
        return False
    if any(map(_NUMBER.fullmatch, filled)) and len(filled) > width / 2:
        return True
    if len(filled) == 1 and _is_remark_on_a_buffer(filled[0]):
        return False
    is_like_smiles = (re.search("[CNOcn]", cell) and not looks_like_a_name(cell) for cell in filled)
    return any(is_like_smiles) or any(map(_names_a_compound, filled))


def _is_remark_on_a_buffer(cell: str) -> bool:
    """Any text that mentions a buffer matches a solvent, "Measured in PBS" too."""
    with suppress(SolvusError):
        return bool(_PROSE.match(cell)) and match_solvent(cell).is_buffer
    return False
