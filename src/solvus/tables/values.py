"""The column of measured values, and the columns that qualify it."""

import math
import re
from dataclasses import replace
from typing import NamedTuple

from solvus.chemistry.units import Unit, find_unit, parse_unit
from solvus.errors import SolvusError, quoted
from solvus.tables.columns import find_column
from solvus.tables.headers import read_header
from solvus.tables.numbers import BOUND_SIGNS, Quantity, is_blank, parse_number, parse_quantity
from solvus.tables.options import Columns
from solvus.tables.table import Table


class Reading(NamedTuple):
    """A value as written. `bound` is -1 for <, 1 for >; `spread` is zero if none is stated."""

    value: float
    unit: Unit | None
    bound: int
    spread: float

    @property
    def is_linear(self) -> bool:
        return self.unit is not None and not self.unit.is_log

    @property
    def log_spread(self) -> float:
        return math.log10(1 + self.spread / self.value) if self.is_linear else self.spread


class Values:
    def __init__(self, table: Table, columns: Columns, target: str) -> None:
        self.table, self.target, self.header = table, target, read_header(target)
        self.texts = table.texts(target)
        found = {
            role: find_column(table, role, columns) for role in ("unit", "qualifier", "uncertainty")
        }
        self.cells = {role: optional_texts(table, column) for role, column in found.items()}
        self.uncertainty_unit = read_header(found["uncertainty"] or "").unit
        self.stated_unit = parse_unit(columns.target_unit) if columns.target_unit else None
        self.has_unit = bool(
            self.stated_unit or self.header.unit or any(self.cells["unit"])
        ) or any(find_unit(re.sub(r"^[^a-zA-Zµμ%]*", "", cell)) for cell in self.texts)

    def require_unit(self) -> None:
        if not self.has_unit:
            example = '"log10 mol/L"' if self.header.is_log else "mg/mL"
            raise SolvusError(
                f"{self.table.name}: {quoted(self.target)} has no unit that is known; add a unit "
                f"column, put it in the header, or give one such as --target-unit {example}"
            )

    def read(self, row: int) -> Reading:
        quantity = parse_quantity(self.texts[row], self.table.decimal_mark, "solubility")
        unit = self._unit(quantity, self.cells["unit"][row])
        spread = self._spread(quantity, self.cells["uncertainty"][row], unit)
        return Reading(quantity.value, unit, _bound(quantity, self.cells["qualifier"][row]), spread)

    def _unit(self, quantity: Quantity, cell: str) -> Unit | None:
        own = [parse_unit(text) for text in (quantity.rest, cell) if text and text != "%"]
        if not self.has_unit:
            return None
        if self.header.is_log:
            own = [unit if unit.is_log else parse_unit(f"log10 {unit.name}") for unit in own]
        stated = own + [unit for unit in [self.stated_unit or self.header.unit] if unit]
        if not stated:
            raise SolvusError("the solubility has no unit")
        if len({replace(unit, name="") for unit in stated}) > 1 and (
            len(own) > 1 or not self.stated_unit
        ):
            raise SolvusError(f"the unit is given as both {stated[0].name} and {stated[-1].name}")
        if "%" in (quantity.rest, cell) and "%" not in stated[0].name:
            raise SolvusError(f"the value is a percentage, but its unit is {stated[0].name}")
        return stated[0]

    def _spread(self, quantity: Quantity, cell: str, unit: Unit | None) -> float:
        if not cell:
            return 0.0 if math.isnan(quantity.spread) else quantity.spread
        if self.uncertainty_unit not in (None, unit):
            raise SolvusError("the uncertainty is not in the unit of the solubility")
        number = cell.lstrip("± ").removesuffix("%").strip()
        if (spread := parse_number(number, self.table.decimal_mark, "uncertainty")) < 0:
            raise SolvusError(f"the uncertainty {quoted(cell)} is negative")
        if not cell.endswith("%"):
            return spread
        is_log = unit.is_log if unit else self.header.is_log
        return math.log10(1 + spread / 100) if is_log else abs(quantity.value) * spread / 100


def optional_texts(table: Table, column: str | None) -> list[str]:
    """A column's cells, empty where they say nothing."""
    return ["" if is_blank(cell) else cell for cell in table.texts(column)]


def _bound(quantity: Quantity, qualifier: str) -> int:
    sign = qualifier.strip("'\"")
    if sign in ("", "=", "~", "≈"):
        return quantity.bound
    if sign not in BOUND_SIGNS or quantity.bound == -BOUND_SIGNS[sign]:
        raise SolvusError(
            f"the qualifier {quoted(qualifier)} is not <, > or =, or contradicts the value"
        )
    return BOUND_SIGNS[sign]
