"""A table of measured solubilities, read into the units used inside."""

import re
from dataclasses import dataclass

import numpy as np

from solvus.arrays import Floats
from solvus.chemistry.molecules import Molecule, parse_molecule
from solvus.chemistry.solvents import Solvent, SolventMatch
from solvus.chemistry.temperatures import ROOM_K, parse_temperature
from solvus.chemistry.units import Unit, log_ratio, parse_unit
from solvus.errors import SolvusError, listed, quoted
from solvus.progress import log
from solvus.tables.columns import find_column, required_column, share_columns
from solvus.tables.conditions import read_fusion, read_temperatures
from solvus.tables.headers import read_header
from solvus.tables.options import Columns
from solvus.tables.solvents import read_solvents
from solvus.tables.table import Remarks, Table
from solvus.tables.unfolding import unfolded
from solvus.tables.values import Values, optional_texts

_SOLVATE = re.compile(
    r"(?<!an)(?<!non-)(?<!de)hydrate|(?<!an)(?<!un)(?<!de)(?<!non-)solvate|olate\b", re.I
)
_PER_SOLVENT = parse_unit("mg/mL solvent")


class NoSolventError(SolvusError):
    """A table names no solvent, as that of one assay seldom does."""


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
        raise NoSolventError(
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

    rows = _Rows(table, columns, target)
    measurements = []
    for row, (molecule, match) in enumerate(zip(solutes, solvents, strict=True)):
        if molecule and match and row not in remarks.errors:
            try:
                measurements.append(rows.measurement(row, molecule, match, float(kelvins[row])))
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


class _Rows:
    """Each row's value, with the columns that say what was measured."""

    def __init__(self, table: Table, columns: Columns, target: str) -> None:
        self.series, self.forms, self.acidities = (
            optional_texts(table, find_column(table, role, columns))
            for role in ("series", "form", "ph")
        )
        temperature = find_column(table, "temperature", columns)
        self.is_clear_point = read_header(temperature or "").is_clear_point
        self.values = Values(table, columns, target)
        self.values.require_unit()

    def measurement(
        self, row: int, solute: Molecule, match: SolventMatch, kelvin: float
    ) -> Measurement:
        reading, acidity = self.values.read(row), self.acidities[row]
        assert reading.unit is not None
        # A clear point is found by weighing solid into a measured volume of solvent.
        is_dosed = self.is_clear_point and not self.values.stated_unit
        unit = _PER_SOLVENT if is_dosed and reading.unit.name == "mg/mL" else reading.unit
        return Measurement(
            row=row,
            solute=solute,
            solvent=match.solvent,
            kelvin=kelvin,
            log_ratio=log_ratio(reading.value, unit, solute, match.solvent, kelvin),
            unit=unit,
            bound=-reading.bound if unit.is_reciprocal else reading.bound,
            uncertainty=reading.log_spread,
            series=self.series[row].casefold() or ("clear points" if self.is_clear_point else ""),
            form=self.forms[row],
            buffer=f"a buffer of pH {acidity}" if acidity else "a buffer" * match.is_buffer,
        )
