"""Solubilities with their intervals, in the user's unit, and all that must be said of them."""

from collections.abc import Callable

import numpy as np
import polars as pl

from solvus.arrays import Floats, group_rows
from solvus.chemistry.units import Unit, no_density
from solvus.models.conditions import Conditions
from solvus.models.model import Model
from solvus.process.belief import Belief
from solvus.process.cautions import add_cautions, add_meanings
from solvus.process.posterior import Measured, believe, with_stated_melting
from solvus.tables.table import Remarks

_SIGNIFICANT_FIGURES = 6


def assess(model: Model, conditions: Conditions, measured: Measured) -> tuple[Belief, Remarks]:
    """The belief about each row, with its warnings and notes."""
    remarks = Remarks(len(conditions))
    conditions = with_stated_melting(conditions, measured)
    belief = believe(model, conditions, measured, remarks)
    for rows, reason in model.domain.warnings(conditions):
        remarks.warn(rows, reason)
    add_cautions(conditions, remarks)
    add_meanings(conditions, remarks)
    return belief, remarks


def in_unit(belief: Belief, conditions: Conditions, unit: Unit) -> Floats:
    """The prediction and the two ends of its interval, (rows, 3)."""
    log_ratios = belief.mean + np.outer([0, -1, 1], belief.half_width)
    predicted, *ends = unit.from_log_ratio(log_ratios, *conditions.amounts())
    return np.column_stack([predicted, np.minimum(*ends), np.maximum(*ends)])


def estimate(
    model: Model, conditions: Conditions, measured: Measured, unit: Unit
) -> tuple[Floats, Remarks]:
    """The values of `in_unit`, with remarks on each row."""
    belief, remarks = assess(model, conditions, measured)
    values = in_unit(belief, conditions, unit)
    unanswered = np.flatnonzero(np.isnan(values[:, 0]))
    for places in group_rows(conditions.solvent[unanswered]):
        rows = unanswered[places]
        solvent = conditions.solvents[conditions.solvent[rows[0]]]
        lacks_density = unit.needs_density and solvent.density_curve is None
        remarks.error(
            rows, no_density(solvent, unit) if lacks_density else "the model gives no value"
        )
    return values, remarks


def result_columns(
    values: Floats, unit: str, remarks: Remarks, place: Callable[[int], str] | None = None
) -> pl.DataFrame:
    """The six columns of every prediction. An error row has no numbers."""
    numbers = pl.DataFrame(
        np.where(remarks.usable[:, None], values, np.nan),
        ["predicted", "lower", "upper"],
        orient="row",
    )
    rounded = pl.all().fill_nan(None).round_sig_figs(_SIGNIFICANT_FIGURES)
    return numbers.select(rounded, unit=pl.lit(unit), **remarks.columns(place))
