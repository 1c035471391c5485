"""What is believed of each route's capacities: hot, cooled, and in the final liquor."""

from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np

from solvus.arrays import Floats, Indices
from solvus.chemistry.molecules import Molecule
from solvus.models.conditions import Conditions
from solvus.process.balance import capacity_per_mole_ratio
from solvus.process.belief import Belief
from solvus.process.compound import Compound, State
from solvus.process.draws import kept_positive, standard_normals

HOT, COOLED, FINAL = range(3)
# The rise with temperature, the hot capacity and the final one, from the three states.
_RISE_HOT_FINAL = np.array([[1, -1, 0], [1, 0, 0], [0, 0, 1]])
_LEAST_VARIANCE = 1e-12
# A model's intervals are calibrated on levels. A rise needs them this much wider.
_RISE_WIDENING = 1.15


def log_capacities(solute: Molecule, conditions: Conditions, log_ratios: Floats) -> Floats:
    """A capacity is a multiple of the mole ratio, so its logarithm is Gaussian too."""
    scales = [capacity_per_mole_ratio(solute, each) for each in conditions.solvents]
    return log_ratios + np.log10(scales)[conditions.solvent]


@dataclass(frozen=True)
class Capacities:
    """log10 of the capacities in the three states, (routes, 3), and their covariances."""

    logs: Floats
    covariance: Floats

    @classmethod
    def of(cls, logs: Floats, belief: Belief, rows: Indices) -> "Capacities":
        """From each of the belief's rows' `logs`, and the rows of each route's states."""
        correlation = np.ones((len(rows), 3, 3))
        one, other = np.triu_indices(3, 1)
        pairs = np.stack([rows[:, one], rows[:, other]], axis=-1).reshape(-1, 2)
        between = belief.correlation(pairs).reshape(-1, 3)
        correlation[:, one, other] = correlation[:, other, one] = between
        deviations = belief.deviation[rows]
        return cls(logs[rows], correlation * deviations[:, :, None] * deviations[:, None, :])

    def take(self, routes: slice) -> "Capacities":
        return Capacities(self.logs[routes], self.covariance[routes])

    def draws(self) -> tuple[Floats, Floats]:
        """The hot and the final capacity, each (routes, points).

        Solubility rises with temperature, which a Gaussian does not know. So the rise in the
        solvent is drawn as a log-normal, and the capacities from the Gaussian given that rise.
        """
        covariance = np.nan_to_num(_RISE_HOT_FINAL @ self.covariance @ _RISE_HOT_FINAL.T)
        factor = np.linalg.cholesky(covariance + _LEAST_VARIANCE * np.eye(3))
        factor[:, :, 0] *= _RISE_WIDENING
        normals, rises = standard_normals(), self.logs[:, HOT] - self.logs[:, COOLED]
        rise = kept_positive(normals[0], rises, factor[:, 0, 0])
        hot, final = (
            self.logs[:, [state]] + factor[:, row, :1] * rise + factor[:, row, 1:] @ normals[1:3]
            for row, state in ((1, HOT), (2, FINAL))
        )
        return _from_log(hot), _from_log(final)


def believed_capacities(compound: Compound, states: Sequence[Sequence[State]]) -> Capacities:
    """From the HOT, COOLED and FINAL state of each route."""
    conditions, rows = compound.distinct(*states)
    belief = compound.belief(conditions)
    return Capacities.of(log_capacities(compound.molecule, conditions, belief.mean), belief, rows)


def _from_log(logs: Floats) -> Floats:
    return np.exp(np.log(10) * logs.clip(-30, 30))
