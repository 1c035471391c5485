"""A sigma profile in a few numbers, for use as features."""

import numpy as np
from numpy.typing import NDArray

from solvus.cosmo.profiles import Profiles
from solvus.cosmo.surface import SIGMA

_SCALED = SIGMA * 100  # e/nm², in which the moments are of like size
_BONDING_THRESHOLDS = (0.6, 0.9, 1.2)
_WEIGHTS = {f"moment_{power}": _SCALED**power for power in range(2, 7)}
_WEIGHTS |= {f"donor_{limit}": np.maximum(-_SCALED - limit, 0) for limit in _BONDING_THRESHOLDS}
_WEIGHTS |= {f"acceptor_{limit}": np.maximum(_SCALED - limit, 0) for limit in _BONDING_THRESHOLDS}

MOMENT_NAMES = tuple(
    f"sigma_{name}" for name in ("area", "volume", *_WEIGHTS, "hydroxyl_area", "other_bonding_area")
)


def sigma_moments(profiles: Profiles) -> NDArray:
    """The columns MOMENT_NAMES for each molecule; NaN where it has no profile.

    With s in e/nm² and A(s) in Å², moment k is sum A s^k (the first is zero for a neutral
    molecule), the donor moment beyond t is sum A max(0, -s - t), and the acceptor moment is
    sum A max(0, s - t).
    """
    moments = profiles.histograms.sum(axis=1) @ np.column_stack(list(_WEIGHTS.values()))
    bonding_areas = profiles.histograms[:, 1:].sum(axis=2)
    return np.column_stack([profiles.areas, profiles.volumes, moments, bonding_areas])
