"""Whether labels depend on how they were measured, and not only on what was."""

from collections.abc import Mapping

import numpy as np
import polars as pl

from solvus.arrays import Floats, Indices, first_rows, joint_codes
from solvus.tables.plates import Wells

_SHUFFLES = 499
_SIGNIFICANT = 0.01
_RUNS_OF_ROWS = 20


def dependence(values: Floats, groups: Indices) -> tuple[float, float]:
    """The share of the variance that lies between groups, beyond chance, and its p-value.

    Both come from shuffling the values, since classes and capped values are far from normal.
    """
    centred, sizes = values - values.mean(), np.bincount(groups)

    def between(order: Floats) -> float:
        return float((np.bincount(groups, order) ** 2 / sizes).sum() / (centred @ centred))

    random, observed = np.random.default_rng(0), between(centred)
    shuffled = np.array([between(random.permutation(centred)) for _ in range(_SHUFFLES)])
    share = (observed - shuffled.mean()) / (1 - shuffled.mean())
    return max(share, 0.0), (1 + np.count_nonzero(shuffled >= observed - 1e-12)) / (1 + _SHUFFLES)


def batch_effects(wells: Wells, identities: Indices, tested: Mapping[str, Floats]) -> pl.DataFrame:
    """Each of the `tested` columns, NaN where it is not known, against each way of grouping."""
    # Replicates are alike for the compound's sake, so each counts once in a batch.
    once = np.sort(
        first_rows(joint_codes(np.unique(identities, return_inverse=True)[1], wells.codes))
    )
    wells = wells.take(once)
    is_placed = wells.positions.all(axis=1)
    runs = max(min(_RUNS_OF_ROWS, len(once) // 5), 1)
    factors = {
        "batch": wells.codes,
        "row order": np.arange(len(once)) * runs // len(once),
        "well row": np.where(is_placed, wells.positions[:, 0], -1),
        "well column": np.where(is_placed, wells.positions[:, 1], -1),
        "distance to the border": wells.depths(wells.positions.max(axis=0)),
    }
    table = []
    for name, column in tested.items():
        for factor, labels in factors.items():
            is_known = (labels >= 0) & np.isfinite(values := column[once])
            distinct, groups = np.unique(labels[is_known], return_inverse=True)
            if 1 < len(distinct) < len(groups) and np.ptp(values[is_known]):
                share, p_value = dependence(values[is_known], groups)
                table.append((name, factor, len(distinct), share, p_value, p_value <= _SIGNIFICANT))
    names = ["tested", "factor", "groups", "variance_share", "p_value", "depends"]
    return pl.DataFrame(table, names, orient="row")


def batch_notices(effects: pl.DataFrame) -> list[str]:
    found = [row for row in effects.to_dicts() if row["depends"] and row["tested"] == "label"]
    if not found:
        return []
    causes = ", ".join(
        f"{row['factor']} ({row['variance_share']:.1%} of its variance)" for row in found
    )
    return [
        f"Batch effect: the label depends on {causes}. A model can score well by recognising "
        "batches; the batch-grouped scores show what is left for a new batch."
    ]
