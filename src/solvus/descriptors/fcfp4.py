"""FCFP4: which neighbourhoods of two bonds occur, with atoms known only by their function."""

from collections.abc import Sequence

from rdkit.Chem import rdFingerprintGenerator

from solvus.arrays import Indices
from solvus.chemistry.molecules import Molecule

NAMES = tuple(f"fcfp4_{bit}" for bit in range(1024))

_GENERATOR = rdFingerprintGenerator.GetMorganGenerator(
    radius=2,
    fpSize=len(NAMES),
    atomInvariantsGenerator=rdFingerprintGenerator.GetMorganFeatureAtomInvGen(),
)


def describe(molecules: Sequence[Molecule]) -> list[Indices]:
    return [_GENERATOR.GetFingerprintAsNumPy(molecule.parent) for molecule in molecules]
