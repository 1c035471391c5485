"""Errors, and their uncertainty from resampling whole solutes."""

from collections.abc import Callable
from typing import NamedTuple

import numpy as np
from numpy.typing import ArrayLike

from solvus.arrays import Floats

_RESAMPLES = 2000
_MOST_BLOCKS = 2000


class Estimate(NamedTuple):
    """A statistic with its 95% interval."""

    value: float
    lower: float
    upper: float

    def __format__(self, spec: str) -> str:
        return f"{self.value:{spec}} ({self.lower:{spec}} to {self.upper:{spec}})"


def rmse(errors: ArrayLike) -> float:
    return float(np.sqrt(np.mean(np.square(np.asarray(errors)))))


def resampled(
    statistic: Callable[..., Floats], solutes: ArrayLike, *columns: ArrayLike
) -> Estimate:
    """`statistic` of the columns' means, with an interval from resampling solutes.

    The rows of a solute share most of their error, so resampling rows would understate the noise.
    """
    _, solute = np.unique(solutes, return_inverse=True)
    solute %= _MOST_BLOCKS  # lots of unrelated solutes serve as well as single ones
    sizes = np.bincount(solute)
    shares = np.full(len(sizes), 1 / len(sizes))
    draws = np.random.default_rng(0).multinomial(len(sizes), shares, _RESAMPLES)
    counts = np.vstack([np.ones(len(sizes)), draws])
    totals = [counts @ np.bincount(solute, np.asarray(column, float)) for column in columns]
    with np.errstate(divide="ignore", invalid="ignore"):
        values = statistic(*(total / (counts @ sizes) for total in totals))
    finite = values[1:][np.isfinite(values[1:])]
    lower, upper = np.quantile(finite, [0.025, 0.975]) if len(finite) else (np.nan, np.nan)
    return Estimate(float(values[0]), float(lower), float(upper))


def rmse_estimate(errors: ArrayLike, solutes: ArrayLike) -> Estimate:
    return resampled(np.sqrt, solutes, np.square(errors))


def _kappa(disagreement: Floats, one: Floats, other: Floats, squares: Floats) -> Floats:
    return 1 - disagreement / (squares - 2 * one * other)


def _kappa_terms(predicted: ArrayLike, measured: ArrayLike) -> list[Floats]:
    one, other = np.asarray(predicted, float), np.asarray(measured, float)
    return [(one - other) ** 2, one, other, one**2 + other**2]


def qwk(predicted: ArrayLike, measured: ArrayLike) -> float:
    """Cohen's quadratic weighted kappa of class numbers: 1 - E(a - b)² over that of chance."""
    with np.errstate(invalid="ignore"):
        return float(_kappa(*np.mean(_kappa_terms(predicted, measured), axis=1)))


def qwk_estimate(predicted: ArrayLike, measured: ArrayLike, solutes: ArrayLike) -> Estimate:
    return resampled(_kappa, solutes, *_kappa_terms(predicted, measured))


def rmse_difference(errors: ArrayLike, reference: ArrayLike, solutes: ArrayLike) -> Estimate:
    """RMSE of `errors` less that of `reference`, paired: an interval across zero is a tie."""
    return resampled(
        lambda ours, theirs: np.sqrt(ours) - np.sqrt(theirs),
        solutes,
        np.square(errors),
        np.square(reference),
    )
