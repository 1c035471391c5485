"""How the crystal melts, as estimated from the structure alone."""

from collections.abc import Sequence

import numpy as np

from solvus.arrays import Floats
from solvus.chemistry.molecules import Molecule
from solvus.chemistry.temperatures import ROOM_K
from solvus.cosmo import fusion_properties, ln_ideal_solubility

NAMES = ("melting_point", "fusion_enthalpy", "ln_ideal_solubility")


def describe(molecules: Sequence[Molecule]) -> Floats:
    fusion = fusion_properties([molecule.parent for molecule in molecules])
    ideal = ln_ideal_solubility(np.array(ROOM_K), fusion.melting_points, fusion.enthalpies)
    return np.column_stack([fusion.melting_points, fusion.enthalpies / 1000, ideal])
