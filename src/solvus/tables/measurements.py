"""A table of measured solubilities, read into the units used inside."""

import math
import re
from dataclasses import dataclass, replace

import numpy as np

from solvus.arrays import Floats
from solvus.chemistry.molecules import Molecule, parse_molecule
from solvus.chemistry.solvents import Solvent, SolventMatch
from solvus.chemistry.temperatures import ROOM_K, parse_temperature
from solvus.chemistry.units import Unit, find_unit, log_ratio, parse_unit
from solvus.errors import SolvusError, listed, quoted
from solvus.progress import log
from solvus.tables.columns import find_column, required_column, share_columns
from solvus.tables.conditions import read_fusion, read_temperatures
from solvus.tables.headers import read_header
from solvus.tables.numbers import BOUND_SIGNS, Quantity, is_blank, parse_number, parse_quantity
from solvus.tables.options import Columns
from solvus.tables.solvents import read_solvents
from solvus.tables.table import Remarks, Table
from solvus.tables.unfolding import unfolded

_SOLVATE = re.compile(
    r"(?<!an)(?<!non-)(?<!de)hydrate|(?<!an)(?<!un)(?<!de)(?<!non-)solvate|olate\b", re.I
)
_PER_SOLVENT = parse_unit("mg/mL solvent")


@dataclass(frozen=True)
class Measurement:
    """One measured solubility.

    Attributes:
        row: Its row in the table.
        log_ratio: log10 of the mole ratio x/(1 - x).
        bound: -1 if the solubility is below this value, 1 if above, else 0.
        uncertainty: The stated standard deviation, in log10; zero if none is stated.
        buffer: The buffer or pH, if it was not measured in the pure solvent.
    """

    row: int
    solute: Molecule
    solvent: Solvent
    kelvin: float
    log_ratio: float
    unit: Unit
    bound: int = 0
    uncertainty: float = 0.0
    series: str = ""
    form: str = ""
    buffer: str = ""

    @property
    def is_solvate(self) -> bool:
        return bool(_SOLVATE.search(self.form))


@dataclass(frozen=True)
class MeasuredTable:
    """The rows that could be read, and the reason for each that could not."""

    table: Table
    measurements: list[Measurement]
    remarks: Remarks
    melting_points: Floats
    fusion_enthalpies: Floats


def read_measurements(
    table: Table,
    columns: Columns,
    *,
    solute: Molecule | None = None,
    solvent: str | None = None,
    temperature: float | str | None = None,
) -> MeasuredTable:
    """Read every row. `solute`, `solvent` and `temperature` stand in for absent columns.

    The result's table is the one given, or if that is a grid, has a row for each of its cells.
    """
    table = unfolded(table, columns)
    remarks = Remarks(len(table), table.faults)
    target = required_column(table, "solubility", columns)
    solutes = _read_solutes(table, columns, remarks, solute)
    solvents = read_solvents(table, columns, remarks, solvent)
    if solvents is None:
        if shares := share_columns(table, columns):
            raise SolvusError(
                f"{table.name} gives compositions ({listed(list(shares))}) but no solvents; name "
                "the first and the second, as in --measured-solvent ethanol:water"
            )
        raise SolvusError(
            f"{table.name} has no solvent column; name the column with --solvent-column, "
            "or the solvent with --measured-solvent"
        )
    kelvins = read_temperatures(table, columns, remarks)
    if kelvins is None:
        if temperature is None:
            log.warning(
                "%s has no temperature column, so its values are taken to be at 25 °C", table.name
            )
        kelvins = np.full(
            len(table), ROOM_K if temperature is None else parse_temperature(temperature)
        )

    values = _Values(table, columns, target)
    measurements = []
    for row, (molecule, match) in enumerate(zip(solutes, solvents, strict=True)):
        if molecule and match and row not in remarks.errors:
            try:
                measurements.append(values.measurement(row, molecule, match, float(kelvins[row])))
            except SolvusError as error:
                remarks.error(row, str(error))
    return MeasuredTable(table, measurements, remarks, *read_fusion(table, columns, remarks))


