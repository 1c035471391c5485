"""The default model's prior: curves over pairs, the aqueous consensus, and given melting data."""

from dataclasses import dataclass

import numpy as np

from solvus.arrays import Floats, Mask, first_rows
from solvus.models.conditions import Conditions, Dataset
from solvus.models.curves import (
    EXTRA_VARIANCE,
    CurvePrior,
    fit_curves,
    observed_curves,
    on_curve,
)
from solvus.models.melting import MeltingShift
from solvus.models.water import WaterLevel, blended_level


@dataclass(frozen=True)
class DefaultPrior:
    kernel: CurvePrior
    water: WaterLevel
    melting: MeltingShift

    def predict(self, conditions: Conditions) -> Floats:
        curves = self.kernel.curves(conditions)
        if len(rows := np.flatnonzero(conditions.is_water)):
            curves[rows, 0] = self.water(conditions.take(rows), curves[rows, 0])
        return on_curve(curves, conditions.kelvin) + self.melting(conditions)


def fit_default_prior(data: Dataset) -> tuple[DefaultPrior, Floats]:
    """The prior, and what it would predict for each row given only the structure, as unseen."""
    conditions = data.conditions
    kernel, curves = fit_curves(data)
    in_water = np.flatnonzero(conditions.is_water)
    curves[in_water, 0] = blended_level(conditions.take(in_water), curves[in_water, 0])
    unseen = on_curve(curves, conditions.kelvin)

    exact = np.flatnonzero(is_exact(conditions))
    pair = conditions.pair
    levels = observed_curves(data, pair)[0][pair]
    measured = np.intersect1d(first_rows(pair), np.intersect1d(in_water, exact))
    known = conditions.take(measured)
    water = WaterLevel.fit(known, kernel.curves(known)[:, 0], levels[measured])
    melting = MeltingShift.fit(conditions.take(exact), (data.values - unseen)[exact])
    return DefaultPrior(kernel, water, melting), unseen


def is_exact(conditions: Conditions) -> Mask:
    """The rows that are not from a rough source."""
    return ~(conditions.column(EXTRA_VARIANCE) > 0)
