"""The layer that carries any model of pure solvents over to their binary mixtures.

It is learned from measured ends alone, so it does not depend on the model that it wraps.
"""

from collections.abc import Callable
from dataclasses import dataclass
from functools import cache
from pathlib import Path
from typing import TYPE_CHECKING

import numpy as np

from solvus.arrays import Floats, Indices
from solvus.learners.gaussian import Settings
from solvus.learners.scaling import Scaler
from solvus.models.blends import Blend, between_ends, excess_covariance, excess_variance
from solvus.models.conditions import Conditions, warmth
from solvus.models.excess import ExcessPrior, Systems, terms
from solvus.models.forecast import Forecast
from solvus.storage.archive import SHIPPED, read_archive, write_archive
from solvus.storage.parts import put_together, take_apart

if TYPE_CHECKING:
    from solvus.models.model import Prior

LAYER_PATH = SHIPPED / "mixing.solvus"


@dataclass(frozen=True)
class MixingLayer:
    """The expected excess, and the settings of the process that its errors follow."""

    prior: ExcessPrior
    settings: Settings

    def blending(self, conditions: Conditions, ends: Indices) -> Callable[[Floats], Blend]:
        """A function from the values of the pure rows to the blend that is exact at them.

        The excess is not linear in the gap between the ends, so a blend is its tangent.
        """
        makeup, solvent = conditions.makeup, conditions.solvent
        systems, fraction = self.prior.systems(conditions), makeup.fraction[solvent]
        factors, contrast = self.prior.predict(systems, fraction), systems.contrast
        pair_key, warm = makeup.pair_keys[solvent], warmth(conditions.kelvin)
        has_water = np.array([each.is_water for each in makeup.liquids])[systems.parts].any(axis=1)

        def blend(pure: Floats) -> Blend:
            gap = pure[ends[:, 0]] - pure[ends[:, 1]]
            values, slopes = terms(contrast, gap)
            excess, slope = (factors * values).sum(axis=1), (factors * slopes).sum(axis=1)
            weights = np.column_stack([fraction + slope, 1 - fraction - slope])
            traits = np.column_stack([np.log1p(values[:, 2]), np.log(contrast + 0.05), has_water])
            return Blend(
                systems, ends, weights, excess - slope * gap, pair_key, fraction, warm, traits
            )

        return blend

    def forecast(
        self,
        conditions: Conditions,
        forecast_pure: Callable[[Conditions], Forecast],
        own_mean: Floats | None = None,
    ) -> Forecast:
        """One belief about rows in pure and mixed solvents.

        A model that predicts mixtures by itself gives its `own_mean`. Where that departs from the
        layer's, the departure is as much in doubt as it is large.
        """
        pure_rows, ends = conditions.pure_ends()
        pure, blending = forecast_pure(pure_rows), self.blending(conditions, ends)
        together, first = between_ends(ends, pure.covariance), blending(pure.mean)
        departure = np.zeros(len(ends)) if own_mean is None else own_mean - first.mean(pure.mean)

        def around(blend: Blend) -> Forecast:
            def covariance(left: Indices, right: Indices) -> Floats:
                ours, theirs = blend.take(left), blend.take(right)
                departures = np.outer(departure[left], departure[right])
                same_pair = ours.pair_key[:, None] == theirs.pair_key
                return (
                    blended_covariance(ours, theirs, pure.covariance)
                    + excess_covariance(self.settings, ours, theirs)
                    + departures * same_pair
                )

            def relinearised(rows: Indices, weights: Floats) -> Forecast:
                own = np.flatnonzero(pure_rows.solute == conditions.solute[rows[0]])
                moved = pure.mean.copy()
                moved[own] += weights @ blend.take(rows).spread(lambda at: pure.covariance(at, own))
                return around(blending(moved))

            variance = blend.variance(pure.variance, together) + departure**2
            return Forecast(
                blend.mean(pure.mean) + departure,
                variance + excess_variance(self.settings, blend),
                covariance,
                pure.noise,
                conditions.solvent,
                blend.warmth,
                relinearised,
            )

        return around(first)


@dataclass(frozen=True)
class MixedPrior:
    """A prior of pure solvents, with the layer that a user's table was learned around."""

    pure: "Prior"
    layer: MixingLayer

    def blended(self, conditions: Conditions) -> tuple[Conditions, Floats, Blend]:
        """The pure rows, the predictions for them, and the blend of those."""
        pure_rows, ends = conditions.pure_ends()
        values = self.pure.predict(pure_rows)
        return pure_rows, values, self.layer.blending(conditions, ends)(values)

    def predict(self, conditions: Conditions) -> Floats:
        if not conditions.has_mixtures:
            return self.pure.predict(conditions)
        _, values, blend = self.blended(conditions)
        return blend.mean(values)


def blended_covariance(
    left: Blend | Indices, right: Blend | Indices, pure: Callable[[Indices, Indices], Floats]
) -> Floats:
    """Between weighted sums of pure rows. Either side may be plain pure rows."""
    if isinstance(left, Blend):
        return left.spread(lambda ends: blended_covariance(ends, right, pure))
    if isinstance(right, Blend):
        return right.spread(lambda ends: pure(left, ends).T).T
    return pure(left, right)


def save_layer(layer: MixingLayer, path: Path, about: dict[str, object]) -> None:
    members: dict[str, bytes | Floats] = {}
    write_archive(path, {"about": about, "layer": take_apart(layer, members, "layer")}, members)


@cache
def shipped_layer() -> MixingLayer:
    archive = read_archive(LAYER_PATH)
    classes = {each.__name__: each for each in (MixingLayer, ExcessPrior, Systems, Scaler)}
    layer: MixingLayer = put_together(
        archive.manifest["layer"], archive.members, classes.__getitem__
    )
    return layer
