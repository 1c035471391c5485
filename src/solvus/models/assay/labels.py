"""From measured rows to the labels that a member learns: one for each molecule, with a weight."""

from collections.abc import Callable
from dataclasses import dataclass

import numpy as np

from solvus.arrays import Floats, Indices, first_rows
from solvus.learners.scaling import Scaler
from solvus.learners.tabular.ridge import ridge
from solvus.models.assay.censoring import beyond_bounds
from solvus.models.assay.data import Rows

PILOT_FAMILY = "properties"
# Shares of the values' variance: what a good model leaves unexplained, and one reading's noise.
_MODEL_ERROR, _NOISE = 0.15, 0.05


@dataclass(frozen=True)
class Labels:
    """`rows` are the first of each set of replicates."""

    rows: Indices
    values: Floats
    weights: Floats


def labels_of(rows: Rows, columns: Floats, pilot_table: Callable[[], Floats]) -> Labels:
    """Replicates, which share a molecule and all `columns`, are averaged by their precision.

    A label's weight is one over the variance of its error. The model's own error is part of that,
    so a hundred replicates do not count as a hundred molecules.
    """
    values = _unbounded(rows, columns, pilot_table()) if rows.bounds.any() else rows.values
    _, replicate = np.unique(np.column_stack([rows.molecule, columns]), axis=0, return_inverse=True)
    variance = max(values.var(), 1e-12)
    precisions = 1 / (_NOISE * variance + rows.uncertainties**2)
    precision = np.bincount(replicate, precisions)
    weights = 1 / (_MODEL_ERROR * variance + 1 / precision)
    means = np.bincount(replicate, precisions * values) / precision
    return Labels(first_rows(replicate), means, weights / weights.mean())


def _unbounded(rows: Rows, columns: Floats, by_molecule: Floats) -> Floats:
    table = np.hstack([by_molecule[rows.molecule], columns])
    table, weights = Scaler.fit(table)(table), np.ones(len(rows))
    return beyond_bounds(
        rows.values, rows.bounds, lambda y: ridge([table], y, weights).predict(table)
    )
