"""Arguments that several public functions share."""

import math
import os
from dataclasses import replace
from pathlib import Path

import polars as pl

from solvus.arrays import Floats
from solvus.chemistry.molecules import Molecule, parse_molecule
from solvus.chemistry.temperatures import parse_melting_point, positive
from solvus.errors import SolvusError, listed
from solvus.models.conditions import FUSION_ENTHALPY, MELTING_POINT, conditions_of
from solvus.models.model import Model
from solvus.models.saving import AnyModel, ModelSource, load_model
from solvus.process.cautions import add_cautions
from solvus.process.evidence import with_form
from solvus.process.posterior import Measured
from solvus.progress import log
from solvus.tables.columns import find_column, named_column
from solvus.tables.conditions import read_feature
from solvus.tables.headers import header_key
from solvus.tables.measurements import read_measurements
from solvus.tables.options import Columns
from solvus.tables.sheets import filled_in
from solvus.tables.table import Remarks, Table
from solvus.tables.text import read_text
from solvus.tables.unfolding import unfolded

Solute = str | os.PathLike[str] | Molecule

_MOST_REMARKS_SHOWN = 20


def read_solute(solute: Solute) -> Molecule:
    """From a SMILES, InChI, name or CAS number, or the path of a mol file."""
    if isinstance(solute, Molecule):
        return solute
    text = os.fspath(solute)
    if text.lower().endswith((".mol", ".sdf")):
        text = read_text(Path(text)).replace("\r\n", "\n")
        if text.count("\nM  END") != 1:
            raise SolvusError(f"{solute} must hold one structure; for a library, use predict")
    return parse_molecule(text)


def chosen_model(source: ModelSource, surface: str, jobs: int | None = None) -> AnyModel:
    """A model, with its COSMO surfaces taken from where the user says."""
    model = load_model(source)
    if surface == "learned":
        return model
    if not isinstance(model, Model) or model.cosmo is None or model.prior != model.cosmo:
        raise SolvusError("--surface belongs to --model cosmo")
    cosmo = replace(model.cosmo, surface=surface, jobs=jobs)
    return replace(model, prior=cosmo, cosmo=cosmo)


def fusion_values(melting_point: float | str | None, enthalpy: float | None) -> dict[str, float]:
    return {
        MELTING_POINT: math.nan if melting_point is None else parse_melting_point(melting_point),
        FUSION_ENTHALPY: math.nan if enthalpy is None else positive(enthalpy, "enthalpy of fusion"),
    }


def read_measured(
    table: Table,
    columns: Columns,
    model: Model,
    *,
    solute: Molecule | None,
    solvent: str | None,
    temperature: float | str | None,
    may_assume_room: bool,
    form: str | None,
    strict: bool,
) -> Measured:
    """A table of measurements. Rows that cannot be used are reported, or with `strict` refused."""
    sheet, table = table, filled_in(table, columns)
    if waiting := len(sheet) - len(table):
        log.info("%s: %d of %d rows are not measured yet", table.name, waiting, len(sheet))
    if not len(table):
        return Measured()
    table = unfolded(table, columns)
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
    features = model_columns(table, model, read.remarks)
    measurements = [each for each in read.measurements if each.row not in read.remarks.errors]
    if read.remarks.errors and (strict or not measurements):
        raise SolvusError(read.remarks.summary(table))
    cautions = Remarks(len(measurements))
    add_cautions(conditions_of(measurements, {}), cautions)
    read.remarks.absorb(cautions, [each.row for each in measurements])
    report(table, read.remarks)
    measurements = with_form(measurements, form) if form else measurements
    fusion = {MELTING_POINT: read.melting_points, FUSION_ENTHALPY: read.fusion_enthalpies}
    return Measured.of(measurements, table.lines, fusion | features)


def model_columns(table: Table, model: AnyModel, remarks: Remarks) -> dict[str, Floats]:
    """The columns that a model was trained with, from a table that it is to be used on."""
    keys = set(map(header_key, table.frame.columns))
    if missing := [name for name in model.columns if header_key(name) not in keys]:
        raise SolvusError(
            f"the model needs the columns {listed(missing, 5)}, which {table.name} lacks"
        )
    return {name: read_feature(table, named_column(table, name), remarks) for name in model.columns}


def report_use(table: Table, measured: Measured) -> None:
    """After predicting: how many measurements were of use, and any doubts about them."""
    total = sum(map(len, measured.by_identity.values()))
    met = sum(len(measured.by_identity[identity]) for identity in measured.met)
    if met < total:
        log.warning(
            "%s: %d of %d measurements are of other compounds, and are not used",
            table.name,
            total - met,
            total,
        )
    elif total:
        log.info("%s: %d measurement%s read", table.name, total, "s" * (total > 1))
    report(replace(table, lines=measured.lines), measured.remarks)


def remarked_rows(table: Table, remarks: Remarks) -> pl.DataFrame:
    """The `line`, `status` and `note` of each warning and error."""
    rows = pl.DataFrame({"line": list(table.lines), **remarks.columns()})
    return rows.filter(pl.col("status") != "ok")


def report(table: Table, remarks: Remarks) -> None:
    """Tell the user of each row of an input that has something to say, errors first."""
    rows_by_message: dict[str, list[int]] = {}
    for row, reason in sorted(remarks.errors.items()):
        rows_by_message.setdefault(f"not used: {reason}", []).append(row)
    for row in sorted(remarks.notes.keys() - remarks.errors.keys()):
        rows_by_message.setdefault("; ".join(remarks.notes[row]), []).append(row)
    for message, (first, *others) in list(rows_by_message.items())[:_MOST_REMARKS_SHOWN]:
        more = f" and {len(others)} more" if others else ""
        # The extra lets a page put the remark beside its rows.
        extra = {"lines": [table.lines[row] for row in (first, *others)], "remark": message}
        log.warning("%s, %s%s: %s", table.name, table.place(first), more, message, extra=extra)
    if len(rows_by_message) > _MOST_REMARKS_SHOWN:
        log.warning("%s: more rows have remarks; 'solvus check' lists them", table.name)
