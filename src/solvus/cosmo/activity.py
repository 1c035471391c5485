"""Activity coefficients by COSMO-SAC, for batches of liquids with any number of components."""

from dataclasses import dataclass

import numpy as np
from numpy.typing import ArrayLike, NDArray

from solvus.cosmo.constants import Constants, constants_named
from solvus.cosmo.mixtures import mixture_blocks
from solvus.cosmo.profiles import Profiles, checked_fractions


@dataclass(frozen=True)
class Activities:
    ln_gamma: NDArray  # [rows, components], against the pure liquid; NaN unless converged
    converged: NDArray  # [rows], false also where a molecule has no profile


def activity_coefficients(
    profiles: Profiles,
    components: ArrayLike,
    fractions: ArrayLike,
    temperatures: ArrayLike,
    constants: str | Constants = "refitted",
) -> Activities:
    """ln gamma of each component of each liquid.

    Args:
        components: [rows, components], indices into `profiles`.
        fractions: [rows, components] mole fractions; zero is infinite dilution.
        temperatures: [rows] in K. Any argument with one row serves all rows.
    """
    components, fractions, kelvins = np.broadcast_arrays(
        np.atleast_2d(components),
        checked_fractions(fractions),
        np.asarray(temperatures, float).reshape(-1, 1),
    )
    ln_gamma = np.full(components.shape, np.nan)
    blocks = mixture_blocks(profiles, components, kelvins[:, 0], constants_named(constants))
    for rows, mixtures in blocks:
        ln_gamma[rows] = mixtures.solve(np.ascontiguousarray(fractions[rows].T)).T
    return Activities(ln_gamma, np.isfinite(ln_gamma).all(axis=1))
