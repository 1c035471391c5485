"""A Gaussian process over pairs of a solute and a solvent.

With A and B Matérn kernels over solute and solvent descriptors, and δ one for the same solute:

    k = shared + solute A + solvent B + pair A B + own δ + own_solvent δ B

Each covariate c, such as the temperature or a mechanistic prediction, adds c c' times another such
sum: its effect may be common to all, vary smoothly, or be a solute's own.
"""

import math
from collections.abc import Callable
from dataclasses import dataclass, replace
from typing import Any

import numpy as np

from solvus.arrays import Floats, Indices, group_rows
from solvus.learners.gaussian import Settings, array_module, learn_settings, matern

# Shares of the variance: shared, solute, solvent, pair, own, own_solvent.
_START_VARIANCES = (1.0, 0.5, 0.5, 0.5, 0.1, 0.1)
_START_COVARIATE_VARIANCES = (0.3, 0.01, 0.01, 0.01, 0.01, 0.01)
_DOUBT = {
    "variances": 1.5,
    "noise": 1.5,
    "fixed_sizes": 0.5,
    "solute_reach": 1.0,
    "solvent_reach": 1.0,
    "solute_relevance": 0.2,
    "solvent_relevance": 0.3,
}
_LEAST_NOISE = 1e-4
# Settings are learned on blocks of whole solutes, so that the cost grows in step with the rows.
_BLOCK_ROWS = 700
_STEPS = 25


@dataclass(frozen=True)
class Pairs:
    """Rows that point into tables of scaled descriptors.

    Attributes:
        solutes, solvents: Descriptors, (solutes, a) and (solvents, b).
        keys: A number for each solute that is the same in every table, (solutes,).
        solute, solvent: Each row's place in the tables, (rows,).
        covariates: A column of ones, then each covariate, (rows, c).
    """

    solutes: Floats
    solvents: Floats
    keys: Indices
    solute: Indices
    solvent: Indices
    covariates: Floats

    def take(self, rows: Indices) -> "Pairs":
        kept, solute = np.unique(self.solute[rows], return_inverse=True)
        return replace(
            self,
            solutes=self.solutes[kept],
            keys=self.keys[kept],
            solute=solute,
            solvent=self.solvent[rows],
            covariates=self.covariates[rows],
        )


def starting_settings(pairs: Pairs, variance: float) -> Settings:
    covariates = [_START_COVARIATE_VARIANCES] * (pairs.covariates.shape[1] - 1)
    return {
        "variances": np.log(variance * np.array([_START_VARIANCES, *covariates])),
        "noise": np.log([0.05 * variance]),
        "solute_reach": np.log([2 * np.sqrt(max(pairs.solutes.shape[1], 1))]),
        "solvent_reach": np.log([2 * np.sqrt(max(pairs.solvents.shape[1], 1))]),
        "solute_relevance": np.zeros(pairs.solutes.shape[1]),
        "solvent_relevance": np.zeros(pairs.solvents.shape[1]),
    }


def similarity(settings: Settings, side: str, left: Floats, right: Floats) -> Floats:
    """The Matérn kernel between two tables of solutes or of solvents."""
    reach = settings[f"{side}_reach"]
    weights = array_module(reach).exp(settings[f"{side}_relevance"] - reach)
    return matern(left * weights, right * weights)


def noise_variance(settings: Settings) -> Floats:
    return _LEAST_NOISE + array_module(settings["noise"]).exp(settings["noise"])


def covariance(settings: Settings, left: Pairs, right: Pairs) -> Floats:
    """The kernel without noise, (left rows, right rows)."""
    xp = array_module(settings["variances"])
    solutes = similarity(settings, "solute", left.solutes, right.solutes)
    solvents = similarity(settings, "solvent", left.solvents, right.solvents)
    solvents = solvents[left.solvent][:, right.solvent]
    same = left.keys[:, None] == right.keys
    total: Any = 0.0
    # The warmth is zero throughout a table at 25 °C.
    for index in np.flatnonzero(left.covariates.any(axis=0) & right.covariates.any(axis=0)):
        shared, solute, solvent, pair, own, own_solvent = xp.exp(settings["variances"][index])
        level = (shared + solute * solutes + own * same)[left.solute][:, right.solute]
        profile = (solvent + pair * solutes + own_solvent * same)[left.solute][:, right.solute]
        term = level + profile * solvents
        if index:
            term = term * np.outer(left.covariates[:, index], right.covariates[:, index])
        total = total + term
    return total


def variance(settings: Settings, pairs: Pairs) -> Floats:
    """The diagonal of `covariance`."""
    return pairs.covariates**2 @ np.exp(settings["variances"]).sum(axis=1)


def noisy_covariance(settings: Settings, pairs: Pairs) -> Floats:
    return covariance(settings, pairs, pairs) + noise_variance(settings) * np.eye(len(pairs.solute))


def solute_blocks(pairs: Pairs) -> list[Indices]:
    """The rows, dealt into blocks of whole solutes."""
    solutes = group_rows(pairs.solute)
    count = min(math.ceil(len(pairs.solute) / _BLOCK_ROWS), len(solutes))
    return [np.concatenate(solutes[first::count])[: 2 * _BLOCK_ROWS] for first in range(count)]


def learn(
    pairs: Pairs, targets: Floats, fixed: Callable[[Indices], Floats], start: Settings
) -> Settings:
    """Settings for targets whose mean is near zero.

    `fixed` gives further covariances among some rows, (terms, rows, rows). Only their sizes are
    learned: the setting `fixed_sizes`.
    """

    def total(settings: Settings, block: tuple[Pairs, Floats]) -> Floats:
        xp = array_module(settings["noise"])
        return noisy_covariance(settings, block[0]) + xp.tensordot(
            xp.exp(settings["fixed_sizes"]), block[1], 1
        )

    blocks = [((pairs.take(rows), fixed(rows)), targets[rows]) for rows in solute_blocks(pairs)]
    return learn_settings(total, blocks, start, _DOUBT, steps=_STEPS)


def posterior_mean(settings: Settings, known: Pairs, weights: Floats, new: Pairs) -> Floats:
    """`covariance(settings, new, known) @ weights`, for a kernel with no covariates.

    Summing the weights by solute and solvent first makes a whole screen one matrix product.
    `weights` is (known rows, outputs) and the result is (new rows, outputs).
    """
    shared, solute, solvent, pair, own, own_solvent = np.exp(settings["variances"][0])
    solutes = similarity(settings, "solute", new.solutes, known.solutes)
    solvents = similarity(settings, "solvent", new.solvents, known.solvents)
    same = new.keys[:, None] == known.keys
    level = shared + solute * solutes + own * same
    profile = solvent + pair * solutes + own_solvent * same
    outputs = []
    for column in weights.T:
        grid = np.zeros((len(known.solutes), len(known.solvents)))
        np.add.at(grid, (known.solute, known.solvent), column)
        table = (level @ grid.sum(axis=1))[:, None] + profile @ (grid @ solvents.T)
        outputs.append(table[new.solute, new.solvent])
    return np.column_stack(outputs)
