"""An assay model's answers: for its own endpoint, in the user's unit, and for nothing else."""

import numpy as np
import polars as pl

from solvus.arrays import Floats, group_rows, joint_codes
from solvus.chemistry.solvents import Solvent, match_solvent
from solvus.chemistry.temperatures import celsius, parse_temperature
from solvus.chemistry.units import Unit, parse_unit
from solvus.errors import SolvusError, quoted
from solvus.models.assay.calibration import ClassCuts
from solvus.models.assay.endpoint import SAME_TEMPERATURE_K, Endpoint
from solvus.models.assay.model import AssayModel
from solvus.models.conditions import Conditions
from solvus.tables.plates import Wells
from solvus.tables.table import Remarks


def assay_unit(endpoint: Endpoint, asked: str | None) -> Unit | None:
    """The unit asked for, or else the assay's own. None for classes and for bare values."""
    if asked and not endpoint.unit:
        reason = "predicts classes" if endpoint.classes else "was trained on values with no unit"
        raise SolvusError(f"this model {reason}, so it takes no --unit")
    return parse_unit(asked or endpoint.unit) if endpoint.unit else None


def mismatch(model: AssayModel, solvent: Solvent, kelvin: float) -> str:
    """Why the model cannot answer for these conditions, or nothing."""
    endpoint, advice = model.endpoint, "; for other conditions, use the default model"
    own = match_solvent(endpoint.solvent).solvent
    if solvent != own:
        return (
            f"this model predicts {quoted(endpoint.name)} in {own.name}, not in "
            f"{solvent.name}{advice}"
        )
    if endpoint.is_isothermal and abs(kelvin - endpoint.kelvin) > SAME_TEMPERATURE_K:
        return (
            f"this model predicts {quoted(endpoint.name)} near {celsius(endpoint.kelvin):g} "
            f"°C{advice}"
        )
    return ""


def asked_of_assay(
    model: AssayModel, solvent: str | None, temperature: float | str | None
) -> tuple[Solvent, float]:
    """The conditions that the user names, which must be the assay's own."""
    asked = match_solvent(solvent or model.endpoint.solvent).solvent
    kelvin = model.endpoint.kelvin if temperature is None else parse_temperature(temperature)
    if reason := mismatch(model, asked, kelvin):
        raise SolvusError(reason)
    return asked, kelvin


def estimate_assay(
    model: AssayModel, conditions: Conditions, wells: Wells | None, unit: Unit | None
) -> tuple[Floats, Remarks]:
    """The prediction, the ends of its interval and the members' spread; (rows, 4)."""
    endpoint, remarks = model.endpoint, Remarks(len(conditions))
    verdict = model.verdict(conditions, wells)
    values = np.array([verdict.predicted, verdict.lower, verdict.upper])
    for rows, reason in model.domain.warnings(conditions):
        remarks.warn(rows, reason)
    temperatures = np.unique(conditions.kelvin, return_inverse=True)[1]
    for rows in group_rows(joint_codes(conditions.solvent, temperatures)):
        solvent = conditions.solvents[conditions.solvent[rows[0]]]
        if reason := mismatch(model, solvent, conditions.kelvin[rows[0]]):
            remarks.error(rows, reason)
    for limit, word in ((endpoint.lower_limit, "less"), (endpoint.upper_limit, "more")):
        at_limit = np.flatnonzero(verdict.predicted == limit)
        remarks.note(at_limit, f"this is the assay's limit: it may be {word}")
    if model.plates and wells:
        unseen = np.flatnonzero(~np.isin(wells.batches, model.plates.names))
        remarks.warn(unseen, "the model has not seen this plate")
    if unit and endpoint.log_unit:
        values = _converted(values, endpoint.log_unit, unit, conditions)
    remarks.error(
        np.flatnonzero(np.isnan(values[0])),
        f"the value cannot be put in {unit.name}" if unit else "the model gives no value",
    )
    return np.column_stack(
        [values[0], np.minimum(*values[1:]), np.maximum(*values[1:]), verdict.spread]
    ), remarks


def _converted(values: Floats, source: Unit, target: Unit, conditions: Conditions) -> Floats:
    amounts = conditions.amounts()
    if (source.basis, source.per_solution, source.is_reciprocal) != (
        target.basis,
        target.per_solution,
        target.is_reciprocal,
    ) or source.is_reciprocal:
        ratios = source.to_log_ratio(values, *amounts)
        # An end of the interval may lie beyond the pure solute.
        ratios[1:] = np.nan_to_num(ratios[1:], nan=np.inf)
        return target.from_log_ratio(ratios, *amounts)
    # On one basis a unit is a multiple of the other, whatever the value.
    ours, theirs = (
        each.scale * np.asarray(getattr(amounts[0], each.amount)) for each in (source, target)
    )
    logarithms = values + np.log10(theirs / ours)
    return logarithms if target.is_log else 10**logarithms


def consensus_columns(
    model: AssayModel, values: Floats, remarks: Remarks, by_rank: bool
) -> list[pl.Series]:
    """`predicted_class` for classes, and `spread` if there are several members."""
    columns = []
    if isinstance(model.calibration, ClassCuts):
        columns.append(class_column(model, np.where(remarks.usable, values[:, 0], np.nan), by_rank))
    if len(model.members) > 1:
        spread = pl.Series("spread", np.where(remarks.usable, values[:, 3], np.nan))
        columns.append(spread.fill_nan(None).round_sig_figs(4))
    return columns


def class_column(model: AssayModel, scores: Floats, by_rank: bool) -> pl.Series:
    """The class of each score that is not NaN."""
    assert isinstance(model.calibration, ClassCuts)
    called = pl.Series("predicted_class", [None] * len(scores), pl.String)
    if len(usable := np.flatnonzero(~np.isnan(scores))):
        places = model.calibration.classes(scores[usable], by_rank)
        called = called.scatter(usable, pl.Series(model.endpoint.classes)[places])
    numbers = pl.Series(model.endpoint.classes).cast(pl.Int64, strict=False)
    return called if numbers.null_count() else called.cast(pl.Int64)
