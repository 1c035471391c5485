"""Finding the table in a grid: its header, below any title, and its end, above any notes."""

import re
from collections.abc import Sequence
from contextlib import suppress
from itertools import zip_longest
from typing import NamedTuple

import polars as pl

from solvus.chemistry.names import looks_like_a_name
from solvus.chemistry.parsing import read_structure
from solvus.chemistry.solvents import match_solvent
from solvus.chemistry.temperatures import split_scale
from solvus.chemistry.units import find_unit
from solvus.errors import SolvusError
from solvus.tables.headers import header_key, read_header
from solvus.tables.options import Columns
from solvus.tables.table import Table
from solvus.tables.writing import TEXT_MARKED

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


def table_from_rows(rows: list[Row], name: str, columns: Columns, line_word: str) -> Table:
    written = [row for row in rows if any(map(str.strip, row.cells))]
    if not written:
        raise SolvusError(f"{name} is empty")
    headers, above, body = _split_header(written, columns)
    end = _table_end(body, headers)
    body, below = body[:end], body[end:]
    if len(headers) == 1 and body and body[0].delimiter:
        # With one column, a comma is part of a name such as 1,4-dioxane, and "" is an empty cell.
        header_line = body[0].line - 1 if body[0] is written[0] else written[len(above)].line
        empty = [row for row in rows if row.cells == [""] and row.line > header_line]
        body = [Row(row.line, [row.delimiter.join(row.filled)]) for row in sorted(body + empty)]

    faults = {}
    for index, row in enumerate(body):
        if row.delimiter and any(map(str.strip, row.cells[len(headers) :])):
            faults[index] = (
                f"{len(row.cells)} cells stand under {len(headers)} headers; "
                f"put quotes around a value that holds a {row.delimiter!r}"
            )
            row.cells[len(headers) - 1 :] = [row.delimiter.join(row.cells[len(headers) - 1 :])]
    cells = list(zip_longest(headers, *(row.cells for row in body), fillvalue=""))
    frame = text_frame([(column[0], column[1:]) for column in cells if any(column)])
    lines = [row.line for row in body]
    return Table(name, frame, lines, line_word, faults, [row.line for row in above + below])


def _split_header(rows: list[Row], columns: Columns) -> tuple[list[str], list[Row], list[Row]]:
    top = rows[:HEADER_DEPTH]
    scores = [(header_score(row.cells, columns), len(row.filled)) for row in top]
    start = scores.index(max(scores))
    if scores[start][0] == 0:
        structures = [_names_a_compound(cell) for cell in rows[0].cells]
        if any(structures):
            return (
                [
                    "smiles" if index == structures.index(True) else ""
                    for index in range(len(structures))
                ],
                [],
                rows,
            )
    headers, body = [cell.strip() for cell in rows[start].cells], rows[start + 1 :]
    if body and all(map(_is_unit, body[0].filled)):
        units = [cell.strip(" ()[]").removeprefix("-") for cell in body.pop(0).cells]
        pairs = zip_longest(headers, units, fillvalue="")
        headers = [f"{header} ({unit})" if unit else header for header, unit in pairs]
    return headers, rows[:start], body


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
    for index in range(len(body) - 1, max(0, len(body) - _FOOTER_DEPTH), -1):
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
    is_like_smiles = (re.search("[CNOcn]", cell) and not looks_like_a_name(cell) for cell in filled)
    return any(is_like_smiles) or any(map(_names_a_compound, filled))


def text_frame(columns: Sequence[tuple[str, Sequence[str]]]) -> pl.DataFrame:
    """A frame of text, in which a column becomes numbers only if that changes none of it."""
    named: dict[str, pl.Series] = {}
    for position, (header, cells) in enumerate(columns, start=1):
        name = header or f"column_{position}"
        while name in named:
            name += "_"
        text = pl.Series(name, cells, pl.String).replace("", None)
        named[name] = text = text.str.replace(TEXT_MARKED, "$1")
        for dtype in (pl.Float64, pl.Int64):
            numbers = text.cast(dtype, strict=False)
            if numbers.is_finite().all() and numbers.cast(pl.String).equals(text):
                named[name] = numbers
    return pl.DataFrame(named)
