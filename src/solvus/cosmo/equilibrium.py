"""Solid-liquid equilibrium: the solubility of a crystal, at finite concentration."""

from dataclasses import dataclass

import numpy as np
from numpy.typing import ArrayLike, NDArray

from solvus.cosmo.constants import GAS_CONSTANT, Constants, constants_named
from solvus.cosmo.fixed_point import fixed_point
from solvus.cosmo.fusion import check_fusion
from solvus.cosmo.mixtures import Mixtures, mixture_blocks
from solvus.cosmo.profiles import Profiles
from solvus.cosmo.splitting import MixingCurve, might_split

_BISECTIONS = 36

LARGEST_FRACTION = 0.9


@dataclass(frozen=True)
class Equilibria:
    """Saturated solutions; every field is [rows].

    Attributes:
        mole_fractions: The most solute that one liquid takes up; NaN unless converged. It is 1
            for a melt that mixes with the solvent in all proportions.
        converged: False also where a profile, melting point or enthalpy is missing.
        splits: A second, solute-rich liquid appears before the crystal stops dissolving (oiling
            out). The mole fraction is then that of the solvent-rich liquid.
        molten: The temperature is at or above the melting point.
    """

    mole_fractions: NDArray
    converged: NDArray
    splits: NDArray
    molten: NDArray


def ln_ideal_solubility(
    temperatures: NDArray,
    melting_points: NDArray,
    enthalpies: NDArray,
    heat_capacity_ratio: float = 0.0,
) -> NDArray:
    """ln of the crystal's activity against its own supercooled melt; 0 above the melting point.

    With r = T_m/T and the entropy of fusion S = H/T_m, it is -(S/R)(r - 1 - c (r - 1 - ln r)),
    where c is the heat capacity of fusion over S. Units are K and J/mol.
    """
    ratio = np.maximum(melting_points / temperatures, 1.0)
    undercooling = ratio - 1 - heat_capacity_ratio * (ratio - 1 - np.log(ratio))
    return -enthalpies / (GAS_CONSTANT * melting_points) * undercooling


def log_mole_ratio(mole_fractions: NDArray) -> NDArray:
    """log10 x/(1 - x). It is capped, since that of a melt that mixes freely is infinite."""
    capped = np.clip(mole_fractions, 1e-30, LARGEST_FRACTION)
    return np.log10(capped / (1 - capped))


def solid_liquid_equilibrium(
    profiles: Profiles,
    solutes: ArrayLike,
    solvents: ArrayLike,
    temperatures: ArrayLike,
    melting_points: ArrayLike,
    enthalpies: ArrayLike,
    constants: str | Constants = "refitted",
) -> Equilibria:
    """Solve ln(x gamma(x)) = ln ideal solubility for the stable liquid of each row.

    `solutes` and `solvents` are indices into `profiles`; temperatures and melting points are in
    K, and enthalpies of fusion in J/mol. Each is [rows], or one value for all rows.
    """
    constants = constants_named(constants)
    given = (np.asarray(values, float) for values in (temperatures, melting_points, enthalpies))
    solutes, solvents, kelvins, melts, heats = np.broadcast_arrays(
        np.atleast_1d(solutes).astype(int), np.atleast_1d(solvents).astype(int), *given
    )
    check_fusion(melts, heats)
    ln_x, splits = np.full(len(solutes), np.nan), np.zeros(len(solutes), bool)
    pairs = np.column_stack([solutes, solvents])
    for rows, mixtures in mixture_blocks(profiles, pairs, kelvins, constants):
        ln_activity = ln_ideal_solubility(
            kelvins[rows], melts[rows], heats[rows], constants.heat_capacity_ratio
        )
        ln_x[rows], splits[rows] = _saturate(mixtures, ln_activity)
    converged = ~np.isnan(ln_x)
    return Equilibria(np.exp(ln_x), converged, splits & converged, kelvins >= melts)


