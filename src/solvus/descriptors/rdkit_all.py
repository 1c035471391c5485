"""Every descriptor in RDKit's standard list."""

from rdkit import Chem, rdBase
from rdkit.Chem import Descriptors

NAMES = tuple(name for name, _ in Descriptors.descList)


def calculate(mol: Chem.Mol) -> list[float]:
    with rdBase.BlockLogs():
        return list(Descriptors.CalcMolDescriptors(mol, missingVal=float("nan")).values())
