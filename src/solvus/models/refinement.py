"""Sharpening a forecast with measurements of one solute. Nothing is retrained."""

import math
from dataclasses import dataclass

import numpy as np

from solvus.arrays import Floats, Indices, group_rows, joint_codes
from solvus.models.forecast import Forecast

# A contradiction is both improbable and large: smooth series make tiny misses improbable.
CONTRADICTION_SIGMAS = 3.5
CONTRADICTION_LOG_UNITS = 0.3
# A miss of a hundredfold is more often a slip of units than chemistry, even where doubt is wide.
# It takes two other series to say so: between two alone, either might be the slip.
_SLIP_LOG_UNITS, _SLIP_SIGMAS = 2.0, 2.5
_SWEEPS = 50
_GAUSS_NEWTON_STEPS = 2
_UNINFORMATIVE = 1e8


@dataclass(frozen=True)
class Evidence:
    """Measurements of one solute.

    Attributes:
        rows: The forecast's row for each.
        bounds: -1 where the truth is below the value, 1 where it is above, else 0.
        variances: Any error beyond the model's own noise.
    """

    rows: Indices
    values: Floats
    series: Indices
    bounds: Indices
    variances: Floats

    @classmethod
    def exact(cls, rows: Indices, values: Floats, series: Indices) -> "Evidence":
        return cls(rows, values, series, np.zeros(len(rows), np.intp), np.zeros(len(rows)))


@dataclass(frozen=True)
class Posterior:
    """A forecast given evidence.

    Attributes:
        contradictions: For each measurement, how far it stands from the rest; zero if it agrees.
    """

    forecast: Forecast
    rows: Indices
    precision: Floats
    weights: Floats
    contradictions: Floats

    def at(self, rows: Indices) -> tuple[Floats, Floats]:
        """The mean and variance of the true value at other rows of the solute."""
        cross = self.forecast.covariance(rows, self.rows)
        explained = ((cross @ self.precision) * cross).sum(axis=1)
        mean = self.forecast.mean[rows] + cross @ self.weights
        return mean, (self.forecast.variance[rows] - explained).clip(0)


def refine(forecast: Forecast, evidence: Evidence) -> Posterior:
    posterior = _conditioned(forecast, evidence)
    for _ in range(_GAUSS_NEWTON_STEPS):
        if relinearised := posterior.forecast.relinearised:
            posterior = _conditioned(relinearised(evidence.rows, posterior.weights), evidence)
    return posterior


def _conditioned(forecast: Forecast, evidence: Evidence) -> Posterior:
    covariance = forecast.measured_covariance(evidence.rows, evidence.series)
    covariance += np.diag(evidence.variances)
    residuals: Floats = evidence.values - forecast.mean[evidence.rows]
    series = joint_codes(forecast.solvent[evidence.rows], evidence.series)
    covariance, contradictions = _discount_contradictions(
        covariance, residuals, evidence.bounds, series
    )
    if evidence.bounds.any():
        residuals, extra_variances = _bounds_as_values(covariance, residuals, evidence.bounds)
        covariance += np.diag(extra_variances)
    precision = np.linalg.inv(covariance)
    return Posterior(forecast, evidence.rows, precision, precision @ residuals, contradictions)


