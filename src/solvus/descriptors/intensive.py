"""Fifteen descriptors of what a molecule is made of, most of them divided by its size.

Few enough for a kernel to weigh on a small table, and comparable between water and a drug.
"""

import math
from collections.abc import Sequence

from rdkit import Chem
from rdkit.Chem import rdMolDescriptors

from solvus.chemistry.molecules import Molecule

_SHARES = {
    name: Chem.MolFromSmarts(pattern)
    for name, pattern in {
        "donor_share": "[#7,#8;!H0]",
        "acceptor_share": "[#8,$([#7;X1,X2]),$([NX3;!$(N-a);!$(N-*=*)])]",
        "aromatic_share": "a",
        "halogen_share": "[F,Cl,Br,I]",
        "nitrogen_share": "[#7]",
        "dipole_share": "[$(O=*),$(N#*)]",
        "acid_share": "[OH][C,S,P]=O",
        "ring_share": "[R]",
    }.items()
}

NAMES = (
    "log_heavy_atoms",
    "logp",
    "logp_per_atom",
    "refractivity_per_atom",
    "polar_area_per_atom",
    "rotatable_bonds_per_atom",
    "fraction_sp3",
    *_SHARES,
)


def describe(molecules: Sequence[Molecule]) -> list[list[float]]:
    return [_calculate(molecule.parent) for molecule in molecules]


def _calculate(mol: Chem.Mol) -> list[float]:
    atoms = mol.GetNumHeavyAtoms()
    logp, refractivity = rdMolDescriptors.CalcCrippenDescriptors(mol)
    return [
        math.log(atoms),
        logp,
        logp / atoms,
        refractivity / atoms,
        rdMolDescriptors.CalcTPSA(mol) / atoms,
        rdMolDescriptors.CalcNumRotatableBonds(mol) / atoms,
        rdMolDescriptors.CalcFractionCSP3(mol),
        *(len(mol.GetSubstructMatches(group)) / atoms for group in _SHARES.values()),
    ]
