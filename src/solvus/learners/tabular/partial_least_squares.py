"""Partial least squares, with as many components as the watched rows reward."""

import warnings

import numpy as np
from sklearn.cross_decomposition import PLSRegression

from solvus.arrays import Floats
from solvus.learners.lessons import Lesson
from solvus.learners.tabular.ridge import Linear

_MOST_COMPONENTS = 12


def fit(table: Floats, lesson: Lesson) -> Linear:
    fitted, watched = lesson.parts
    known, count = table[fitted], min(_MOST_COMPONENTS, len(fitted) - 1, table.shape[1])
    with warnings.catch_warnings():
        warnings.filterwarnings("ignore", "y residual is constant")
        model = PLSRegression(count, scale=False).fit(known, lesson.values[fitted])
    # Components are nested: one fit holds the coefficients for every smaller number of them.
    coefficients = np.cumsum(model.x_rotations_ * model.y_loadings_, axis=1)
    intercepts = lesson.values[fitted].mean() - known.mean(axis=0, dtype=float) @ coefficients
    best = lesson.best_of(table[watched] @ coefficients + intercepts)
    return Linear(coefficients[:, best].copy(), float(intercepts[best]))
