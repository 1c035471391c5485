"""Every descriptor in RDKit's standard list."""

from collections.abc import Sequence

from rdkit import Chem, rdBase
from rdkit.Chem import Descriptors

from solvus.chemistry.molecules import Molecule

NAMES = tuple(name for name, _ in Descriptors.descList)


def describe(molecules: Sequence[Molecule]) -> list[list[float]]:
    return [_calculate(molecule.parent) for molecule in molecules]


def _calculate(mol: Chem.Mol) -> list[float]:
    with rdBase.BlockLogs():
        return list(Descriptors.CalcMolDescriptors(mol, missingVal=float("nan")).values())
