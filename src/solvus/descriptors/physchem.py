"""Size and polarity, in total and per heavy atom.

RDKit's surface-area and quantum-number descriptors would triple the cost, and did not lower the
error on unseen solutes.
"""

from collections.abc import Sequence

from rdkit import Chem
from rdkit.Chem import rdMolDescriptors

from solvus.chemistry.molecules import Molecule

_TOTALS = (
    "mass",
    "lipophilicity",
    "refractivity",
    "polar_area",
    "polar_hydrogens",
    "hydrogens",
    "nitrogens_and_oxygens",
    "rings",
    "aromatic_rings",
    "aromatic_heterocycles",
)
_LOGP_PER_HYDROGEN = 0.123  # Wildman and Crippen's value for hydrogen on carbon

NAMES = ("heavy_atoms", "fraction_sp3", *_TOTALS, *(f"{name}_per_atom" for name in _TOTALS))


def describe(molecules: Sequence[Molecule]) -> list[list[float]]:
    return [_calculate(molecule.parent) for molecule in molecules]


def _calculate(mol: Chem.Mol) -> list[float]:
    heavy_atoms = mol.GetNumHeavyAtoms()
    hydrogens = mol.GetNumAtoms(onlyExplicit=False) - heavy_atoms
    polar_hydrogens = rdMolDescriptors.CalcNumLipinskiHBD(mol)
    # Heavy atoms only: typing the hydrogens too would double the cost.
    logp, refractivity = map(sum, zip(*rdMolDescriptors._CalcCrippenContribs(mol), strict=True))
    totals = [
        rdMolDescriptors._CalcMolWt(mol),
        logp + _LOGP_PER_HYDROGEN * (hydrogens - polar_hydrogens),
        refractivity,
        rdMolDescriptors.CalcTPSA(mol),
        polar_hydrogens,
        hydrogens,
        rdMolDescriptors.CalcNumLipinskiHBA(mol),
        rdMolDescriptors.CalcNumRings(mol),
        rdMolDescriptors.CalcNumAromaticRings(mol),
        rdMolDescriptors.CalcNumAromaticHeterocycles(mol),
    ]
    per_atom = [total / heavy_atoms for total in totals]
    return [heavy_atoms, rdMolDescriptors.CalcFractionCSP3(mol), *totals, *per_atom]
