"""The default prior: a temperature curve for each pair of solute and solvent.

    y = level + exp(log_slope) * warmth(T)

Level and log slope are each a Gaussian process over pairs, so every curve is smooth and rises.
"""

from dataclasses import dataclass

import numpy as np

from solvus.arrays import Floats, Indices, Mask, first_rows, group_rows
from solvus.descriptors.families import descriptor_names
from solvus.learners import pair_kernel
from solvus.learners.gaussian import Settings, held_out, invert
from solvus.learners.pair_kernel import Pairs
from solvus.learners.scaling import Scaler
from solvus.models.conditions import Conditions, Dataset, warmth

# The weight of each family's descriptors in the distance between solutes. The two learned families
# are few and say much. Learning a weight for each descriptor did worse on unseen solutes.
_SOLUTE_WEIGHTS = {
    "physchem": 1,
    "functional_groups": 1,
    "solid": 1,
    "sigma_moments": 1.75,
    "fusion": 2.1,
}
SOLUTE_FAMILIES = tuple(_SOLUTE_WEIGHTS)
SOLVENT_FAMILIES = ("intensive", "sigma_moments")
# A series says little of its slope unless it spans about 12 K.
_LEAST_WARMTH_VARIANCE = 0.02
_SLOPE_RANGE = (0.08, 2.0)
_SLOPE_NOISE = 0.25
_TREND_VARIANCES = (10.0, 0.1)


@dataclass(frozen=True)
class CurvePrior:
    """Kernel regression of both numbers of a curve.

    Attributes:
        known: The training pairs.
        weights: Kernel weights of the level and of the log slope, (pairs, 2).
        trends: Both numbers as a line in the ideal solubility, (2, 2); the kernel adds to it.
    """

    solute_scaler: Scaler
    solvent_scaler: Scaler
    settings: Settings
    known: Pairs
    weights: Floats
    trends: Floats

    def predict(self, conditions: Conditions) -> Floats:
        pairs = _pairs(conditions, self.solute_scaler, self.solvent_scaler)
        curves = pair_kernel.posterior_mean(self.settings, self.known, self.weights, pairs)
        return _on_curve(_trend_basis(conditions) @ self.trends + curves, conditions.kelvin)


def fit_curves(data: Dataset) -> tuple[CurvePrior, Floats]:
    """The prior, and what it would predict for each row had it never seen that solute."""
    pair = data.conditions.pair
    first = data.conditions.take(first_rows(pair))
    solute_scaler = Scaler.fit(first.solute_descriptors(SOLUTE_FAMILIES))
    solvent_scaler = Scaler.fit(first.solvent_descriptors(SOLVENT_FAMILIES))
    known = _pairs(first, solute_scaler, solvent_scaler)
    settings = pair_kernel.starting_settings(known, variance=1.0)
    relevance = np.array(
        [weight for family, weight in _SOLUTE_WEIGHTS.items() for _ in descriptor_names([family])]
    )
    settings["solute_relevance"] = np.log(relevance / np.sqrt(np.mean(relevance**2)))
    covariance = pair_kernel.noisy_covariance(settings, known)

    level, log_slope, has_slope = _observed_curves(data, pair)
    observed, basis = np.column_stack([level, log_slope]), _trend_basis(first)
    # As part of the kernel, the trend too forgets a solute that is left out.
    covariance += (basis * _TREND_VARIANCES) @ basis.T
    # A pair without a slope stays in the system, with noise so large that it says nothing.
    extra_noises = (np.zeros(len(level)), np.where(has_slope, _SLOPE_NOISE, 1e6))
    solutes = group_rows(first.identities)
    weights, unseen = np.zeros_like(observed), observed.copy()
    for column, extra_noise in enumerate(extra_noises):
        np.fill_diagonal(covariance, covariance.diagonal() + extra_noise)
        precision, _ = invert(covariance)
        weights[:, column] = precision @ observed[:, column]
        left_out = held_out(precision, weights[:, column], solutes)
        unseen[np.concatenate(solutes), column] -= np.concatenate([each for each, _ in left_out])
    trends = (basis * _TREND_VARIANCES).T @ weights
    prior = CurvePrior(solute_scaler, solvent_scaler, settings, known, weights, trends)
    return prior, _on_curve(unseen[pair], data.conditions.kelvin)


def _trend_basis(conditions: Conditions) -> Floats:
    # Bounded, since a line must not run away with a molecule unlike any that it was drawn through.
    ideal = conditions.solute_descriptors(["fusion"])[conditions.solute, -1].clip(-12, 0)
    return np.column_stack([np.ones(len(conditions)), ideal])


def _on_curve(curves: Floats, kelvins: Floats) -> Floats:
    return curves[:, 0] + np.exp(curves[:, 1]) * warmth(kelvins)


def _pairs(conditions: Conditions, solute_scaler: Scaler, solvent_scaler: Scaler) -> Pairs:
    return Pairs(
        solute_scaler(conditions.solute_descriptors(SOLUTE_FAMILIES)),
        solvent_scaler(conditions.solvent_descriptors(SOLVENT_FAMILIES)),
        conditions.solute_keys,
        conditions.solute,
        conditions.solvent,
        np.ones((len(conditions), 1)),
    )


def _observed_curves(data: Dataset, pair: Indices) -> tuple[Floats, Floats, Mask]:
    """Each pair's least-squares line. Slopes are taken within series, which differ in level."""

    def mean_by(group: Indices, values: Floats) -> Floats:
        return np.bincount(group, values) / np.bincount(group)

    x, y = warmth(data.conditions.kelvin), data.values
    series = np.unique(np.column_stack([pair, data.series]), axis=0, return_inverse=True)[1]
    centred = x - mean_by(series, x)[series]
    spread = mean_by(pair, centred**2)
    has_slope = spread > _LEAST_WARMTH_VARIANCE
    slope = (mean_by(pair, centred * y) / (spread + 1e-12)).clip(*_SLOPE_RANGE)
    slope[~has_slope] = np.median(slope[has_slope])
    return mean_by(pair, y) - slope * mean_by(pair, x), np.log(slope), has_slope
