"""Arguments that several public functions share."""

import math
import os
from pathlib import Path

import numpy as np

from solvus.chemistry.molecules import Molecule, parse_molecule
from solvus.chemistry.temperatures import parse_melting_point, positive
from solvus.errors import SolvusError
from solvus.models.conditions import FUSION_ENTHALPY, MELTING_POINT
from solvus.process.evidence import with_form
from solvus.process.posterior import Measured
from solvus.progress import log
from solvus.tables.columns import Columns, find_column
from solvus.tables.measurements import read_measurements
from solvus.tables.reading import read_text
from solvus.tables.table import Remarks, Table

_MOST_REMARKS_SHOWN = 20


def read_solute(solute: str | os.PathLike[str]) -> Molecule:
    """From a SMILES, InChI, name or CAS number, or the path of a mol file."""
    text = os.fspath(solute)
    if text.lower().endswith((".mol", ".sdf")):
        text = read_text(Path(text)).replace("\r\n", "\n")
        if text.count("\nM  END") != 1:
            raise SolvusError(f"{solute} must hold one structure; for a library, use predict")
    return parse_molecule(text)


def fusion_values(melting_point: float | str | None, enthalpy: float | None) -> dict[str, float]:
    return {
        MELTING_POINT: math.nan if melting_point is None else parse_melting_point(melting_point),
        FUSION_ENTHALPY: math.nan if enthalpy is None else positive(enthalpy, "enthalpy of fusion"),
    }


def read_measured(
    table: Table,
    columns: Columns,
    *,
    solute: Molecule | None,
    solvent: str | None,
    temperature: float | str | None,
    may_assume_room: bool,
    form: str | None,
    strict: bool,
) -> Measured:
    """A table of measurements. Rows that cannot be used are reported, or with `strict` refused."""
    if (
        temperature is None
        and not may_assume_room
        and not find_column(table, "temperature", columns)
    ):
        raise SolvusError(
            f"{table.name} has no temperature column; name the column with --temperature-column, "
            "or the temperature with --measured-temperature"
        )
    read = read_measurements(
        table, columns, solute=solute, solvent=solvent, temperature=temperature
    )
    if read.remarks.errors and (strict or not read.measurements):
        raise SolvusError(read.remarks.summary(table))
    report(table, read.remarks)
    measurements = with_form(read.measurements, form) if form else read.measurements
    fusion = {MELTING_POINT: read.melting_points, FUSION_ENTHALPY: read.fusion_enthalpies}
    return Measured.of(measurements, len(table), fusion)


def stated_in(measured: Measured, solute: Molecule, column: str) -> float:
    """The first value of a column among a solid's measurements, or NaN."""
    own = [
        each.row for each in measured.by_identity.get(solute.identity, ()) if each.solute == solute
    ]
    values = measured.columns[column][own] if own else np.zeros(0)
    return next(iter(values[~np.isnan(values)].tolist()), math.nan)


def report(table: Table, remarks: Remarks) -> None:
    """Tell the user of each row of an input that has something to say, errors first."""
    lines = {row: f"not used: {reason}" for row, reason in sorted(remarks.errors.items())}
    for row, notes in sorted(remarks.notes.items()):
        lines.setdefault(row, "; ".join(notes))
    for row, message in list(lines.items())[:_MOST_REMARKS_SHOWN]:
        log.warning("%s, %s: %s", table.name, table.place(row), message)
    if len(lines) > _MOST_REMARKS_SHOWN:
        more = len(lines) - _MOST_REMARKS_SHOWN
        log.warning("%s: %d more rows have remarks; 'solvus check' lists them", table.name, more)
