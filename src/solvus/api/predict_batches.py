"""Answering a table batch by batch, on every core, so that a bad row costs only itself."""

import math
import time
from collections.abc import Callable, Generator, Iterator
from contextlib import closing
from dataclasses import dataclass, replace
from functools import partial
from itertools import islice

import polars as pl

from solvus.api.predict_rows import Answer, Question
from solvus.isolation import CallFailed, CallLost, Guard, attempt
from solvus.parallel import executor, is_on_cluster, worker_count
from solvus.tables.columns import required_column
from solvus.tables.parts import Parts
from solvus.tables.table import Table

ROW_SECONDS, XTB_ROW_SECONDS = 60.0, 3600.0
_BATCH_ROWS, _LEAST_BATCH_ROWS, _XTB_BATCH_ROWS = 500, 125, 4
_BATCH_RESULTS = 25_000
_PIECES = 8
# Starting workers takes as long as predicting about half of these rows.
_FEW_ROWS = 2500
_WORTH_WORKERS_SECONDS = 2.0
# Only large structures keep RDKit for long: characters of a SMILES, or lines of a mol block.
_PLAIN_SIZE = 150


@dataclass(frozen=True)
class Batches:
    """A table's rows in runs. They do not depend on the workers, so neither does the result."""

    parts: Parts
    question: Question
    uses_xtb: bool

    @property
    def rows(self) -> int:
        if self.uses_xtb:
            return _XTB_BATCH_ROWS
        usual = min(max(self.parts.height // 16, _LEAST_BATCH_ROWS), _BATCH_ROWS)
        return min(usual, math.ceil(_BATCH_RESULTS / self.question.times))

    def __len__(self) -> int:
        return sum(math.ceil(height / self.rows) for height in self.parts.heights)

    def __iter__(self) -> Iterator[Table]:
        return (batch for part in self.parts for batch in part.slices(self.rows))

    def answers(self, start: int, jobs: int | None) -> Generator[Answer, None, None]:
        """Of the batches from `start` on, in order."""
        left, waiting = len(self) - start, map(portable, islice(self, start, None))
        if self._is_small_and_plain():
            here, began = partial(attempt, self.question.answer), time.monotonic()
            for done, batch in enumerate(waiting, start=1):
                yield _row_by_row_if_need_be(self.question, here, batch)
                seconds_left = (time.monotonic() - began) / done * (left - done)
                is_slow = seconds_left > _WORTH_WORKERS_SECONDS and left - done > 1
                if is_slow and worker_count(jobs) > 1:
                    break
            else:
                return
        guard = Guard(self.question.answer, XTB_ROW_SECONDS if self.uses_xtb else ROW_SECONDS)
        with closing(guard), executor(jobs, is_guarded=True) as pool:
            yield from pool.map(partial(_row_by_row_if_need_be, self.question, guard), waiting)

    def _is_small_and_plain(self) -> bool:
        if self.parts.height > _FEW_ROWS or self.uses_xtb or is_on_cluster():
            return False
        return all(
            (text.count("\n") or len(text)) <= _PLAIN_SIZE
            for part in self.parts
            for text in part.texts(required_column(part, "solute", self.question.columns))
        )


def portable(table: Table) -> Table:
    """With empty columns in place of Python objects, which stay with the caller."""
    objects = [name for name, dtype in table.frame.schema.items() if dtype == pl.Object]
    blanks = (pl.Series(name, [None] * len(table)) for name in objects)
    return replace(table, frame=table.frame.with_columns(blanks)) if objects else table


def _row_by_row_if_need_be(
    question: Question, answer: Callable[[Table], Answer], batch: Table
) -> Answer:
    try:
        return answer(batch)
    except CallFailed as error:
        if len(batch) == 1:
            return question.refusal(batch, f"the prediction {error}")
        # Each hang or crash is dear, so those rows are not searched for by degrees.
        size = 1 if isinstance(error, CallLost) else math.ceil(len(batch) / _PIECES)
    pieces = batch.slices(size)
    return Answer.joined([_row_by_row_if_need_be(question, answer, each) for each in pieces])
