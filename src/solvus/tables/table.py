"""A user's table, and what there is to say about each of its rows."""

from collections.abc import Callable, Iterable, Sequence
from dataclasses import dataclass, field, replace
from functools import cached_property, partial
from typing import TypeVar

import numpy as np
import polars as pl

from solvus.arrays import Floats, Indices, Mask, RowNumber, batches
from solvus.chemistry.temperatures import Scale
from solvus.errors import SolvusError
from solvus.tables.notes import Notes
from solvus.tables.numbers import DecimalMark, decimal_mark, parse_number

Value = TypeVar("Value")

STATUSES = ("ok", "warning", "error")
_INVISIBLE = "[\u200b-\u200f\ufeff\x00]"


@dataclass(frozen=True)
class Conventions:
    """What is decided on a whole table, and so must be told to a part of it.

    Attributes:
        scale: Of the temperatures that mark none.
        percentages: The columns of compositions that run to 100 without saying so.
    """

    decimal_mark: DecimalMark
    scale: Scale | None = None
    percentages: tuple[str, ...] = ()


@dataclass(frozen=True)
class Table:
    """Rows as the user gave them.

    Attributes:
        name: What messages call the table.
        lines: Where each row stands in its source, counted in `line_word`s.
        faults: Why a row could not be split into cells, by row.
        skipped: Lines above and below the table, which were taken for titles and notes.
        mol_blocks: The column of an SD file's structures, while they are not yet SMILES.
        conventions: Those of the whole, if this is a part of a table.
    """

    name: str
    frame: pl.DataFrame
    lines: Sequence[int]
    line_word: str = "line"
    faults: dict[int, str] = field(default_factory=dict)
    skipped: Sequence[int] = ()
    mol_blocks: str = ""
    conventions: Conventions | None = None

    def __len__(self) -> int:
        return self.frame.height

    def slices(self, size: int) -> list["Table"]:
        """Runs of `size` rows."""
        return [
            replace(
                self,
                frame=self.frame[rows],
                lines=self.lines[rows],
                faults={
                    row - rows.start: fault
                    for row, fault in self.faults.items()
                    if rows.start <= row < rows.stop
                },
            )
            for rows in batches(len(self), size)
        ]

    def place(self, row: int) -> str:
        return f"{self.line_word} {self.lines[row]}"

    def texts(self, column: str | None) -> list[str]:
        """A column's cells as trimmed text; all empty if there is no such column."""
        if column is None:
            return [""] * len(self)
        cells = self.frame[column]
        if cells.dtype.is_nested() or cells.dtype == pl.Object:
            raise SolvusError(f"{self.name}: the column {column!r} holds neither text nor numbers")
        if cells.dtype.is_float():
            cells = cells.fill_nan(None)
        cells = cells.cast(pl.String).fill_null("").str.replace_all(_INVISIBLE, "")
        # The first line of a mol block is its title, and counts even when it is empty.
        is_mol_block = cells.str.contains("\nM  END", literal=True)
        return cells.zip_with(is_mol_block, cells.str.strip_chars()).to_list()

    def numbers(self, column: str) -> Floats:
        """A column's numbers, with NaN for any other cell."""
        cells = self.frame[column]
        if cells.dtype.is_numeric() or cells.dtype == pl.Boolean:
            return cells.cast(pl.Float64).to_numpy()
        if cells.dtype != pl.String:
            return np.full(len(self), np.nan)
        plain = cells.cast(pl.Float64, strict=False).fill_nan(None)
        if self.decimal_mark != ".":
            plain = plain.clear(len(self))
        values = plain.to_numpy(writable=True)
        if len(others := (plain.is_null() & cells.is_not_null()).arg_true().to_numpy()):
            texts = self.texts(column)
            read = partial(parse_number, mark=self.decimal_mark, what="number")
            numbers = Remarks(len(others)).read_each((texts[row] for row in others), read)
            values[others] = np.array(numbers, float)
        return values

    @cached_property
    def decimal_mark(self) -> DecimalMark:
        return self.conventions.decimal_mark if self.conventions else decimal_mark([self.frame])


class Remarks:
    """Errors, warnings and plain notes, by row. A row keeps only its first error.

    A message may be given to one row, or to an array of rows at once.
    """

    def __init__(self, count: int, errors: dict[int, str] | None = None) -> None:
        self.count = count
        self.errors = dict(errors or {})
        self.warned: set[int] = set()
        self.notes = Notes(count)

    def error(self, rows: RowNumber | Indices, message: str) -> None:
        for row in np.ravel(rows).tolist():
            self.errors.setdefault(row, message)

    def warn(self, rows: RowNumber | Indices, message: str) -> None:
        self.warned.update(np.ravel(rows).tolist())
        self.note(rows, message)

    def note(self, rows: RowNumber | Indices, message: str) -> None:
        self.notes.add(rows, (message,))

    def absorb(self, other: "Remarks", rows: Sequence[int] | Indices) -> None:
        """Take over the remarks on another table, whose rows are `rows` here."""
        ours = np.asarray(rows, np.intp)
        for row, message in other.errors.items():
            self.errors.setdefault(int(ours[row]), message)
        for theirs, messages in other.notes.groups():
            self.notes.add(ours[theirs], messages)
        self.warned.update(ours[list(other.warned)].tolist())

    def repeated(self, times: int) -> "Remarks":
        """For a table in which each of these rows stands several times in turn."""
        places = np.arange(self.count * times).reshape(self.count, times)
        result = Remarks(places.size)
        for row, message in self.errors.items():
            result.error(places[row], message)
        for rows, messages in self.notes.groups():
            result.notes.add(places[rows].ravel(), messages)
        result.warned.update(places[list(self.warned)].ravel().tolist())
        return result

    def read_each(self, cells: Iterable[str], read: Callable[[str], Value]) -> list[Value | None]:
        """`read` of each distinct cell. A cell that it refuses makes its rows errors."""
        outcomes: dict[str, tuple[Value | None, str]] = {}
        values = []
        for row, cell in enumerate(cells):
            if cell not in outcomes:
                try:
                    outcomes[cell] = read(cell), ""
                except SolvusError as error:
                    outcomes[cell] = None, str(error)
            value, reason = outcomes[cell]
            values.append(value)
            if reason:
                self.error(row, reason)
        return values

    def summary(self, table: Table) -> str:
        """One line on the rows that are errors."""
        row, reason = min(self.errors.items())
        return error_summary(
            table.name, len(self.errors), self.count, f"{table.place(row)}: {reason}"
        )

    @property
    def usable(self) -> Mask:
        mask = np.ones(self.count, bool)
        mask[list(self.errors)] = False
        return mask

    def columns(self, place: Callable[[int], str] | None = None) -> dict[str, pl.Series]:
        """The `status` and `note` of every row. With `place`, an error starts with its line."""
        levels = np.zeros(self.count, np.intp)
        levels[list(self.warned)] = STATUSES.index("warning")
        levels[list(self.errors)] = STATUSES.index("error")
        notes = self.notes.joined()
        if self.errors:
            rows, reasons = zip(*sorted(self.errors.items()), strict=True)
            if place:
                reasons = tuple(map("{}: {}".format, map(place, rows), reasons))
            notes = notes.scatter(list(rows), list(reasons))
        return {"status": pl.Series(STATUSES).gather(levels), "note": notes}


def error_summary(name: str, errors: int, rows: int, first: str) -> str:
    return f"{name}: {errors} of {rows} rows cannot be used; {first}"
