"""ECFP4: how often each neighbourhood of up to two bonds occurs."""

from collections.abc import Sequence

from rdkit.Chem import rdFingerprintGenerator

from solvus.arrays import Indices
from solvus.chemistry.molecules import Molecule

NAMES = tuple(f"morgan_{column}" for column in range(2048))

_GENERATOR = rdFingerprintGenerator.GetMorganGenerator(radius=2, fpSize=len(NAMES))


def describe(molecules: Sequence[Molecule]) -> list[Indices]:
    return [_GENERATOR.GetCountFingerprintAsNumPy(molecule.parent) for molecule in molecules]
