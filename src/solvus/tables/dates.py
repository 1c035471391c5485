"""The order in which a table's rows were measured."""

import numpy as np
import polars as pl

from solvus.arrays import Floats, Indices
from solvus.errors import SolvusError, quoted
from solvus.tables.headers import header_key
from solvus.tables.table import Table

_NAMES = ("date", "datetime", "timestamp", "time", "year")
_FORMATS = (
    *("%Y-%m-%d", "%Y/%m/%d", "%d-%b-%Y", "%d-%b-%y", "%d %B %Y"),
    *(f"%d{mark}%m{mark}%{year}" for mark in "./-" for year in "yY"),
    *(f"%m/%d/%{year}" for year in "yY"),
)


def find_date_column(table: Table) -> str | None:
    keys = {header_key(name): name for name in table.frame.columns}
    exact = (keys[key] for key in _NAMES if key in keys)
    return next(exact, None) or next(
        (name for key, name in keys.items() if key.endswith("date")), None
    )


def read_times(table: Table, column: str, rows: Indices) -> Floats:
    """A number that grows with time for some rows, from numbers or from whole days."""
    texts = pl.Series(table.texts(column))[rows]
    if (numbers := texts.cast(pl.Float64, strict=False)).is_finite().all(ignore_nulls=False):
        return numbers.to_numpy()
    texts = texts.str.replace(r"[T ]\d{1,2}:\d\d.*", "")
    readings = [texts.str.to_date(each, strict=False) for each in _FORMATS]
    fullest = min(readings, key=pl.Series.null_count)
    if fullest.null_count():
        row = int(fullest.is_null().arg_true()[0])
        raise SolvusError(
            f"{table.name}, {table.place(rows[row])}: {quoted(texts[row])} in {quoted(column)} is "
            "not a date like the others; a time split needs one in each row, such as 2024-03-31"
        )
    whole = [each.to_physical().to_numpy() for each in readings if not each.null_count()]
    if len({np.argsort(days, stable=True).tobytes() for days in whole}) > 1:
        raise SolvusError(
            f"{table.name}: the dates in {quoted(column)} could have the day or the month first; "
            "write them as 2024-03-31"
        )
    return whole[0].astype(float)
