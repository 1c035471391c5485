"""A user's table of measurements, read and checked for training or validation."""

from collections import Counter
from collections.abc import Sequence
from dataclasses import dataclass, replace
from fnmatch import fnmatchcase

import numpy as np
import polars as pl

from solvus.api.inputs import remarked_rows, report
from solvus.arrays import Floats, Indices, factorise
from solvus.chemistry.molecules import Molecule
from solvus.chemistry.temperatures import celsius
from solvus.chemistry.units import Unit
from solvus.errors import SolvusError, quoted
from solvus.models.conditions import FUSION_ENTHALPY, MELTING_POINT, Dataset, dataset_of
from solvus.models.inputs import Inputs
from solvus.models.mechanistic import Cosmo
from solvus.models.recipes import Recipe
from solvus.process.cautions import add_mechanism_failures, add_table_cautions
from solvus.progress import log
from solvus.tables.columns import find_column, named_column, share_columns
from solvus.tables.conditions import read_feature
from solvus.tables.forms import select_form
from solvus.tables.headers import ROLES
from solvus.tables.measurements import MeasuredTable, Measurement, NoSolventError, read_measurements
from solvus.tables.names import names_of
from solvus.tables.options import Columns
from solvus.tables.reading import Source, read_table
from solvus.tables.table import Remarks, Table
from solvus.tables.unfolding import unfolded
from solvus.validation.study import Study
from solvus.validation.table_checks import disguised_target


@dataclass(frozen=True, kw_only=True)
class StudyOptions:
    columns: Columns
    solvent: str | None = None
    temperature: float | str | None = None
    form: str | None = None
    baseline: str | None = None
    strict: bool = False


@dataclass(frozen=True)
class StudyTable:
    """The usable rows of a table, their `places` in it, each recipe's inputs, and any remarks."""

    table: Table
    study: Study
    places: Indices
    inputs: list[Inputs]
    remarks: pl.DataFrame


def read_study(source: Source, recipes: Sequence[Recipe], options: StudyOptions) -> StudyTable:
    table = unfolded(read_table(source, options.columns), options.columns)
    chosen = [_chosen_columns(table, recipe, options.columns) for recipe in recipes]
    baseline = named_column(table, options.baseline) if options.baseline else None
    try:
        read = read_measurements(
            table, options.columns, solvent=options.solvent, temperature=options.temperature
        )
    except NoSolventError:
        raise SolvusError(
            f"{table.name} has no solvent column; for one assay use --recipe consensus-quick, or "
            "else name the column with --solvent-column, or the solvent with --solvent"
        ) from None
    needed = dict.fromkeys(name for groups in chosen for group in groups for name in group)
    features = {name: read_feature(table, name, read.remarks) for name in needed}
    rows = _learnable(read, options)
    if read.remarks.errors and (options.strict or not rows):
        raise SolvusError(read.remarks.summary(table))

    fusion = {MELTING_POINT: read.melting_points, FUSION_ENTHALPY: read.fusion_enthalpies}
    data = dataset_of(rows, features | fusion)
    places = [each.row for each in rows]
    _refuse_disguises(table, data, list(features), places)
    cautions = Remarks(len(rows))
    add_table_cautions(data, cautions)
    if any(recipe.mechanistic for recipe in recipes):
        data = replace(data, conditions=Cosmo().solved(data.conditions))
        add_mechanism_failures(data.conditions, cautions)
    read.remarks.absorb(cautions, places)
    report(table, read.remarks)
    log.info(
        "%s: %d of %d rows, %d solutes, %d solvents",
        table.name,
        len(rows),
        len(table),
        len(data.conditions.solutes),
        len(data.conditions.solvents),
    )

    unit = _main_unit(rows)
    study = Study(
        table.name, data, unit, _labels(table, rows), _baseline(table, baseline, rows, data)
    )
    counts_grams = [unit.amount == "grams", unit.basis != "moles"]
    inputs = [
        Inputs(
            list(recipe.families),
            *groups,
            Cosmo() if recipe.mechanistic else None,
            counts_grams,
            not recipe.is_gaussian,
        )
        for recipe, groups in zip(recipes, chosen, strict=True)
    ]
    return StudyTable(table, study, np.array(places), inputs, remarked_rows(table, read.remarks))


