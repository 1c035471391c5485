"""Size, polarity and surface descriptors: those of RDKit that are worth their cost."""

from collections.abc import Sequence

from rdkit import Chem
from rdkit.Chem import rdMolDescriptors

from solvus.chemistry.molecules import Molecule

_TOTALS = (
    "mass", "lipophilicity", "refractivity", "polar_area", "polar_hydrogens", "hydrogens",
    "nitrogens_and_oxygens", "aromatic_rings", "aromatic_heterocycles", "hall_kier_alpha",
)  # fmt: skip
_LOGP_PER_HYDROGEN = 0.123  # Wildman and Crippen's value for hydrogen on carbon

NAMES = (
    "heavy_atoms",
    "fraction_sp3",
    "distinct_atom_share",
    *_TOTALS,
    *(f"{name}_per_atom" for name in _TOTALS),
    *(f"SlogP_VSA{number}" for number in range(1, 13)),
    *(f"SMR_VSA{number}" for number in range(1, 11)),
    *(f"PEOE_VSA{number}" for number in range(1, 15)),
    *(f"MQN{number}" for number in range(1, 43)),
)


def describe(molecules: Sequence[Molecule]) -> list[list[float]]:
    return [_calculate(molecule.parent) for molecule in molecules]


def _calculate(mol: Chem.Mol) -> list[float]:
    heavy_atoms = mol.GetNumHeavyAtoms()
    hydrogens = mol.GetNumAtoms(onlyExplicit=False) - heavy_atoms
    polar_hydrogens = rdMolDescriptors.CalcNumLipinskiHBD(mol)
    logp_surfaces = rdMolDescriptors.SlogP_VSA_(mol)
    # The call above has typed the heavy atoms. Typing hydrogens too would double the cost.
    atoms = rdMolDescriptors._CalcCrippenContribs(mol)
    totals = [
        rdMolDescriptors._CalcMolWt(mol),
        sum(logp for logp, _ in atoms) + _LOGP_PER_HYDROGEN * (hydrogens - polar_hydrogens),
        sum(refractivity for _, refractivity in atoms),
        rdMolDescriptors.CalcTPSA(mol),
        polar_hydrogens,
        hydrogens,
        rdMolDescriptors.CalcNumLipinskiHBA(mol),
        rdMolDescriptors.CalcNumAromaticRings(mol),
        rdMolDescriptors.CalcNumAromaticHeterocycles(mol),
        rdMolDescriptors.CalcHallKierAlpha(mol),
    ]
    # Symmetric molecules pack well and melt high.
    ranks = Chem.CanonicalRankAtoms(mol, breakTies=False, includeChirality=False)
    return [
        heavy_atoms,
        rdMolDescriptors.CalcFractionCSP3(mol),
        len(set(ranks)) / len(ranks),
        *totals,
        *(total / heavy_atoms for total in totals),
        *logp_surfaces,
        *rdMolDescriptors.SMR_VSA_(mol),
        *rdMolDescriptors.PEOE_VSA_(mol),
        *rdMolDescriptors.MQNs_(mol),
    ]
