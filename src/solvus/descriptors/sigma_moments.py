"""Moments of the learned sigma profile, each divided by the surface's area."""

from collections.abc import Sequence

import numpy as np

from solvus.arrays import Floats
from solvus.chemistry.molecules import Molecule
from solvus.cosmo import MOMENT_NAMES, sigma_moments, sigma_profiles

NAMES = (MOMENT_NAMES[0], *(f"{name}_per_area" for name in MOMENT_NAMES[1:]))


def describe(molecules: Sequence[Molecule]) -> Floats:
    moments = sigma_moments(sigma_profiles([molecule.parent for molecule in molecules]))
    return np.column_stack([moments[:, 0], 100 * moments[:, 1:] / moments[:, :1]])
