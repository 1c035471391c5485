"""What a model believes about some rows before it is given any measurement."""

from collections.abc import Callable
from dataclasses import dataclass

import numpy as np

from solvus.arrays import Floats, Indices


@dataclass(frozen=True)
class Noise:
    """Variances of a measurement's error: its own, and that shared by its series in one solvent."""

    point: float
    series: float = 0.0
    series_slope: float = 0.0

    def covariance(self, same_series: Floats, warmth: Floats) -> Floats:
        """Between measurements; `same_series` is (..., n, n) and `warmth` is (..., n)."""
        slopes = warmth[..., :, None] * warmth[..., None, :]
        shared = same_series * (self.series + self.series_slope * slopes)
        return shared + self.point * np.eye(warmth.shape[-1])

    def variance(self, warmth: Floats) -> Floats:
        return self.point + self.series + self.series_slope * warmth**2


@dataclass(frozen=True)
class Forecast:
    """A Gaussian belief about the true log10 mole ratio of each row.

    Attributes:
        covariance: The matrix between two sets of rows, all of one solute.
        solvent: A number for each row's solvent.
        relinearised: If the belief is a tangent to something that is not linear, as for mixtures:
            the tangent at the posterior that has these measured rows and these weights.
    """

    mean: Floats
    variance: Floats
    covariance: Callable[[Indices, Indices], Floats]
    noise: Noise
    solvent: Indices
    warmth: Floats
    relinearised: Callable[[Indices, Floats], "Forecast"] | None = None

    def measured_covariance(self, rows: Indices, series: Indices) -> Floats:
        """The covariance of measurements of these rows, their errors included."""
        solvent = self.solvent[rows]
        same_series = (solvent[:, None] == solvent) & (series[:, None] == series)
        return self.covariance(rows, rows) + self.noise.covariance(same_series, self.warmth[rows])
