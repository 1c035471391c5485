"""The results of one assay: values in any unit or none, or ordered classes."""

import math
import unicodedata
from collections import Counter
from collections.abc import Sequence
from contextlib import suppress
from dataclasses import dataclass

import numpy as np

from solvus.arrays import Floats, Indices
from solvus.chemistry.molecules import Molecule
from solvus.chemistry.solvents import Solvent
from solvus.chemistry.units import Unit, log_ratio, solute_amounts, solvent_amounts
from solvus.errors import SolvusError, listed, quoted
from solvus.progress import log
from solvus.tables.numbers import parse_number
from solvus.tables.options import Columns
from solvus.tables.table import Remarks, Table
from solvus.tables.values import Reading, Values

MOST_CLASSES = 20


@dataclass(frozen=True)
class Results:
    """A value for each row of a table, NaN where it has none.

    Attributes:
        values: A class's place in the order, log10 of a value in `unit`, or a value as it stands.
        bounds: -1 where the truth is below the value, 1 where it is above, else 0.
        uncertainties: Stated standard deviations on the scale of `values`, else zero.
    """

    values: Floats
    bounds: Indices
    uncertainties: Floats
    unit: Unit | None = None


def class_names(classes: str | Sequence[object]) -> list[str]:
    """From `low,medium,high` or a sequence, lowest first."""
    names = [
        str(each).strip() for each in (classes.split(",") if isinstance(classes, str) else classes)
    ]
    is_distinct = len({_class_key(name) for name in names} - {""}) == len(names)
    if not (is_distinct and 2 <= len(names) <= MOST_CLASSES):
        raise SolvusError(
            f"--classes takes 2 to {MOST_CLASSES} different classes from lowest to highest, "
            "such as low,medium,high"
        )
    return names


def read_classes(table: Table, target: str, classes: list[str], remarks: Remarks) -> Results:
    places = {_class_key(name): place for place, name in enumerate(classes)}

    def place_of(cell: str) -> int:
        if not cell:
            raise SolvusError("the class is missing")
        if _class_key(cell) not in places:
            raise SolvusError(f"{quoted(cell)} is not one of the classes {listed(classes)}")
        return places[_class_key(cell)]

    values = np.array(remarks.read_each(table.texts(target), place_of), float)
    return Results(values, np.zeros(len(table), np.intp), np.zeros(len(table)))


def _class_key(name: str) -> object:
    """Spreadsheets turn 2 into 2.0, and people write Low for low."""
    with suppress(SolvusError):
        return parse_number(name, None, "class")
    return " ".join(unicodedata.normalize("NFKC", name).casefold().split()).removesuffix(".")


def read_values(
    table: Table,
    columns: Columns,
    target: str,
    molecules: Sequence[Molecule | None],
    medium: tuple[Solvent, float],
    remarks: Remarks,
    unit: Unit | None = None,
) -> Results:
    """Values in the table's commonest unit, or in `unit`. `medium` serves to convert the others."""
    column = Values(table, columns, target)
    if not (columns.target or column.header.is_log):
        column.require_unit()
    readings: dict[int, Reading] = {}
    for row in np.flatnonzero(remarks.usable).tolist():
        try:
            readings[row] = column.read(row)
        except SolvusError as error:
            remarks.error(row, str(error))
    _refuse_words(table, target, len(readings))
    units = Counter(each.unit for each in readings.values())
    unit = unit or next((each for each, _ in units.most_common(1)), None)
    if readings and not column.has_unit:
        log.warning(
            "%s: %s has no unit, so it is modelled as it stands; if it is a solubility, give "
            "--target-unit",
            table.name,
            quoted(target),
        )
    results = Results(
        np.full(len(table), np.nan), np.zeros(len(table), np.intp), np.zeros(len(table)), unit
    )
    for row, reading in readings.items():
        try:
            results.values[row] = _on_scale(reading, unit, molecules[row], medium)
        except SolvusError as error:
            remarks.error(row, str(error))
            continue
        is_inverted = reading.unit and unit and reading.unit.is_reciprocal != unit.is_reciprocal
        results.bounds[row] = -reading.bound if is_inverted else reading.bound
        results.uncertainties[row] = reading.log_spread
    return results


def _refuse_words(table: Table, target: str, numbers: int) -> None:
    words = list(dict.fromkeys(filter(None, table.texts(target))))
    if (
        not numbers
        and 2 <= len(words) <= MOST_CLASSES
        and not np.isfinite(table.numbers(target)).any()
    ):
        raise SolvusError(
            f"{table.name}: {quoted(target)} holds {listed(words, 5)}; give their order, lowest "
            "first, with --classes"
        )


def _on_scale(
    reading: Reading, unit: Unit | None, molecule: Molecule | None, medium: tuple[Solvent, float]
) -> float:
    value = reading.value
    if (
        molecule
        and unit
        and reading.unit
        and (reading.unit != unit or (reading.is_linear and value <= 0))
    ):
        ratio = log_ratio(value, reading.unit, molecule, *medium)
        value = float(
            unit.from_log_ratio(ratio, solute_amounts(molecule), solvent_amounts(*medium))
        )
    if unit is None or unit.is_log:
        return value
    if not value > 0:
        raise SolvusError(f"{reading.value:g} cannot be put in {unit.name}")
    return math.log10(value)
