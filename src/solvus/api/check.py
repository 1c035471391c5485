"""How a file is read."""

from dataclasses import replace
from typing import NamedTuple

import polars as pl

from solvus.chemistry.molecules import Molecule, parse_molecule
from solvus.chemistry.temperatures import SCALE_NAMES, celsius
from solvus.chemistry.units import solute_amounts, solvent_amounts
from solvus.errors import SolvusError
from solvus.models.conditions import MELTING_POINT, dataset_of
from solvus.process.cautions import add_table_cautions, suspect_melting_point
from solvus.progress import log
from solvus.tables.columns import find_column, required_column, share_columns
from solvus.tables.conditions import (
    read_fusion,
    read_temperatures,
    temperature_scale,
)
from solvus.tables.headers import ROLES, read_header
from solvus.tables.measurements import MeasuredTable, read_measurements
from solvus.tables.options import Columns
from solvus.tables.reading import Source, read_table
from solvus.tables.solvents import read_solvents
from solvus.tables.table import Remarks, Table
from solvus.tables.unfolding import unfolded

_MEASUREMENT_SCHEMA = {
    "solute": pl.String,
    "solvent": pl.String,
    "temperature_C": pl.Float64,
    "qualifier": pl.String,
    "solubility": pl.Float64,
    "unit": pl.String,
}
# Stands in where a sheet for one compound does not say which; only impossible values depend on it.
_ANY_SOLUTE = Molecule("CC(=O)Nc1ccc(O)cc1")


class Checked(NamedTuple):
    """`columns`: the role and unit of each column. `rows`: each row as it is understood."""

    columns: pl.DataFrame
    rows: pl.DataFrame


def check(
    source: Source,
    *,
    measured_solvent: str | None = None,
    measured_temperature: float | str | None = None,
    strict: bool = False,
    **columns: str | None,
) -> Checked:
    """Show how every column, unit and row of a table is read, and what is wrong with any row.

    Args:
        source: A file or a frame, of structures or of measurements.
        measured_solvent: The solvent of measurements that name none.
        measured_temperature: The temperature of measurements that name none.
        strict: Refuse a table in which any row is an error.
        **columns: How to read the table; see `solvus.tables.options.Columns`.
    """
    reading = Columns(**columns)
    table = unfolded(read_table(source, reading), reading)
    roles = {role: column for role in ROLES if (column := find_column(table, role, reading))}
    read = None
    if "solubility" in roles or "solute" not in roles:
        try:
            read = read_measurements(
                table,
                reading,
                solute=None if "solute" in roles else _ANY_SOLUTE,
                solvent=measured_solvent,
                temperature=measured_temperature,
            )
        except SolvusError as error:
            if "solute" not in roles or "solvent" in roles:
                raise
            log.warning("Read as structures only. To use its values: %s", error)
    rows, remarks = _measurement_rows(read) if read else _structure_rows(table, reading)
    rows = rows.select(pl.Series("line", list(table.lines)), pl.all(), **remarks.columns())
    if read and "solute" not in roles:
        rows = rows.drop("solute")
    if strict and remarks.errors:
        raise SolvusError(remarks.summary(table))
    return Checked(_describe_columns(table, reading, roles, rows), rows)


def _measurement_rows(read: MeasuredTable) -> tuple[pl.DataFrame, Remarks]:
    blank = dict.fromkeys(_MEASUREMENT_SCHEMA)
    rows: list[dict] = [blank] * len(read.table)
    for each in read.measurements:
        amounts = solute_amounts(each.solute), solvent_amounts(each.solvent, each.kelvin)
        side = -each.bound if each.unit.is_reciprocal else each.bound
        rows[each.row] = {
            "solute": each.solute.solid_smiles,
            "solvent": each.solvent.name,
            "temperature_C": round(celsius(each.kelvin), 6),
            "qualifier": {-1: "<", 0: None, 1: ">"}[side],
            "solubility": float(f"{each.unit.from_log_ratio(each.log_ratio, *amounts):.10g}"),
            "unit": each.unit.name,
        }
    if exact := [each for each in read.measurements if not each.bound]:
        cautions = Remarks(len(exact))
        add_table_cautions(dataset_of(exact, {MELTING_POINT: read.melting_points}), cautions)
        read.remarks.absorb(cautions, [each.row for each in exact])
    return pl.DataFrame(rows, _MEASUREMENT_SCHEMA), read.remarks


def _structure_rows(table: Table, columns: Columns) -> tuple[pl.DataFrame, Remarks]:
    remarks = Remarks(len(table), table.faults)
    structures = table.texts(required_column(table, "solute", columns))
    # Bare copies: with RDKit's objects, a large library would take gigabytes.
    solutes = remarks.read_each(structures, lambda text: replace(parse_molecule(text)))
    rows = {"solute": pl.Series([each and each.solid_smiles for each in solutes], dtype=pl.String)}
    if solvents := read_solvents(table, columns, remarks):
        rows["solvent"] = pl.Series(
            [each and each.solvent.name for each in solvents], dtype=pl.String
        )
    if (kelvins := read_temperatures(table, columns, remarks)) is not None:
        rows["temperature_C"] = pl.Series(celsius(kelvins)).round(6).fill_nan(None)
    melting_points, _ = read_fusion(table, columns, remarks)
    for row, solute in enumerate(solutes):
        if solute and (doubt := suspect_melting_point(solute, melting_points[row])):
            remarks.warn(row, doubt)
    return pl.DataFrame(rows), remarks


def _describe_columns(
    table: Table, columns: Columns, roles: dict[str, str], rows: pl.DataFrame
) -> pl.DataFrame:
    units = {"fusion_enthalpy": "kJ/mol"}
    if "unit" in rows.columns:
        units["solubility"] = ", ".join(rows["unit"].drop_nulls().unique(maintain_order=True))
    elif unit := read_header(roles.get("solubility", "")).unit:
        units["solubility"] = columns.target_unit or unit.name
    if column := roles.get("temperature"):
        units["temperature"] = SCALE_NAMES.get(
            temperature_scale([table], table.name, column), "as marked in each cell"
        )
    if column := roles.get("melting_point"):
        units["melting_point"] = SCALE_NAMES[read_header(column).scale or "C"]
    role_of = {column: role for role, column in roles.items()}
    unit_of = {column: units.get(role, "") for role, column in roles.items()}
    for column, share in share_columns(table, columns).items():
        whose = f"solvent {share.of + 1}" if isinstance(share.of, int) else share.of.name
        role_of[column] = f"{'percentage' if share.whole == 100 else 'share'} of {whose}"
        unit_of[column] = share.basis or "as marked in each cell"
    return pl.DataFrame(
        [
            (
                column,
                role_of.get(column, "not used").replace("_", " "),
                unit_of.get(column, ""),
            )
            for column in table.frame.columns
        ],
        ["column", "read_as", "unit"],
        orient="row",
    )
