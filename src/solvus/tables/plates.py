"""Where each row was measured: its batch and its well."""

import re
from dataclasses import dataclass

import numpy as np
from numpy.typing import NDArray

from solvus.arrays import Floats, Indices
from solvus.tables.columns import named_column
from solvus.tables.headers import header_key
from solvus.tables.table import Table
from solvus.tables.values import optional_texts

_WELLS = ("well", "wellid", "wellposition", "wellname", "position")
_ROWS = ("wellrow", "platerow", "row")
_COLUMNS = ("wellcol", "wellcolumn", "platecol", "platecolumn", "col", "column")
_WELL = re.compile(r"(A?[A-Z]|\d{1,2}(?= ))[ :_-]?(\d{1,2})")
_WHOLE = re.compile(r"^0*(\d+)(?:[.,]0+)?$")


@dataclass(frozen=True)
class Wells:
    """The place of each row of a table.

    Attributes:
        batches: Names; the rows that have none are a batch of their own.
        positions: Row and column on the plate, from one; zeros where not known. (rows, 2)
    """

    batches: NDArray[np.str_]
    positions: Indices

    @classmethod
    def unknown(cls, count: int) -> "Wells":
        return cls(np.full(count, ""), np.zeros((count, 2), np.intp))

    def take(self, rows: Indices) -> "Wells":
        return Wells(self.batches[rows], self.positions[rows])

    def joined(self, other: "Wells") -> "Wells":
        return Wells(
            np.concatenate([self.batches, other.batches]),
            np.vstack([self.positions, other.positions]),
        )

    @property
    def codes(self) -> Indices:
        return np.unique(self.batches, return_inverse=True)[1]

    @property
    def numbers(self) -> Floats:
        """The last number in each batch's name, or -1."""
        names, codes = np.unique(self.batches, return_inverse=True)
        found = [re.findall(r"\d{1,9}", name) or [-1] for name in names]
        return np.array([float(numbers[-1]) for numbers in found])[codes]

    def depths(self, size: Indices) -> Indices:
        """Wells between each row and the border of a plate of this size; -1 where not known."""
        return np.minimum(self.positions - 1, size - self.positions).min(axis=1).clip(-1)


def read_wells(table: Table, group: str) -> Wells:
    """Batches from the column `group`, and positions from a column of wells (A01) or from two."""
    keys = {header_key(name): name for name in table.frame.columns}

    def cells(column: str | None) -> list[str]:
        # Spreadsheets turn 07 into 7, and 7 into 7.0.
        return [_WHOLE.sub(r"\1", cell) for cell in optional_texts(table, column)]

    well, row, column = (
        next((keys[key] for key in names if key in keys), None)
        for names in (_WELLS, _ROWS, _COLUMNS)
    )
    names = (
        map(" ".join, zip(cells(row), cells(column), strict=True))
        if row and column
        else cells(well)
    )
    batches = [cell[:80].casefold() for cell in cells(named_column(table, group))]
    return Wells(np.array(batches, str), np.array([_position(name) for name in names], np.intp))


def _position(name: str) -> tuple[int, int]:
    if not (well := _WELL.fullmatch(name.upper())):
        return 0, 0
    row, column = well.groups()
    down = int(row) if row.isdigit() else 26 * (len(row) - 1) + ord(row[-1]) - 64
    return (down, int(column)) if down and int(column) else (0, 0)
