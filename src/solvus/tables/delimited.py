"""Delimited text as rows of cells, before any header is found."""

import csv
import re
from collections.abc import Iterable, Iterator
from itertools import chain, islice

from solvus.errors import SolvusError
from solvus.tables.layout import HEADER_DEPTH, Row, header_score
from solvus.tables.options import Columns
from solvus.tables.parts import MAX_COLUMNS, require_width

_DELIMITERS = ",;\t|"
_LONGEST_CELL = 1_000_000
_TOP_CHARACTERS = 200_000


def delimited_rows(lines: Iterator[str], name: str, columns: Columns) -> Iterator[Row]:
    """Split lines at the delimiter that makes the best header."""
    csv.field_size_limit(max(csv.field_size_limit(), _LONGEST_CELL))
    top, size = [], 0
    while size < _TOP_CHARACTERS and (line := next(lines, "")):
        top.append(line)
        size += len(line)

    def merit(delimiter: str) -> tuple[int, int, int]:
        cut = (line[:_TOP_CHARACTERS] for line in top)
        rows = list(islice(_split(cut, name, delimiter, strict=False), HEADER_DEPTH))
        score, width = max(
            ((header_score(row.cells[:MAX_COLUMNS], columns), len(row.cells)) for row in rows),
            key=lambda each: each[0],
            default=(0, 0),
        )
        return (score, width, 0) if score else (0, 0, sum(len(row.cells) > 1 for row in rows))

    for row in _split(chain(top, lines), name, max(_DELIMITERS, key=merit), strict=True):
        require_width(name, len(row.cells))
        yield row


def _split(lines: Iterable[str], name: str, delimiter: str, strict: bool) -> Iterator[Row]:
    # Spaces after a closing quote are harmless; any other text there means a stray quote.
    padding = re.compile(rf'(?<=[^"{delimiter}\s]") +(?=[{delimiter}\r\n])|^ +(?=\r?$)')
    trimmed = (padding.sub("", line) if '" ' in line or line[0] == " " else line for line in lines)
    reader = csv.reader(trimmed, delimiter=delimiter, skipinitialspace=True, strict=strict)
    line = 1
    try:
        for cells in reader:
            yield Row(line, cells, delimiter)
            line = reader.line_num + 1
    except csv.Error as error:
        raise SolvusError(
            f"{name}, line {line}: a quotation mark is not closed, or text follows it ({error})"
        ) from error