def _discount_contradictions(
    covariance: Floats, residuals: Floats, bounds: Indices, series: Indices
) -> tuple[Floats, Floats]:
    """Free the worst point or series that contradicts the rest, until none does.

    With P the precision and v marking a suspect's rows, the shift that would best reconcile it is
    v·P r / v·P v, with variance 1 / v·P v. A suspect is freed by allowing it a much larger shift.
    """
    shifts = np.zeros(len(residuals))
    is_exact = bounds == 0
    # A bound can contradict only where the exact values point to its other side.
    expected: Floats = np.zeros(len(residuals))
    if not is_exact.all():
        expected, _ = _given(covariance, residuals, is_exact)
    active = np.flatnonzero(is_exact | (bounds * (residuals - expected) > 0))
    # A series that stands alone is the user's only word on the matter, and is believed.
    groups = [rows for rows in group_rows(series[active]) if 1 < len(rows) < len(active)]
    if len(active) < 2:
        return covariance, shifts
    suspects = np.vstack([np.eye(len(active)), *(np.isin(range(len(active)), g) for g in groups)])
    among = np.ix_(active, active)
    precision = np.linalg.inv(covariance[among])
    covariance = covariance.copy()
    slip = _SLIP_LOG_UNITS if len(np.unique(series[active])) > 2 else np.inf
    while np.count_nonzero(shifts) < len(active) - 1:
        pulls = suspects @ precision
        information = (pulls * suspects).sum(axis=1)
        shift = pulls @ residuals[active] / information
        sigmas = np.abs(shift) * np.sqrt(information) * (np.abs(shift) > CONTRADICTION_LOG_UNITS)
        sigmas *= sigmas >= np.where(abs(shift) > slip, _SLIP_SIGMAS, CONTRADICTION_SIGMAS)
        if not sigmas[worst := int(np.argmax(sigmas))]:
            break
        freedom = (2 * shift[worst]) ** 2 + 1
        covariance[among] += freedom * np.outer(suspects[worst], suspects[worst])
        precision -= np.outer(pulls[worst], pulls[worst]) / (1 / freedom + information[worst])
        shifts[active] += shift[worst] * suspects[worst]
    return covariance, shifts


def _given(covariance: Floats, values: Floats, known: np.ndarray) -> tuple[Floats, Floats]:
    """The mean and covariance of all rows of a zero-mean Gaussian, given the known ones."""
    gain = np.linalg.solve(covariance[np.ix_(known, known)], covariance[known]).T
    return gain @ values[known], covariance - gain @ covariance[known]


def _bounds_as_values(
    covariance: Floats, residuals: Floats, bounds: Indices
) -> tuple[Floats, Floats]:
    """For each bound, the noisy value that has the same effect, by expectation propagation."""
    is_bound = bounds != 0
    start_mean, start_covariance = _given(covariance, residuals, ~is_bound)
    sides, limits = bounds[is_bound], (residuals - start_mean)[is_bound]
    spread = start_covariance[np.ix_(is_bound, is_bound)]
    precisions, pulls, mean = np.zeros((3, len(sides)))
    for _ in range(_SWEEPS):
        before = mean
        for index, (side, limit) in enumerate(zip(sides, limits, strict=True)):
            # The belief about this row without its own bound, then with it.
            variance = 1 / (1 / spread[index, index] - precisions[index])
            centre = variance * (mean[index] / spread[index, index] - pulls[index])
            cut_mean, cut_variance = _truncated(centre, variance, limit, side)
            step = 1 / cut_variance - 1 / variance - precisions[index]
            precisions[index] += step
            pulls[index] = cut_mean / cut_variance - centre / variance
            column = spread[index]
            spread = spread - np.outer(column, column) * step / (1 + step * column[index])
            mean = spread @ pulls
        if np.abs(mean - before).max() < 1e-9:
            break
    values, variances = residuals.copy(), np.zeros(len(residuals))
    variances[is_bound] = 1 / precisions.clip(1 / _UNINFORMATIVE)
    values[is_bound] = start_mean[is_bound] + pulls * variances[is_bound]
    return values, variances


def _truncated(mean: float, variance: float, limit: float, side: int) -> tuple[float, float]:
    """The mean and variance of a Gaussian known to lie on one side of a limit."""
    deviation = math.sqrt(variance)
    inside = max(side * (mean - limit) / deviation, -30.0)  # erfc underflows soon after
    hazard = math.sqrt(2 / math.pi) * math.exp(-(inside**2) / 2) / math.erfc(-inside / math.sqrt(2))
    return mean + side * deviation * hazard, variance * (1 - hazard * (hazard + inside))