def _saturate(mixtures: Mixtures, ln_activity: NDArray) -> tuple[NDArray, NDArray]:
    """ln x at the solute's given activity, or at the lower one where the liquid splits."""
    anywhere = np.repeat([[-np.inf], [0.0]], len(mixtures), axis=1)
    dilute = np.stack(
        [mixtures.ln_gamma(_fractions(anywhere[i]), mixtures.pure[1 - i])[i] for i in (0, 1)]
    )
    ln_x = _Saturation(mixtures, ln_activity, dilute[0], anywhere).solve()
    splits = np.zeros(len(mixtures), bool)
    unsolved = np.isnan(ln_x) & ~np.isnan(ln_activity)
    rows = np.flatnonzero(unsolved | might_split(mixtures, ln_activity, dilute))
    if len(rows):
        suspects = mixtures.take(rows)
        curve = MixingCurve(suspects)
        at_gap = curve.ln_activity_at_gap()
        splits[rows] = at_gap <= ln_activity[rows]
        limit = np.minimum(at_gap, ln_activity[rows])
        bracketed = _Saturation(suspects, limit, dilute[0, rows], curve.bracket(limit))
        ln_x[rows] = bracketed.solve()
        if len(stubborn := np.flatnonzero(np.isnan(ln_x[rows]))):
            ln_x[rows[stubborn]] = bracketed.take(stubborn).bisect()
    # A melt that mixes freely is found only to within the solver's tolerance.
    return np.where((ln_activity == 0) & ~splits & ~np.isnan(ln_x), 0.0, ln_x), splits


@dataclass(frozen=True)
class _Saturation:
    """Iterates on ln Gamma and ln x together, which costs little more than ln Gamma alone."""

    mixtures: Mixtures
    ln_activity: NDArray  # [rows] of the solute, to be reached
    dilute: NDArray  # [rows] its ln gamma at infinite dilution
    bounds: NDArray  # [2, rows] on ln x

    def take(self, rows: NDArray) -> "_Saturation":
        return _Saturation(
            self.mixtures.take(rows),
            self.ln_activity[rows],
            self.dilute[rows],
            self.bounds[:, rows],
        )

    def solve(self) -> NDArray:
        # A solute that attracts the solvent uses it up, and falls far short of the dilute limit.
        ln_x = self._bounded(self.ln_activity - np.maximum(self.dilute, self.dilute / 4))
        start = np.column_stack([self.mixtures.first_guess(_fractions(ln_x)), ln_x])
        return self._bounded(fixed_point(_Saturation.update, self, start)[:, -1])

    def bisect(self) -> NDArray:
        """Slow but sure, for where the activity hardly changes with the composition."""
        lower, upper = self.bounds
        for _ in range(_BISECTIONS):
            middle = (lower + upper) / 2
            excess = middle + self.mixtures.solve(_fractions(middle))[0] - self.ln_activity
            lower, upper = np.where(excess > 0, lower, middle), np.where(excess > 0, middle, upper)
        return np.where(np.isnan(excess), np.nan, middle)

    def update(self, state: NDArray) -> NDArray:
        ln_x = self._bounded(state[:, -1])
        x = _fractions(ln_x)
        ln_segments = self.mixtures.liquids(x).update(state[:, :-1])
        ln_gamma = self.mixtures.ln_gamma(x, ln_segments)[0]
        # A Newton step, with d ln a/d ln x estimated as in Margules' equation.
        slope = 1 + np.maximum(ln_gamma - self.dilute, 0.0) * 2 * x[1] / (1 + x[1])
        return np.column_stack([ln_segments, ln_x + (self.ln_activity - ln_x - ln_gamma) / slope])

    def _bounded(self, ln_x: NDArray) -> NDArray:
        return np.minimum(np.maximum(ln_x, self.bounds[0]), self.bounds[1])


def _fractions(ln_x: NDArray) -> NDArray:
    return np.stack([np.exp(ln_x), -np.expm1(ln_x)])
