"""Refit the constants of the activity model, on folds 1 to 4 and with learned profiles.

python -m training.cosmo.refit DATA WORK [--hold FOLD]

With --hold, that fold is left out too and reported on, and nothing is shipped.
"""

import logging
from dataclasses import asdict, replace
from typing import NamedTuple

import numpy as np
import polars as pl
from numpy.typing import NDArray
from scipy.optimize import approx_fprime, least_squares

from solvus.cosmo.constants import REFITTED_PATH, Constants
from solvus.sampling.metrics import rmse
from solvus.storage.archive import write_archive
from training.cosmo.data import command_line
from training.cosmo.observations import Observations, measurements


class Free(NamedTuple):
    """A fitted constant: the change that counts as one unit of the ridge penalty, and bounds."""

    scale: float
    lower: float = -np.inf
    upper: float = np.inf


# Bounds keep the constants physical. Without them the fit turns the combinatorial terms and one
# kind of hydrogen bond negative, to make up for effects that the contrast term is there for.
FREE = {
    "contact_area": Free(2.0, 4.0, 14.0),
    "misfit": Free(2000.0, 0.0),
    "misfit_cooling": Free(1e8, 0.0),
    "bonding": Free(1000.0, 0.0),
    "bonding_exponent": Free(0.5, -1.0, 3.0),
    "size_weight": Free(0.5, 0.0, 1.0),
    "shape_weight": Free(0.5, 0.0, 1.0),
    "heat_capacity_ratio": Free(0.5, 0.0, 1.0),
    "contrast": Free(2.0),
}
# Nodes three times as far apart fit as well as the published 51, and solve five times as fast.
START = Constants(
    sigma_limit=0.021, sigma_nodes=15, size_weight=0.5, shape_weight=0.5, heat_capacity_ratio=0.3
)
KIND_WEIGHTS = {"solubility": 1.0, "activity": 0.7, "solvation": 0.7}
LEARNED_MELTING_POINT_WEIGHT = 0.6
EVALUATIONS = 10
_STEP = 1e-3  # of finite differences, in scales: far above the solver's tolerance
_LARGEST_SLOPE = 20.0  # a row that jumps across a miscibility gap has no derivative


def constants_at(offsets: NDArray) -> Constants:
    """START, with the FREE constants moved by `offsets` in units of their scales."""
    ends = np.cumsum([np.size(getattr(START, name)) for name in FREE])
    changes = {}
    for (name, free), part in zip(FREE.items(), np.split(offsets, ends[:-1]), strict=True):
        values = (getattr(START, name) + free.scale * part).tolist()
        changes[name] = tuple(values) if len(values) > 1 else values[0]
    return replace(START, **changes)


def row_weights(table: pl.DataFrame) -> NDArray:
    """Rows of one solute share their error, so a much-measured solute is weighted down."""
    by_kind = pl.col("kind").replace_strict(KIND_WEIGHTS)
    guessed = pl.col("melting_point_measured").eq_missing(False)
    by_source = pl.when(guessed).then(LEARNED_MELTING_POINT_WEIGHT).otherwise(1.0)
    by_count = pl.len().over("kind", "solute").clip(10) ** -0.25 * 10**0.25
    return table.select(by_kind * by_source * by_count).to_series().to_numpy()


def refit(observations: Observations) -> Constants:
    """Robust least squares on the errors in log10 units, with a ridge towards START."""
    weights = row_weights(observations.table)
    bounds = np.vstack(
        [
            (np.array([free.lower, free.upper]) - np.c_[np.ravel(getattr(START, name))])
            / free.scale
            for name, free in FREE.items()
        ]
    )

    def residuals(offsets: NDArray) -> NDArray:
        errors = np.nan_to_num(observations.errors(constants_at(offsets)), nan=3.0)
        return np.concatenate([weights * errors, offsets])

    def jacobian(offsets: NDArray) -> NDArray:
        logging.info("weighted RMS %.4f", rmse(residuals(offsets)[: len(weights)]))
        return approx_fprime(offsets, residuals, _STEP).clip(-_LARGEST_SLOPE, _LARGEST_SLOPE)

    result = least_squares(
        residuals,
        np.full(len(bounds), 0.1),  # the first step is no longer than this vector
        jacobian,
        bounds.T,
        loss="soft_l1",
        max_nfev=EVALUATIONS,
        ftol=1e-3,
    )
    return constants_at(result.x)


if __name__ == "__main__":
    folders, options = command_line(__doc__, hold=0)
    observations = Observations.of(measurements(folders).filter(pl.col("fold") > 0))
    fitted = observations.where(pl.col("fold") != options.hold)
    constants = refit(fitted)
    logging.info("%s", constants)
    if options.hold:
        observations.where(pl.col("fold") == options.hold).report(
            {"published": Constants(), "refitted": constants}
        )
    else:
        rows = dict(sorted(fitted.table["kind"].value_counts().rows()))
        write_archive(REFITTED_PATH, {"constants": asdict(constants), "rows": rows}, {})
