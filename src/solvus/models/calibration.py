"""The width of a 90% interval, from errors on solutes that the model never saw."""

from collections.abc import Iterator

import numpy as np

from solvus.arrays import Floats, Indices, Mask, group_rows
from solvus.models.conditions import Dataset
from solvus.models.forecast import Forecast
from solvus.models.refinement import Evidence, refine

COVERAGE = 0.9
NORMAL_FACTOR = 1.645
_MOST_MEASURED = 4
_DRAWS = 3
# A small table says little about a tail, so the Gaussian's factor counts as this many solutes.
_PRIOR_SOLUTES = 10


def interval_factor(data: Dataset, unseen: Forecast, telling: Mask | None = None) -> float:
    """Standard deviations to each side that cover 90%, with none to four solvents measured.

    `telling` marks the rows that count, if some are of solutes that the prior has seen.
    """
    solutes = [
        rows for rows in group_rows(data.conditions.solute) if telling is None or telling[rows[0]]
    ]
    if not solutes:
        return NORMAL_FACTOR
    random = np.random.default_rng(0)
    scores = [score for rows in solutes for score in _scores(data, unseen, rows, random)]
    measured = float(np.quantile(np.concatenate(scores), COVERAGE))
    return (len(solutes) * measured + _PRIOR_SOLUTES * NORMAL_FACTOR) / (
        len(solutes) + _PRIOR_SOLUTES
    )


def _scores(
    data: Dataset, forecast: Forecast, rows: Indices, random: np.random.Generator
) -> Iterator[Floats]:
    """Errors in standard deviations, at one row in each solvent that was not drawn."""
    solvents = group_rows(forecast.solvent[rows])
    for _ in range(_DRAWS):
        drawn = random.permutation([rows[random.choice(places)] for places in solvents])
        for count in range(min(_MOST_MEASURED + 1, len(drawn))):
            known, rest = drawn[:count], drawn[count:]
            mean, variance = forecast.mean[rest], forecast.variance[rest]
            if count:
                evidence = Evidence.exact(known, data.values[known], data.series[known])
                mean, variance = refine(forecast, evidence).at(rest)
            variance = variance + forecast.noise.variance(forecast.warmth[rest])
            yield np.abs(data.values[rest] - mean) / np.sqrt(variance)
