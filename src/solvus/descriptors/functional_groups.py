"""Counts of the groups that decide how a molecule binds to a solvent and to itself."""

from collections.abc import Sequence

from rdkit import Chem

from solvus.chemistry.molecules import Molecule

PATTERNS = {
    "carboxylic_acid": "O=C[OH]",
    "aromatic_acid": "O=C([OH])c",
    "strong_acid": "[S,P](=O)[OH]",
    "alcohol": "[OH][CX4]",
    "phenol": "[OH]c",
    "ether": "[OX2]([CX4])[CX4]",
    "aryl_ether": "[OX2](c)[CX4,c]",
    "ester": "O=C[OX2H0]",
    "ketone": "O=C([#6])[#6]",
    "aldehyde": "O=[CH][#6]",
    "primary_amide": "O=C[NH2]",
    "secondary_amide": "O=C[NH1]",
    "tertiary_amide": "O=C[NH0]",
    "lactam_nh": "O=[#6]@[#7H1]",
    "imide": "O=[#6][#7][#6]=O",
    "urea": "O=[#6]([#7])[#7]",
    "aromatic_carbonyl": "O=c",
    "primary_amine": "[NH2][CX4]",
    "secondary_amine": "[NH1]([CX4])[CX4]",
    "tertiary_amine": "[NX3]([CX4])([CX4])[CX4]",
    "aromatic_nh2": "[NH2]c",
    "aromatic_nh": "[NH1]c",
    "aromatic_nr2": "[NX3H0+0]c",
    "amidine": "[NX2]=C[NX3]",
    "imine": "[NX2]=C",
    "hydrazine": "[#7]-[#7]",
    "amino_acid": "[NX3;!H0][CX4]C(=O)[OH]",
    "pyridine_n": "[nX2;r6]",
    "azole_n": "[nX2;r5]",
    "azole_nh": "[nH]",
    "substituted_azole_n": "[nX3H0]",
    "nitrile": "N#C",
    "nitro": "[N+](=O)[O-]",
    "cation": "[#7+;!$(*~[O-])]",
    "sulfonamide_nh": "S(=O)(=O)[N;!H0]",
    "sulfonyl": "S(=O)=O",
    "sulfoxide_or_phosphoryl": "[SX3,P]=O",
    "divalent_sulfur": "[#16X2]",
    "thiocarbonyl": "[SX1]",
    "fluorine": "F",
    "trifluoromethyl": "FC(F)F",
    "chlorine": "Cl",
    "heavy_halogen": "[Br,I]",
    "acidic_ch": "[CX4;!H0](Cl)Cl",
    "methyl": "[CH3]",
    "branch_point": "[CX4;D3,D4]",
    "long_chain": "[CH2;R0][CH2;R0][CH2;R0][CH2;R0]",
    "alkene": "C=C",
    "benzene": "c1ccccc1",
    "ring_fusion": "[a;x3]",
    "biaryl": "a-a",
    "internal_h_bond": "[O,N;!H0]-[#6]=,:[#6]-[#6,#7]=[O,N]",
}
_GROUPS = {name: Chem.MolFromSmarts(pattern) for name, pattern in PATTERNS.items()}

NAMES = tuple(_GROUPS)


def describe(molecules: Sequence[Molecule]) -> list[list[float]]:
    return [_calculate(molecule.parent) for molecule in molecules]


def _calculate(mol: Chem.Mol) -> list[float]:
    return [len(mol.GetSubstructMatches(group)) for group in _GROUPS.values()]
