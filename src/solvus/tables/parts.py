"""A table of any length, as parts that each fit in memory."""

from collections.abc import Callable, Iterable, Iterator, Sequence
from dataclasses import dataclass, replace
from functools import cached_property
from typing import TypeVar

import polars as pl

from solvus.errors import SolvusError
from solvus.spool import Spool
from solvus.tables.table import Table
from solvus.tables.writing import TEXT_MARKED

Item = TypeVar("Item")

PART_ROWS = 5000
MAX_COLUMNS = 20_000
_PART_BYTES = 32 * 1024**2
_CELL_BYTES = 60  # what Python needs for a text beside its characters


@dataclass(frozen=True)
class Parts:
    """Every part has the same columns of the same types. They can be gone through many times.

    Attributes:
        heights: The number of rows in each part.
        skipped: Lines above and below the table, which were taken for titles and notes.
    """

    name: str
    read: Callable[[], Iterator[Table]]
    heights: Sequence[int]
    line_word: str = "line"
    skipped: Sequence[int] = ()

    def __iter__(self) -> Iterator[Table]:
        return self.read()

    @property
    def height(self) -> int:
        return sum(self.heights)

    @cached_property
    def head(self) -> Table:
        """The first row."""
        first = next(iter(self))
        return replace(first, frame=first.frame.head(1), lines=first.lines[:1], faults={})

    def map(self, change: Callable[[Table], Table]) -> "Parts":
        return replace(self, read=lambda: map(change, self))

    def whole(self) -> Table:
        frames, lines, faults = [], list[int](), {}
        for part in self:
            faults.update({len(lines) + row: fault for row, fault in part.faults.items()})
            frames.append(part.frame)
            lines += part.lines
        frame = pl.concat(frames, rechunk=True)
        return Table(self.name, frame, lines, self.line_word, faults, self.skipped)


def frame_parts(name: str, frames: Callable[[], Iterable[pl.DataFrame]]) -> Parts:
    """Of frames that follow one another, whose rows are counted from one."""

    def read() -> Iterator[Table]:
        first = 1
        for frame in frames():
            for part in frame.iter_slices(PART_ROWS):
                yield Table(name, part, range(first, first + part.height), "row")
                first += part.height

    return Parts(name, read, list(map(len, read())), "row")


def in_parts(items: Iterable[Item], cells: Callable[[Item], Sequence[str]]) -> Iterator[list[Item]]:
    """Runs of `PART_ROWS` items, or of fewer where they are large."""
    part, size = [], 0
    for item in items:
        part.append(item)
        size += sum(map(len, texts := cells(item))) + _CELL_BYTES * len(texts)
        if len(part) == PART_ROWS or size > _PART_BYTES:
            yield part
            part, size = [], 0
    if part:
        yield part


def require_width(name: str, columns: int) -> None:
    if columns > MAX_COLUMNS:
        raise SolvusError(f"{name} has more than the limit of {MAX_COLUMNS:,} columns")


class TextColumns:
    """Gathers cells of text. A column becomes numbers only if that changes none of it.

    That is known only at the end of the file, so until then the parts wait in `spool`.
    """

    def __init__(self, name: str, spool: Spool, line_word: str = "line") -> None:
        self.name, self.line_word = name, line_word
        self.filled: set[str] = set()
        self._spool = spool
        self._heights: list[int] = []
        self._number_types: dict[str, list[type[pl.DataType]]] = {}

    def add(
        self, cells: dict[str, Sequence[str]], lines: list[int], faults: dict[int, str]
    ) -> None:
        """A part's cells by the keys of their columns. It need not have every column."""
        frame = pl.DataFrame(cells, dict.fromkeys(cells, pl.String))
        frame = frame.select(pl.all().replace("", None).str.replace(TEXT_MARKED, "$1"))
        for text in frame:
            possible = self._number_types.get(text.name, [pl.Int64, pl.Float64])
            self._number_types[text.name] = [each for each in possible if _survives(text, each)]
            if text.null_count() < len(text):
                self.filled.add(text.name)
        self._spool.append(frame, [lines, list(faults.items())])
        self._heights.append(len(lines))

    def parts(
        self, headers: dict[str, str], skipped: Sequence[int] = (), mol_blocks: str = ""
    ) -> Parts:
        """The columns that `headers` names by their keys, in its order."""
        names: dict[str, str] = {}
        for position, (key, header) in enumerate(headers.items(), start=1):
            name = header or f"column_{position}"
            while name in names:
                name += "_"
            names[name] = key
        types = {key: each[0] if each else pl.String for key, each in self._number_types.items()}
        blocks = next((name for name, key in names.items() if key == mol_blocks), "")

        def read() -> Iterator[Table]:
            for stored, (lines, faults) in self._spool:
                absent = pl.Series([None] * len(lines), dtype=pl.String)
                frame = pl.DataFrame(
                    {
                        name: stored.get_column(key, default=absent).cast(types[key])
                        for name, key in names.items()
                    }
                )
                yield Table(self.name, frame, lines, self.line_word, dict(faults), (), blocks)

        return Parts(self.name, read, self._heights, self.line_word, skipped)


def _survives(text: pl.Series, dtype: type[pl.DataType]) -> bool:
    numbers = text.cast(dtype, strict=False)
    return bool(numbers.is_finite().all() and numbers.cast(pl.String).equals(text))
