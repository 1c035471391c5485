"""Linear regression, with the ridge that generalised cross-validation prefers."""

from collections.abc import Iterable
from dataclasses import dataclass
from typing import Any

import numpy as np

from solvus.arrays import Floats, batches
from solvus.learners.lessons import Lesson

_RIDGES = np.logspace(-6, 2, 33)  # as multiples of the Gram matrix's mean diagonal


@dataclass(frozen=True)
class Linear:
    coefficients: Floats
    intercept: float

    def predict(self, table: Floats) -> Floats:
        return table.astype(float) @ self.coefficients + self.intercept


def fit(table: Floats, lesson: Lesson) -> Linear:
    return ridge((table[rows] for rows in batches(len(table))), lesson.values, lesson.weights)


def ridge(blocks: Iterable[Floats], values: Floats, weights: Floats) -> Linear:
    """Minimises sum w (y - x b - c)² + λ |b|². The table comes in blocks of consecutive rows."""
    mean = np.average(values, weights=weights)
    gram: Any = 0.0
    moments: Any = 0.0
    totals: Any = 0.0
    start = 0
    for block in blocks:
        rows, start = slice(start, start + len(block)), start + len(block)
        weighted = block * np.sqrt(weights[rows, None]).astype(block.dtype)
        gram = gram + (weighted.T @ weighted).astype(float)
        moments = moments + (weights[rows] * (values[rows] - mean)) @ block
        totals = totals + weights[rows] @ block
    centre = totals / weights.sum()
    spectrum, axes = np.linalg.eigh(gram - weights.sum() * np.outer(centre, centre))
    spectrum, along = spectrum.clip(0), axes.T @ moments

    inverses = 1 / (spectrum + _RIDGES[:, None] * max(spectrum.mean(), 1e-9))
    explained = (2 * inverses - spectrum * inverses**2) @ along**2
    unexplained = (weights @ (values - mean) ** 2 - explained).clip(0)
    # Counting each parameter 1.4 times guards against the criterion's taste for interpolation.
    freedom = len(values) - 1 - 1.4 * inverses @ spectrum
    best = np.argmin(np.where(freedom > 0, unexplained / freedom.clip(1e-9) ** 2, np.inf)[::-1])
    coefficients = axes @ (inverses[::-1][best] * along)
    return Linear(coefficients, float(mean - centre @ coefficients))
