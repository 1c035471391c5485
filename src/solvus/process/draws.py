"""Draws from Gaussians that are the same every time, so that one question has one answer."""

from functools import cache
from statistics import NormalDist

import numpy as np

from solvus.arrays import Floats

# A Korobov lattice. It is symmetric about its middle point, where every normal is zero.
_POINTS, _MULTIPLIER, _DIMENSIONS = 1021, 150, 4
MIDDLE = _POINTS // 2
_ENDS = [round(share * _POINTS - 0.5) for share in (0.05, 0.95)]


@cache
def standard_normals() -> Floats:
    """Four independent ones, (4, points)."""
    quantiles = np.array([NormalDist().inv_cdf((k + 0.5) / _POINTS) for k in range(_POINTS)])
    steps = np.outer(_MULTIPLIER ** np.arange(_DIMENSIONS), np.arange(_POINTS) - MIDDLE)
    return quantiles[(steps + MIDDLE) % _POINTS]


def with_interval(draws: Floats) -> Floats:
    """(rows, points) to (rows, 3): the value at the median inputs, and the 90% interval."""
    middle, (low, high) = draws[:, MIDDLE], np.sort(draws, axis=1)[:, _ENDS].T
    return np.column_stack([middle, np.minimum(low, middle), np.maximum(high, middle)])


def kept_positive(normal: Floats, medians: Floats, deviations: Floats) -> Floats:
    """A standard normal, bent so that median + deviation · it is log-normal; (rows, points).

    The median m and the deviation d are kept: with w = exp(s²), w (w - 1) = (d/m)². A row whose
    median is not positive stays normal.
    """
    is_positive = (medians > 1e-6)[:, None]
    relative = deviations[:, None] / np.where(is_positive, medians[:, None], 1.0)
    spread = np.sqrt(np.log1p(2 * relative**2 / (1 + np.sqrt(1 + 4 * relative**2))))
    return np.where(is_positive, np.expm1(spread * normal) / relative, normal)
