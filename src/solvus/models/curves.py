"""A temperature curve for each pair of solute and solvent.

    y = level + slope * warmth(T)

Level and slope are each a Gaussian process over pairs. The slope has a floor, so every curve rises.
"""

from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np

from solvus.arrays import Floats, Indices, Mask, first_rows, group_rows
from solvus.descriptors import sketch, solid
from solvus.descriptors.families import descriptor_names
from solvus.learners import pair_kernel
from solvus.learners.gaussian import Settings, leave_out
from solvus.learners.pair_kernel import Pairs
from solvus.learners.scaling import Scaler
from solvus.models.conditions import TYPICAL_SLOPE, Conditions, Dataset, warmth

SOLUTE_FAMILIES = ("sketch", "solid")
SOLVENT_FAMILIES = ("intensive", "sigma_moments")
# The weight of each part's descriptors in the distance between solutes. The learned ones are few
# and say much. Learning a weight for each descriptor did worse on unseen solutes.
_SOLUTE_WEIGHTS = {
    "physchem": 1.0,
    "functional_groups": 1.0,
    "sigma_moments": 1.75,
    "crystal": 2.5,
    "solvation": 3.0,
    "water": 4.0,
    "solid": 1.0,
}
# An optional column: the variance of a rough source's rows, beyond that of the others.
EXTRA_VARIANCE = "extra variance"
_SOLVENT_REACH = 0.7
# A series says little of its slope unless it spans about 12 K.
_LEAST_WARMTH_VARIANCE = 0.02
_SLOPE_RANGE = (0.08, 2.0)
_SLOPE_NOISE = 0.2
_TREND_VARIANCES = (10.0, 0.1)


@dataclass(frozen=True)
class CurvePrior:
    """Kernel regression of both numbers of a curve. The defaults are those of the oldest files.

    Attributes:
        known: The training pairs.
        weights: Kernel weights of the level and of the slope, (pairs, 2).
        trends: Both numbers as a line in the ideal solubility, (2, 2); the kernel adds to it.
    """

    solute_scaler: Scaler
    solvent_scaler: Scaler
    settings: Settings
    known: Pairs
    weights: Floats
    trends: Floats
    families: Sequence[str] = ("physchem", "functional_groups", "solid", "sigma_moments", "fusion")
    slope_is_log: bool = True

    def predict(self, conditions: Conditions) -> Floats:
        return on_curve(self.curves(conditions), conditions.kelvin)

    def curves(self, conditions: Conditions) -> Floats:
        """Each row's level and slope, (rows, 2)."""
        pairs = _pairs(conditions, self.families, self.solute_scaler, self.solvent_scaler)
        curves = pair_kernel.posterior_mean(self.settings, self.known, self.weights, pairs)
        level, slope = (_trend_basis(conditions, self.families) @ self.trends + curves).T
        rising = np.exp(slope) if self.slope_is_log else slope.clip(*_SLOPE_RANGE)
        return np.column_stack([level, rising])


def on_curve(curves: Floats, kelvins: Floats) -> Floats:
    return curves[:, 0] + curves[:, 1] * warmth(kelvins)


def fit_curves(data: Dataset) -> tuple[CurvePrior, Floats]:
    """The prior, and the curve that it would give each row had it never seen that solute."""
    pair = data.conditions.pair
    first = data.conditions.take(first_rows(pair))
    solute_scaler = Scaler.fit(first.solute_descriptors(SOLUTE_FAMILIES))
    solvent_scaler = Scaler.fit(first.solvent_descriptors(SOLVENT_FAMILIES))
    known = _pairs(first, SOLUTE_FAMILIES, solute_scaler, solvent_scaler)
    settings = pair_kernel.starting_settings(known, variance=1.0)
    parts = [*sketch.PART_OF, *["solid"] * len(solid.NAMES)]
    relevance = np.array([_SOLUTE_WEIGHTS[part] for part in parts])
    settings["solute_relevance"] = np.log(relevance / np.sqrt(np.mean(relevance**2)))
    settings["solvent_reach"] += np.log(_SOLVENT_REACH)
    covariance = pair_kernel.noisy_covariance(settings, known)

    level, slope, has_slope = observed_curves(data, pair)
    observed, basis = np.column_stack([level, slope]), _trend_basis(first, SOLUTE_FAMILIES)
    # As part of the kernel, the trend too forgets a solute that is left out.
    covariance += (basis * _TREND_VARIANCES) @ basis.T
    # A pair without a slope stays in the system, with noise so large that it says nothing.
    noises = np.nan_to_num(first.column(EXTRA_VARIANCE)), np.where(has_slope, _SLOPE_NOISE, 1e6)
    solutes = group_rows(first.identities)
    weights, unseen = np.zeros_like(observed), np.zeros_like(observed)
    for column, noise in enumerate(noises):
        np.fill_diagonal(covariance, covariance.diagonal() + noise)
        weights[:, column], unseen[:, column] = leave_out(covariance, observed[:, column], solutes)
    unseen[:, 1] = unseen[:, 1].clip(*_SLOPE_RANGE)
    trends = (basis * _TREND_VARIANCES).T @ weights
    fitted = solute_scaler, solvent_scaler, settings, known, weights, trends
    return CurvePrior(*fitted, families=SOLUTE_FAMILIES, slope_is_log=False), unseen[pair]


def _trend_basis(conditions: Conditions, families: Sequence[str]) -> Floats:
    is_ideal = [name.endswith("ln_ideal_solubility") for name in descriptor_names(families)]
    # Bounded, since a line must not run away with a molecule unlike any that it was drawn through.
    ideal = conditions.solute_descriptors(families)[:, is_ideal].clip(-12, 0)
    return np.column_stack([np.ones(len(conditions)), ideal[conditions.solute]])


def _pairs(
    conditions: Conditions, families: Sequence[str], solute_scaler: Scaler, solvent_scaler: Scaler
) -> Pairs:
    return Pairs(
        solute_scaler(conditions.solute_descriptors(families)),
        solvent_scaler(conditions.solvent_descriptors(SOLVENT_FAMILIES)),
        conditions.solute_keys,
        conditions.solute,
        conditions.solvent,
        np.ones((len(conditions), 1)),
    )


def observed_curves(data: Dataset, pair: Indices) -> tuple[Floats, Floats, Mask]:
    """Each pair's least-squares line. Slopes are taken within series, which differ in level."""

    def mean_by(group: Indices, values: Floats) -> Floats:
        return np.bincount(group, values) / np.bincount(group)

    x, y = warmth(data.conditions.kelvin), data.values
    series = np.unique(np.column_stack([pair, data.series]), axis=0, return_inverse=True)[1]
    centred = x - mean_by(series, x)[series]
    spread = mean_by(pair, centred**2)
    has_slope = spread > _LEAST_WARMTH_VARIANCE
    slope = (mean_by(pair, centred * y) / (spread + 1e-12)).clip(*_SLOPE_RANGE)
    slope[~has_slope] = TYPICAL_SLOPE
    return mean_by(pair, y) - slope * mean_by(pair, x), slope, has_slope
