"""Counts of atoms by charge, element, heavy neighbours and environment.

After the typing of JPlogP: Plante and Werner, J. Cheminform. 10 (2018) 61.
"""

from collections.abc import Sequence

import numpy as np

from solvus.arrays import Indices
from solvus.chemistry.molecules import Molecule
from solvus.descriptors.hashing import COLUMNS, hashed_counts
from solvus.descriptors.skeleton import Skeleton, skeleton_of

NAMES = tuple(f"atom_type_{column}" for column in range(COLUMNS))


def describe(molecules: Sequence[Molecule]) -> list[Indices]:
    return [hashed_counts(_types(skeleton_of(molecule.parent))) for molecule in molecules]


def _types(skeleton: Skeleton) -> list[str]:
    bonded, hetero = skeleton.bonded, skeleton.elements != 6
    hetero_neighbours = (bonded & hetero).sum(axis=1)
    acyl = (skeleton.orders >= 2) @ hetero  # also a nitrile's carbon, or a sulfone's sulfur
    hetero_beyond = bonded @ hetero_neighbours - skeleton.degrees * hetero
    facts = [
        skeleton.charges,
        skeleton.elements,
        skeleton.degrees,
        skeleton.hydrogens,
        skeleton.aromatic,
        skeleton.orders.max(axis=1) >= 2,
        hetero_neighbours,
        acyl,
        ~skeleton.aromatic & (bonded @ skeleton.aromatic),
        # These tell an amide from an amine, an acid from an alcohol, and CF3 from CF.
        hetero & ((skeleton.orders == 1) @ acyl),
        hetero * np.minimum(hetero_beyond, 2),
    ]
    return [str(atom) for atom in np.array(facts).T.tolist()]
