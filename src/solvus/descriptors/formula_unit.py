"""The whole solid by its elements, and its partners by kind: what a salt's parent leaves out."""

from collections.abc import Sequence

from rdkit import Chem, rdBase
from rdkit.Chem import rdMolDescriptors

from solvus.chemistry.molecules import Molecule

_ELEMENT_GROUPS = {
    "alkali_metal": "Li Na K Rb Cs",
    "magnesium": "Be Mg",
    "alkaline_earth": "Ca Sr Ba",
    "early_metal": "Ti Zr Hf V Nb Ta Cr Mo W Re",
    "late_metal": "Mn Fe Co Ni Cu Zn Cd",
    "noble_metal": "Ru Rh Pd Ag Os Ir Pt Au Hg",
    "main_group_metal": "Al Ga In Tl Sn Pb Bi",
    "rare_earth": "Sc Y La Ce Pr Nd Sm Eu Gd Tb Dy Ho Er Tm Yb Lu Th U",
    "metalloid": "B Si Ge As Sb Se Te",
    "fluorine": "F",
    "halogen": "Cl Br I",
    "sulfur": "S",
    "phosphorus": "P",
    "nitrogen": "N",
    "oxygen": "O",
    "carbon": "C",
}
_MEMBERS = [symbols.split() for symbols in _ELEMENT_GROUPS.values()]

NAMES = (
    *(f"unit_{group}" for group in _ELEMENT_GROUPS),
    "unit_mass",
    "parent_charge",
    "parent_copies",
    "waters",
    "other_partners",
    "partner_charge",
    "partner_carbons",
    "partner_nitrogens_and_oxygens",
    "partner_logp",
)


def describe(molecules: Sequence[Molecule]) -> list[list[float]]:
    return [_whole(molecule) + _partners(molecule) for molecule in molecules]


def _whole(molecule: Molecule) -> list[float]:
    return [
        *(sum(molecule.formula.get(symbol, 0) for symbol in symbols) for symbols in _MEMBERS),
        molecule.molar_mass,
        Chem.GetFormalCharge(molecule.parent),
        molecule.partners.count(molecule.smiles),
        molecule.partners.count("O"),
    ]


def _partners(molecule: Molecule) -> list[float]:
    if not (others := [each for each in molecule.partners if each not in (molecule.smiles, "O")]):
        return [0.0] * 5
    with rdBase.BlockLogs():
        partners = Chem.MolFromSmiles(".".join(others))
    return [
        len(others),
        Chem.GetFormalCharge(partners),
        sum(atom.GetAtomicNum() == 6 for atom in partners.GetAtoms()),
        rdMolDescriptors.CalcNumLipinskiHBA(partners),
        rdMolDescriptors.CalcCrippenDescriptors(partners)[0],
    ]