def _chosen_columns(
    table: Table, recipe: Recipe, columns: Columns
) -> tuple[list[str], list[str], list[str]]:
    """The solute's, the solvent's and the row's own columns that a recipe asks for."""
    roles = {find_column(table, role, columns) for role in ROLES}
    roles.update(share_columns(table, columns))
    has_patterns = recipe.solute_columns or recipe.solvent_columns
    numeric = [
        name
        for name in (_numeric_columns(table) if has_patterns else ())
        if name not in roles and not name.lower().endswith("_id")
    ]

    def matching(patterns: Sequence[str]) -> list[str]:
        found: dict[str, None] = {}
        for pattern in patterns:
            if not (
                names := [name for name in numeric if fnmatchcase(name.lower(), pattern.lower())]
            ):
                raise SolvusError(
                    f"{table.name} has no column of numbers that matches {quoted(pattern)}"
                )
            found |= dict.fromkeys(names)
        return list(found)

    features = [named_column(table, name) for name in recipe.features]
    return matching(recipe.solute_columns), matching(recipe.solvent_columns), features


def _numeric_columns(table: Table) -> dict[str, Floats]:
    """The columns that hold mostly numbers."""
    columns = {name: table.numbers(name) for name in table.frame.columns}
    return {name: values for name, values in columns.items() if np.isfinite(values).mean() > 0.5}


def _learnable(read: MeasuredTable, options: StudyOptions) -> list[Measurement]:
    solutes: list[Molecule | None] = [None] * len(read.table)
    for each in read.measurements:
        solutes[each.row] = each.solute
        if each.bound or each.buffer or (each.is_solvate and not each.solute.partners):
            solutes[each.row] = None
            read.remarks.warn(
                each.row,
                "not used: only exact values of the neat solid, outside buffers, train a model",
            )
    chosen = set(select_form(read.table, options.columns, solutes, options.form, read.remarks))
    rows = [each for each in read.measurements if each.row in chosen]
    if not rows and not read.remarks.errors:
        raise SolvusError(f"{read.table.name} has no exact value of a neat solid outside a buffer")
    return rows


def _refuse_disguises(table: Table, data: Dataset, names: list[str], places: list[int]) -> None:
    if not names:
        return
    others = {name: values[places] for name, values in _numeric_columns(table).items()}
    if reason := disguised_target(
        data, {name: data.conditions.columns[name] for name in names}, others
    ):
        raise SolvusError(
            f"{table.name}: a feature is the target in disguise: {reason}; leave it out"
        )


def _main_unit(rows: Sequence[Measurement]) -> Unit:
    """The commonest unit in which every row can be put."""
    lacks_density = any(each.solvent.density_curve is None for each in rows)
    units = Counter(each.unit for each in rows if not (lacks_density and each.unit.needs_density))
    return units.most_common(1)[0][0]


def _baseline(
    table: Table, column: str | None, rows: Sequence[Measurement], data: Dataset
) -> Floats:
    """Each row's baseline, which is in that row's own unit."""
    log_ratios = np.full(len(rows), np.nan)
    if column:
        values = table.numbers(column)[[each.row for each in rows]]
        units, codes = factorise(each.unit for each in rows)
        for code, unit in enumerate(units):
            converted = unit.to_log_ratio(values, *data.conditions.amounts())
            log_ratios[codes == code] = converted[codes == code]
        if (missing := int((~np.isfinite(log_ratios)).sum())) == len(rows):
            raise SolvusError(
                f"{table.name}: {column!r} holds no predictions in the unit of the target"
            )
        if missing:
            log.warning(
                "%s: %d rows have no usable baseline, and do not count for FI", table.name, missing
            )
    return np.where(np.isfinite(log_ratios), log_ratios, np.nan)


def _labels(table: Table, rows: Sequence[Measurement]) -> pl.DataFrame:
    names = names_of(table)
    first_names: dict[object, str] = {}
    return pl.DataFrame(
        {
            "line": [table.lines[each.row] for each in rows],
            "solute": [
                first_names.setdefault(each.solute, names[each.row] or each.solute.solid_smiles)
                for each in rows
            ],
            "smiles": [each.solute.solid_smiles for each in rows],
            "identity": [each.solute.identity for each in rows],
            "solvent": [each.solvent.name for each in rows],
            "temperature_C": [round(celsius(each.kelvin), 6) for each in rows],
        }
    )
