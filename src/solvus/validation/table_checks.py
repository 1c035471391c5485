"""Faults in a table that would spoil a model, or flatter it."""

from collections.abc import Iterator, Mapping

import numpy as np

from solvus.arrays import Floats, group_rows
from solvus.chemistry.temperatures import celsius
from solvus.chemistry.units import parse_unit
from solvus.models.conditions import MELTING_POINT, Dataset
from solvus.models.refinement import CONTRADICTION_LOG_UNITS

_MELTING_POINTS_AGREE_K = 5.0
_DISGUISES = ("x", "wt%", "g/100g", "mg/mL", "mg/mL solvent", "mol/L", "mol/kg")
_SAME_ORDER = 0.995
_LIKE_A_PREDICTION = 0.5
_EXACT = 1e-4
_LEAST_ROWS = 12


def disagreeing_duplicates(data: Dataset) -> Iterator[tuple[int, str]]:
    """Rows of one solid, solvent and temperature that differ by more than a factor of two."""
    degrees = np.round(celsius(data.conditions.kelvin)).astype(np.intp)
    for rows in group_rows(data.conditions.pair * 1000 + degrees):
        if (spread := np.ptp(data.values[rows])) > CONTRADICTION_LOG_UNITS:
            for row in rows:
                yield row, f"duplicates of this row differ by a factor of {10**spread:.3g}"


def disagreeing_melting_points(data: Dataset) -> Iterator[tuple[int, str]]:
    melting_points = data.conditions.column(MELTING_POINT)
    for rows in group_rows(data.conditions.solute):
        given = rows[np.isfinite(melting_points[rows])]
        values = celsius(melting_points[given])
        if len(given) and np.ptp(values) > _MELTING_POINTS_AGREE_K:
            span = f"{values.min():g} to {values.max():g} °C"
            yield given[0], f"this solute has melting points from {span}: two forms, or a slip"


def disguised_target(
    data: Dataset, features: Mapping[str, Floats], others: Mapping[str, Floats]
) -> str:
    """Why a feature is the target in disguise, or nothing.

    A disguise has the target's order in some unit, or gives the target exactly once another column
    of the table is added or subtracted, as a model's error does with its prediction.
    """
    if len(data) < _LEAST_ROWS or not features:
        return ""
    amounts = data.conditions.amounts()
    linear = [parse_unit(name).from_log_ratio(data.values, *amounts) for name in _DISGUISES]
    targets = _standardised(np.column_stack([*linear, *np.log10(linear)]))
    names, columns = list(features), _standardised(np.column_stack(list(features.values())))
    order = np.abs(_standardised(_ranks(columns)).T @ _standardised(_ranks(targets))).max(axis=1)
    if order.max() > _SAME_ORDER:
        return (
            f"{names[order.argmax()]!r} has the order of the target (rank correlation "
            f"{order.max():.3f})"
        )

    every = {**others, **features}
    partners = _standardised(np.column_stack(list(every.values())))
    with_target, overlap = columns.T @ targets, columns.T @ partners
    for name, partner, shared in zip(every, (partners.T @ targets), overlap.T, strict=True):
        if (left := 1 - partner**2).min() < 100 * _EXACT:
            continue  # the partner is the target by itself
        gain = (with_target - np.outer(shared, partner)) ** 2 / (1 - shared**2).clip(1e-9)[:, None]
        # A fair prediction also adds up with its own error, but it follows the target.
        is_innocent = (name not in features) & (order > _LIKE_A_PREDICTION)
        if (unexplained := (left - gain).min(axis=1) + is_innocent).min() < _EXACT:
            return f"{names[unexplained.argmin()]!r} and the column {name!r} add up to the target"
    return ""


def _ranks(columns: Floats) -> Floats:
    from scipy.stats import rankdata

    return rankdata(columns, axis=0)


def _standardised(columns: Floats) -> Floats:
    """Centred and of unit length, so that products are correlations; zero if constant or gappy."""
    centred = np.nan_to_num(columns - columns.mean(axis=0))
    return centred / np.linalg.norm(centred, axis=0).clip(1e-300) * (np.ptp(centred, axis=0) > 0)