def _read_solutes(
    table: Table, columns: Columns, remarks: Remarks, only: Molecule | None
) -> list[Molecule | None]:
    if only is None:
        return remarks.read_each(
            table.texts(required_column(table, "solute", columns)), parse_molecule
        )
    column = find_column(table, "solute", columns)
    cells = table.texts(column)
    refused = Remarks(len(table))
    solutes = refused.read_each(cells, lambda cell: parse_molecule(cell) if cell else only)
    codes = set(cells) - {""}
    # A sheet for one compound often names it by a project code, which is no structure.
    if len(codes) == 1 and refused.errors and "smiles" not in str(column).lower():
        log.warning("%s: %s is taken to be this compound", table.name, quoted(codes.pop()))
        return [only] * len(table)
    remarks.absorb(refused, range(len(table)))
    return solutes


class _Values:
    """The solubility column, and the columns that qualify it."""

    def __init__(self, table: Table, columns: Columns, target: str) -> None:
        self.mark = table.decimal_mark
        self.values = table.texts(target)
        self.header = read_header(target)
        optional = {
            role: find_column(table, role, columns)
            for role in ("unit", "qualifier", "uncertainty", "series", "form", "ph", "temperature")
        }
        self.cells = {role: table.texts(column) for role, column in optional.items()}
        self.is_clear_point = read_header(optional["temperature"] or "").is_clear_point
        self.uncertainty_unit = read_header(optional["uncertainty"] or "").unit
        self.stated_unit = parse_unit(columns.target_unit) if columns.target_unit else None
        has_unit = self.stated_unit or self.header.unit or any(self.cells["unit"])
        if not has_unit and not any(
            find_unit(re.sub(r"^[^a-zA-Zµμ%]*", "", cell)) for cell in self.values
        ):
            example = '"log10 mol/L"' if self.header.is_log else "mg/mL"
            raise SolvusError(
                f"{table.name}: {quoted(target)} has no unit that is known; add a unit column, "
                f"put it in the header, or give one such as --target-unit {example}"
            )

    def measurement(
        self, row: int, solute: Molecule, match: SolventMatch, kelvin: float
    ) -> Measurement:
        cells = {
            role: "" if is_blank(texts[row]) else texts[row] for role, texts in self.cells.items()
        }
        quantity = parse_quantity(self.values[row], self.mark, "solubility")
        unit = self._unit(quantity, cells["unit"])
        value = log_ratio(quantity.value, unit, solute, match.solvent, kelvin)
        spread = self._spread(quantity, cells["uncertainty"], unit)
        is_buffered = match.is_buffer or cells["ph"]
        return Measurement(
            row=row,
            solute=solute,
            solvent=match.solvent,
            kelvin=kelvin,
            log_ratio=value,
            unit=unit,
            bound=_bound(quantity, cells["qualifier"]) * (-1 if unit.is_reciprocal else 1),
            uncertainty=spread if unit.is_log else math.log10(1 + spread / quantity.value),
            series=cells["series"].casefold() or ("clear points" if self.is_clear_point else ""),
            form=cells["form"],
            buffer=(f"a buffer of pH {cells['ph']}" if cells["ph"] else "a buffer")
            if is_buffered
            else "",
        )

    def _unit(self, quantity: Quantity, cell: str) -> Unit:
        own = [parse_unit(text) for text in (quantity.rest, cell) if text and text != "%"]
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
        # A clear point is found by weighing solid into a measured volume of solvent.
        is_dosed = self.is_clear_point and stated[0].name == "mg/mL" and not self.stated_unit
        return _PER_SOLVENT if is_dosed else stated[0]

    def _spread(self, quantity: Quantity, cell: str, unit: Unit) -> float:
        if not cell:
            return 0.0 if math.isnan(quantity.spread) else quantity.spread
        if self.uncertainty_unit not in (None, unit):
            raise SolvusError("the uncertainty is not in the unit of the solubility")
        spread = parse_number(cell.lstrip("± ").removesuffix("%").strip(), self.mark, "uncertainty")
        if spread < 0:
            raise SolvusError(f"the uncertainty {quoted(cell)} is negative")
        if cell.endswith("%"):
            return math.log10(1 + spread / 100) if unit.is_log else quantity.value * spread / 100
        return spread


def _bound(quantity: Quantity, qualifier: str) -> int:
    sign = qualifier.strip("'\"")
    if sign in ("", "=", "~", "≈"):
        return quantity.bound
    if sign not in BOUND_SIGNS or quantity.bound == -BOUND_SIGNS[sign]:
        raise SolvusError(
            f"the qualifier {quoted(qualifier)} is not <, > or =, or contradicts the value"
        )
    return BOUND_SIGNS[sign]
