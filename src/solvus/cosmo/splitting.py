"""Whether a solute and a solvent separate into two liquids, and at which activity."""

from functools import cache

import numpy as np
from numpy.polynomial import chebyshev
from numpy.typing import NDArray

from solvus.cosmo.mixtures import Mixtures

# The excess Gibbs energy is solved at a few compositions and interpolated to many. Both are points
# u in (-1, 1), where the solute has the share t = (1 + sin(pi u/2))/2 of the surface. That crowds
# them towards the pure liquids, near which hydrogen bonding changes the energy fastest.
_SOLVED = chebyshev.chebpts1(11)
_FINE = np.linspace(-1, 1, 202)[1:-1]
_TANGENT_STEPS = 6


def might_split(mixtures: Mixtures, ln_activity: NDArray, dilute: NDArray) -> NDArray:
    """The rows whose mixing curve is worth its cost, given ln gamma at infinite dilution [2, rows].

    A split needs components that dislike each other or differ much in size. It also needs a
    solute whose activity is near its melt's, the less so the more small, well-liked solvent
    molecules can swell that melt. The limits are empirical: `benchmarks/cosmo_solver.py` counts
    the splits that they miss.
    """
    size_ratio = mixtures.areas[0] / mixtures.areas[1]
    unlike = (dilute.max(axis=0) > 1.5) | (size_ratio > 8)
    swelling = size_ratio * (0.3 + 0.8 * np.maximum(-dilute[1], 0.0))
    return unlike & (ln_activity > -1.5 - swelling)


class MixingCurve:
    """g = x ln a_solute + (1 - x) ln a_solvent of binary mixtures, on a grid [rows, points].

    g is the Gibbs energy of mixing over RT, and x the mole fraction of the solute. The tangent to
    g at a composition meets x = 1 at ln a_solute, and x = 0 at ln a_solvent.
    """

    def __init__(self, mixtures: Mixtures) -> None:
        x = _mole_fractions(mixtures, _FINE)
        mean_areas = x * mixtures.areas[0, :, None] + (1 - x) * mixtures.areas[1, :, None]
        g = x * np.log(x) + (1 - x) * np.log1p(-x) + mean_areas * _excess_per_area(mixtures)
        self._x = np.pad(x, ((0, 0), (1, 1)), constant_values=(0, 1))
        self._g = np.pad(g, ((0, 0), (1, 1)))
        self._rows = np.arange(len(mixtures))
        self._slopes = np.diff(self._g) / np.diff(self._x)
        concave = np.diff(self._slopes) < 0
        self._has_gap = concave.any(axis=1)
        self._spinodal = np.where(self._has_gap, concave.argmax(axis=1) + 1, len(_FINE))
        self._solute_rich = np.arange(len(_FINE) + 2) > self._spinodal[:, None]

    def ln_activity_at_gap(self) -> NDArray:
        """ln a_solute where a second liquid first appears; inf if none does, NaN if unsolved.

        The two liquids share a tangent. Newton's method finds it: the chord between the points
        at which each branch of g has a trial slope is the next trial.
        """
        rows, slope = self._rows, self._slopes[self._rows, self._spinodal]
        for _ in range(_TANGENT_STEPS):
            tilted = self._g - slope[:, None] * self._x
            lean = np.where(self._solute_rich, np.inf, tilted).argmin(axis=1)
            rich = np.where(self._solute_rich, tilted, np.inf).argmin(axis=1)
            rise = self._g[rows, rich] - self._g[rows, lean]
            slope = rise / (self._x[rows, rich] - self._x[rows, lean])
        at_gap = self._g[rows, rich] + slope * (1 - self._x[rows, rich])
        return np.select([np.isnan(self._g[:, 1]), self._has_gap], [np.nan, at_gap], np.inf)

    def bracket(self, ln_activity: NDArray) -> NDArray:
        """Bounds [2, rows] on the ln x at which the solvent-rich liquid has this ln a_solute."""
        x, g = self._x[:, :-1], self._g[:, :-1]
        ln_solvent = (g - x * ln_activity[:, None]) / (1 - x)
        nearest = np.where(self._solute_rich[:, :-1], np.inf, ln_solvent).argmin(axis=1)
        neighbours = np.clip([nearest - 2, nearest + 2], 0, x.shape[1])
        return np.log(np.maximum(self._x[self._rows, neighbours], np.finfo(float).tiny))


def _excess_per_area(mixtures: Mixtures) -> NDArray:
    """The excess Gibbs energy over RT for each Å² of surface, at the fine points; [rows, points].

    It is t (1 - t) q, where q = (ln gamma_1/A_1)/(1 - t) + (ln gamma_2/A_2)/t is smooth. By
    Gibbs-Duhem the two ln gamma also give the slope of q, which doubles the order of the fit.
    """
    x = _mole_fractions(mixtures, _SOLVED).ravel()
    repeated = mixtures.take(np.repeat(np.arange(len(mixtures)), len(_SOLVED)))
    per_area = repeated.solve(np.stack([x, 1 - x])) / repeated.areas
    solute, solvent = per_area.reshape(2, len(mixtures), len(_SOLVED))
    t, fine_t = _surface_share(_SOLVED), _surface_share(_FINE)
    values = solute / (1 - t) + solvent / t
    slopes = (solute / (1 - t) ** 2 - solvent / t**2) * np.pi / 4 * np.cos(_SOLVED * np.pi / 2)
    return fine_t * (1 - fine_t) * (np.hstack([values, slopes]) @ _hermite_interpolation())


@cache
def _hermite_interpolation() -> NDArray:
    """The matrix from values and slopes at the solved points to values at the fine ones."""
    basis = np.eye(2 * len(_SOLVED))
    known = [chebyshev.chebval(_SOLVED, terms) for terms in (basis, chebyshev.chebder(basis))]
    return np.linalg.solve(np.hstack(known), chebyshev.chebval(_FINE, basis))


def _surface_share(points: NDArray) -> NDArray:
    return (1 + np.sin(points * np.pi / 2)) / 2


def _mole_fractions(mixtures: Mixtures, points: NDArray) -> NDArray:
    share = _surface_share(points)
    solute, solvent = share / mixtures.areas[0, :, None], (1 - share) / mixtures.areas[1, :, None]
    return solute / (solute + solvent)
