"""The joint posterior over some rows: what a yield and the next experiment are computed from."""

from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np

from solvus.arrays import Floats, Indices, group_rows
from solvus.models.blends import between_ends
from solvus.models.calibration import NORMAL_FACTOR
from solvus.models.forecast import Forecast
from solvus.models.refinement import Posterior

UNREFINED = -1


@dataclass(frozen=True)
class Belief:
    """A Gaussian over each row's log10 mole ratio.

    Attributes:
        variance: Of the true value.
        half_width: Of the 90% interval for a new measurement.
        follows: Each row's place among `posteriors`, or UNREFINED. Rows that follow different ones
            are of different solids, as a hydrate is beside the neat solid, and share no error.
    """

    mean: Floats
    variance: Floats
    half_width: Floats
    forecast: Forecast
    posteriors: Sequence[Posterior]
    follows: Indices

    @property
    def deviation(self) -> Floats:
        """Of the Gaussian that has the model's calibrated interval."""
        return self.half_width / NORMAL_FACTOR

    def covariance(self, left: Indices, right: Indices) -> Floats:
        """Between the true values of two sets of rows of one solute."""
        matrix = np.zeros((len(left), len(right)))
        for place in np.intersect1d(self.follows[left], self.follows[right]).tolist():
            ours, theirs = self.follows[left] == place, self.follows[right] == place
            forecast, pulls, cross = self._terms(place, left[ours], right[theirs])
            before = forecast.covariance(left[ours], right[theirs])
            matrix[np.ix_(ours, theirs)] = before - pulls @ cross.T
        return matrix

    def measured_covariance(self, rows: Indices) -> Floats:
        """Between new measurements of some rows. Those in one solvent are one series."""
        return self.covariance(rows, rows) + self._noise(rows)

    def correlation(self, pairs: Indices) -> Floats:
        """Between new measurements of the two rows of each pair, (pairs, 2), in linear time."""
        noise, follows = self._noise(pairs), self.follows[pairs]
        shared = noise[:, 0, 1].copy()
        together = np.flatnonzero(follows[:, 0] == follows[:, 1])
        for group in group_rows(follows[together, 0]):
            some = together[group]
            forecast, pulls, cross = self._terms(follows[some[0], 0], *pairs[some].T)
            before = between_ends(pairs[some], forecast.covariance)
            shared[some] += before - (pulls * cross).sum(axis=1)
        variances = self.variance[pairs] + noise.diagonal(axis1=1, axis2=2)
        correlation = shared / np.sqrt(variances.prod(axis=1)).clip(1e-12)
        return np.where(pairs[:, 0] == pairs[:, 1], 1.0, correlation.clip(-1, 1))

    def _noise(self, rows: Indices) -> Floats:
        solvent = self.forecast.solvent[rows]
        same_series = solvent[..., :, None] == solvent[..., None, :]
        return self.forecast.noise.covariance(same_series, self.forecast.warmth[rows])

    def _terms(self, place: int, left: Indices, right: Indices) -> tuple[Forecast, Floats, Floats]:
        """The forecast, K(left, measured) P and K(right, measured); P is the precision."""
        if place == UNREFINED:
            return self.forecast, np.zeros((len(left), 0)), np.zeros((len(right), 0))
        posterior = self.posteriors[place]
        ours, theirs = (
            posterior.forecast.covariance(rows, posterior.rows) for rows in (left, right)
        )
        return posterior.forecast, ours @ posterior.precision, theirs
