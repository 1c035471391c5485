"""What else is in the crystal: the descriptors that tell a salt from its parent."""

from collections.abc import Sequence

from rdkit.Chem import GetFormalCharge, rdMolDescriptors

from solvus.chemistry.molecules import Molecule

_HALIDES = {"Cl", "Br", "I", "[Cl-]", "[Br-]", "[I-]"}

NAMES = ("is_salt", "is_hydrate", "has_cation", "has_halide", "is_ion", "partner_mass_share")


def describe(molecules: Sequence[Molecule]) -> list[list[float]]:
    return [_calculate(molecule) for molecule in molecules]


def _calculate(molecule: Molecule) -> list[float]:
    return [
        molecule.is_salt,
        molecule.is_hydrate,
        any(partner.endswith(("+]", "+2]", "+3]")) for partner in molecule.partners),
        any(partner in _HALIDES for partner in molecule.partners),
        GetFormalCharge(molecule.parent) != 0,
        1 - rdMolDescriptors._CalcMolWt(molecule.parent) / molecule.molar_mass,
    ]
