"""What the user's melting data add to a prior that has only estimated them."""

from dataclasses import dataclass

import numpy as np

from solvus.arrays import Floats, Indices, first_rows
from solvus.chemistry.temperatures import ROOM_K
from solvus.cosmo import ln_ideal_solubility
from solvus.descriptors import sketch
from solvus.models.conditions import FUSION_ENTHALPY, MELTING_POINT, Conditions

_ESTIMATES = [
    sketch.NAMES.index(f"sketched_{name}") for name in ("melting_point", "fusion_enthalpy")
]
# Beyond these, a surprise is more likely a decomposition or a slip of units than a crystal's own.
_MOST_SURPRISES = np.array([0.8, 1.0])
_RIDGE = 1.0


@dataclass(frozen=True)
class MeltingShift:
    """A line in the two `surprises`. It shifts every solvent alike, as a crystal does.

    Attributes:
        absorbed: The surprises of the training solids that have these `keys`. The prior has learned
            those from their solubilities, so they must not count again.
    """

    slopes: Floats
    keys: Indices
    absorbed: Floats

    def __call__(self, conditions: Conditions) -> Floats:
        if not (found := surprises(conditions)).any():
            return np.zeros(len(conditions))
        absorbed = (conditions.solute_keys[:, None] == self.keys) @ self.absorbed
        return (found - absorbed[conditions.solute] * (found != 0)) @ self.slopes

    @classmethod
    def fit(cls, conditions: Conditions, residuals: Floats) -> "MeltingShift":
        """From a prior's errors on unseen solutes. Each solute counts once."""
        basis = surprises(conditions)
        weighted = basis.T / np.bincount(conditions.solute)[conditions.solute]
        slopes = np.linalg.solve(weighted @ basis + _RIDGE * np.eye(2), weighted @ residuals)
        return cls(slopes, conditions.solute_keys, basis[first_rows(conditions.solute)])


def surprises(conditions: Conditions) -> Floats:
    """How far the given data are from the estimates, (rows, 2); zero where none are given.

    The first is the melting point's, in 100 K. The second is what the enthalpy then does to log10
    of the ideal solubility. The estimates are of the parent, so a salt or hydrate has no surprise.
    """
    found = np.zeros((len(conditions), 2))
    given, heat = conditions.column(MELTING_POINT), conditions.column(FUSION_ENTHALPY)
    rows = np.flatnonzero((np.isfinite(given) | np.isfinite(heat)) & conditions.is_single_component)
    estimates = conditions.solute_descriptors(["sketch"])[:, _ESTIMATES]
    estimated, estimated_heat = estimates[conditions.solute[rows]].T
    melts = np.where(np.isnan(given[rows]), estimated, given[rows])
    found[rows, 0] = (melts.clip(ROOM_K) - estimated.clip(ROOM_K)) / 100
    extra_heat = np.nan_to_num(heat[rows] - estimated_heat * melts / estimated)
    found[rows, 1] = ln_ideal_solubility(np.array(ROOM_K), melts, 1000 * extra_heat) / np.log(10)
    return found.clip(-_MOST_SURPRISES, _MOST_SURPRISES)
