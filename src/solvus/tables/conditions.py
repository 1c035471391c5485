"""The temperature, the melting data and the features of each row."""

import re
from collections.abc import Callable, Iterable

import numpy as np

from solvus.arrays import Floats
from solvus.chemistry import temperatures
from solvus.errors import SolvusError, quoted
from solvus.progress import log
from solvus.tables.columns import find_column
from solvus.tables.headers import read_header
from solvus.tables.numbers import is_blank, parse_number
from solvus.tables.options import Columns
from solvus.tables.table import Remarks, Table

_RANGE = re.compile(r"(\d[\d.,]*) ?[-–] ?\d[\d.,]*")


def _temperature_readings(
    table: Table, column: str, remarks: Remarks
) -> list[tuple[float, temperatures.Scale | None] | None]:
    def read(cell: str) -> tuple[float, temperatures.Scale | None]:
        number, scale = temperatures.split_scale(cell)
        if scale and not any(map(str.isdigit, number)):
            raise SolvusError(f"the temperature {quoted(cell)} is not a number")
        return parse_number(number, table.decimal_mark, "temperature"), scale

    return remarks.read_each(table.texts(column), read)


def temperature_scale(parts: Iterable[Table], name: str, column: str) -> temperatures.Scale | None:
    """The scale of the cells that mark none: the header's, or else the one that they all fit."""
    if scale := read_header(column).scale:
        return scale
    ends: list[float] = []
    for part in parts:
        readings = _temperature_readings(part, column, Remarks(len(part)))
        if unmarked := ends + [reading[0] for reading in readings if reading and not reading[1]]:
            ends = [min(unmarked), max(unmarked)]
    return temperatures.scale_of_unmarked(ends, f"{name}: the column {column!r}") if ends else None


def announced_scale(parts: Iterable[Table], name: str, column: str) -> temperatures.Scale | None:
    if (scale := temperature_scale(parts, name, column)) and not read_header(column).scale:
        log.warning("%s: %r is read as %s", name, column, temperatures.SCALE_NAMES[scale])
    return scale


def read_temperatures(table: Table, columns: Columns, remarks: Remarks) -> Floats | None:
    """Each row's temperature in kelvin, or None if the table has no column for it."""
    if (column := find_column(table, "temperature", columns)) is None:
        return None
    readings = _temperature_readings(table, column, remarks)
    whole = table.conventions
    scale = whole.scale if whole else announced_scale([table], table.name, column)
    kelvins = np.full(len(table), np.nan)
    for row, reading in enumerate(readings):
        if reading:
            try:
                kelvin = temperatures.kelvin(reading[0], reading[1] or scale or "C")
                kelvins[row] = temperatures.checked(kelvin)
            except SolvusError as error:
                remarks.error(row, str(error))
    return kelvins


def read_fusion(table: Table, columns: Columns, remarks: Remarks) -> tuple[Floats, Floats]:
    """Melting points in kelvin and enthalpies of fusion in kJ/mol; NaN where none is given."""
    column = find_column(table, "melting_point", columns)
    scale = read_header(column or "").scale

    def melting_point(cell: str) -> float:
        number, marked = temperatures.split_scale(cell)
        onset = _RANGE.fullmatch(number)
        value = parse_number(onset[1] if onset else number, table.decimal_mark, "melting point")
        return temperatures.positive(
            temperatures.kelvin(value, marked or scale or "C"), "melting point"
        )

    def enthalpy(cell: str) -> float:
        what = "enthalpy of fusion"
        return temperatures.positive(parse_number(cell, table.decimal_mark, what), what)

    enthalpy_column = find_column(table, "fusion_enthalpy", columns)
    return (
        _read_optional(table, column, melting_point, remarks),
        _read_optional(table, enthalpy_column, enthalpy, remarks),
    )


def _read_optional(
    table: Table, column: str | None, read: Callable[[str], float], remarks: Remarks
) -> Floats:
    """A value that cannot be read is a warning: it does not cost the row its answer."""
    if column is None:
        return np.full(len(table), np.nan)
    refused = Remarks(len(table))
    values = refused.read_each(
        table.texts(column), lambda cell: None if is_blank(cell) else read(cell)
    )
    for row, reason in refused.errors.items():
        remarks.warn(row, f"{reason}, so it is not used")
    return np.array(values, float)


def read_feature(table: Table, column: str, remarks: Remarks) -> Floats:
    """A numeric column that a model needs."""
    values = table.numbers(column)
    for row in np.flatnonzero(~np.isfinite(values)):
        remarks.error(row, f"the model needs a number in {quoted(column)}")
    return values
