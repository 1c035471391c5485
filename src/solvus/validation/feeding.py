"""Predicting a held-out solute, given some of its own rows."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass

import numpy as np

from solvus.arrays import Floats, Indices, joint_codes
from solvus.models.conditions import Dataset
from solvus.models.forecast import Forecast
from solvus.models.inputs import Inputs
from solvus.models.recipes import Recipe
from solvus.models.training import fit_gaussian
from solvus.progress import track
from solvus.sampling.folds import FOLD_COUNT
from solvus.sampling.splits import grouped_folds
from solvus.validation.retraining import Retraining


@dataclass(frozen=True)
class Feed:
    """One solute's rows, and the places among them that each draw is given, (draws, r)."""

    rows: Indices
    given: Indices

    @property
    def is_given(self) -> np.ndarray:
        mask = np.zeros((len(self.given), len(self.rows)), bool)
        np.put_along_axis(mask, self.given, True, axis=1)
        return mask


def feed_gaussian(
    recipe: Recipe, inputs: Inputs, data: Dataset, feeds: Sequence[Feed]
) -> Iterator[tuple[int, Floats]]:
    """Each feed's number and its predictions, (draws, rows), in closed form.

    Settings and scales come from the other four fifths of the solutes. The process is then given
    every solute but the tested one.
    """
    splits = list(grouped_folds(data.conditions.identities, FOLD_COUNT, recipe.seed))
    for train, test in track(splits, len(splits), recipe.name):
        prior, process = fit_gaussian(recipe, inputs, data.take(train))
        forecast = process.given(data, prior.predict(data.conditions)).unseen_forecast(data)
        for number in np.flatnonzero(np.isin([feed.rows[0] for feed in feeds], test)).tolist():
            yield number, condition(forecast, data, feeds[number])


def condition(forecast: Forecast, data: Dataset, feed: Feed) -> Floats:
    """mean + C[:, given] inv(C[given, given]) residuals[given], for all draws at once."""
    rows, given = feed.rows, feed.given
    series = joint_codes(data.conditions.solute[rows], data.series[rows])
    covariance = forecast.measured_covariance(rows, series)
    residuals = (data.values - forecast.mean)[rows]
    among = covariance[given[:, :, None], given[:, None, :]]
    weights = np.zeros((len(given), len(rows)))
    np.put_along_axis(
        weights, given, np.linalg.solve(among, residuals[given, None])[..., 0], axis=1
    )
    return forecast.mean[rows] + weights @ covariance


def feed_by_retraining(
    retraining: Retraining, feeds: Sequence[Feed]
) -> Iterator[tuple[int, Floats]]:
    held_out = [feed.rows[~mask] for feed in feeds for mask in feed.is_given]
    results = iter(retraining.predict(held_out))
    for number, feed in enumerate(feeds):
        predictions = np.full(feed.is_given.shape, np.nan)
        for draw, mask in enumerate(feed.is_given):
            predictions[draw, ~mask] = next(results)
        yield number, predictions
