"""The notes on a table's rows, kept so that a million rows cost no more than their kinds."""

from collections.abc import Iterator, Mapping

import numpy as np
import polars as pl

from solvus.arrays import Indices, RowNumber, group_rows

Messages = tuple[str, ...]


class Notes(Mapping[int, Messages]):
    """The messages of each row that has any, each once and in the order that they came."""

    def __init__(self, count: int) -> None:
        self._kind = np.zeros(count, np.intp)
        self._kinds: list[Messages] = [()]
        self._numbers: dict[Messages, int] = {(): 0}

    def __getitem__(self, row: int) -> Messages:
        if not (0 <= row < len(self._kind) and self._kind[row]):
            raise KeyError(row)
        return self._kinds[self._kind[row]]

    def __iter__(self) -> Iterator[int]:
        return iter(np.flatnonzero(self._kind).tolist())

    def __len__(self) -> int:
        return int(np.count_nonzero(self._kind))

    def add(self, rows: RowNumber | Indices, messages: Messages) -> None:
        if not isinstance(rows, np.ndarray):
            self._kind[rows] = self._extended(int(self._kind[rows]), messages)
        elif len(rows):
            kinds, places = np.unique(self._kind[rows], return_inverse=True)
            self._kind[rows] = np.array([self._extended(each, messages) for each in kinds])[places]

    def groups(self) -> Iterator[tuple[Indices, Messages]]:
        """Each set of rows that have the same messages."""
        for rows in group_rows(self._kind):
            if kind := self._kind[rows[0]]:
                yield rows, self._kinds[kind]

    def joined(self) -> pl.Series:
        return pl.Series(["; ".join(each) for each in self._kinds]).gather(self._kind)

    def _extended(self, kind: int, messages: Messages) -> int:
        extended = tuple(dict.fromkeys(self._kinds[kind] + messages))
        if extended not in self._numbers:
            self._numbers[extended] = len(self._kinds)
            self._kinds.append(extended)
        return self._numbers[extended]
