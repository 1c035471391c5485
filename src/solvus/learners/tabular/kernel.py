"""The mean of a Gaussian process with a Matérn kernel: exact, or on landmarks for a large table."""

from dataclasses import dataclass

import numpy as np

from solvus.arrays import Floats, batches
from solvus.learners.gaussian import matern
from solvus.learners.lessons import Lesson
from solvus.learners.tabular.ridge import ridge

MOST_EXACT_ROWS = 10_000
_TRIAL_ROWS = 1200
_NOISES = np.logspace(-2.5, 1.5, 17)
_REACH = 2.0  # in root-mean-square distances of a row from the centre


@dataclass(frozen=True)
class KernelSum:
    """intercept + sum_i coefficient_i k(x, point_i). Points are half precision, to save space."""

    points: Floats
    reach: float
    coefficients: Floats
    intercept: float

    def predict(self, table: Floats) -> Floats:
        points = self.points.astype(float) / self.reach
        sums = [
            matern(table[rows].astype(float) / self.reach, points) @ self.coefficients
            for rows in batches(len(table), 512)
        ]
        return np.concatenate(sums) + self.intercept


def reach_of(table: Floats) -> float:
    return _REACH * max(float(np.sqrt(table.var(axis=0, dtype=float).sum())), 1e-6)


def similarity(left: Floats, right: Floats, reach: float) -> Floats:
    """The kernel in single precision, with no temporary as large as the result."""
    kernel, others = np.empty((len(left), len(right)), np.float32), right.astype(np.float32) / reach
    for rows in batches(len(left), 256):
        kernel[rows] = matern(left[rows].astype(np.float32) / reach, others)
    return kernel


def landmarks(table: Floats, seed: int, count: int = 2500) -> tuple[Floats, float, Floats]:
    """Nyström's approximation: points, reach, and the map M for which k(x, points) M is linear."""
    from scipy.linalg import cholesky, solve_triangular

    chosen = np.random.default_rng(seed).permutation(len(table))[:count]
    points, reach = table[chosen].astype(np.float16), reach_of(table)
    identity = np.eye(len(points))
    factor = cholesky(similarity(points, points, reach) + 1e-3 * identity)
    return points, reach, solve_triangular(factor, identity).astype(np.float32)


def fit(table: Floats, lesson: Lesson) -> KernelSum:
    return (_exact if len(table) <= MOST_EXACT_ROWS else _on_landmarks)(table, lesson)


def _exact(table: Floats, lesson: Lesson) -> KernelSum:
    from scipy.linalg import cho_factor, cho_solve

    points, reach = table.astype(np.float16), reach_of(table)
    kernel = similarity(points, points, reach)
    kernel[np.diag_indices_from(kernel)] += _likeliest_noise(kernel, lesson) / lesson.weights
    factor = cho_factor(kernel.T, overwrite_a=True, check_finite=False)
    solved = cho_solve(factor, lesson.values.astype(np.float32), check_finite=False)
    return KernelSum(points, reach, solved.astype(float), 0.0)


def _likeliest_noise(kernel: Floats, lesson: Lesson) -> float:
    """The ratio of noise to signal under which a sample of the rows is most probable."""
    rows = np.random.default_rng(lesson.seed).permutation(len(kernel))[:_TRIAL_ROWS]
    roots = np.sqrt(lesson.weights[rows])
    weighted = kernel[np.ix_(rows, rows)] * np.outer(roots, roots).astype(np.float32)
    spectrum, axes = np.linalg.eigh(weighted)
    variances = spectrum.clip(0) + _NOISES[:, None]
    signal = np.mean((axes.T @ (roots * lesson.values[rows])) ** 2 / variances, axis=1)
    return float(_NOISES[np.argmin(np.log(signal + 1e-12) + np.log(variances).mean(axis=1))])


def _on_landmarks(table: Floats, lesson: Lesson) -> KernelSum:
    points, reach, whiten = landmarks(table, lesson.seed)
    blocks = (similarity(table[rows], points, reach) @ whiten for rows in batches(len(table)))
    line = ridge(blocks, lesson.values, lesson.weights)
    return KernelSum(points, reach, whiten @ line.coefficients, line.intercept)
