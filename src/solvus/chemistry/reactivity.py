"""Pairs of a compound and a solvent that plainly react. Silence does not mean that they do not."""

from functools import cache, lru_cache
from typing import NamedTuple

from rdkit import Chem

from solvus.chemistry.molecules import Molecule

_GROUPS = {
    "primary amine": "[NX3H2;$(N[CX4]),$(Nc(:c):c),$(N[NX3]),$(N[OX2])]",
    "alkylamine": "[NX3;!H0;+0;$(N[CX4]),$([NH2][NX3]);!$(N[C,S,P]=[O,S,N]);!$(Na)]",
    "amine": "[NX3;!H0;+0;$(N[#6]);!$(N[C,S,P]=[O,S,N])]",
    "base": "[$([NX3;+0;!$(N~[!C;!#1]);!$(NC=,#*)]),$([NX2;!$(N[!#6]);!$(NC=O)]=C[NX3])]",
    "pyridine": "[nX2]1ccccc1",
    "acid": "[OH][$([CX3]=O),$(S(=O)=O),$(P=O)]",
    "carboxylic acid": "[OH][CX3]=O",
    "formic acid": "[OH][CH1]=O",
    "sulfonic acid": "[OH]S(=O)=O",
    "alcohol": "[OH][CX4]",
    "hydroxyl": "[OH][CX4,c]",
    "water or alcohol": "[$([OH2]),$([OH][CX4])]",
    "ketone": "[CX3](=O)([#6])[#6]",
    "aldehyde": "[CX3H1](=O)[#6]",
    "light ester": "[CX3;H1,$(C[CH3])](=O)[OX2][CH3,CH2]",
    "anhydride": "[CX3](=O)[OX2][CX3]=O",
    "acylating agent": "[$([C,S,P](=O)[Cl,Br]),$(C(=O)OC=O),$(C(=[O,S])=N)]",
    "acid halide": "[C,S,P](=O)[Cl,Br]",
    "alkylating agent": "[$([CH2]([Cl,Br,I])[c,$(C=[O,C])]),$([CH2][Br,I]),$([CH2]OS(=O)=O)]",
    "gem-dichloride": "[CH2](Cl)Cl",
    "boronic acid": "B([OH])[OH]",
    "Boc or acetal": "[$([CH3]C([CH3])([CH3])OC(=O)N),$([CX4]([OX2][CX4;!R])[OX2][CX4;!R])]",
    "thiol": "[SX2H][#6]",
    "sulfoxide": "[SX3](=O)([#6])[#6]",
    "formamide": "[CH1](=O)[NX3]",
}


class _Rule(NamedTuple):
    """`needs_free_base`: a salt of the amine does not react so."""

    in_compound: str
    in_solvent: str
    outcome: str
    needs_free_base: bool = False


_RULES = (
    _Rule("primary amine", "ketone", "a primary amine forms an imine with a ketone", True),
    _Rule("alkylamine", "light ester", "an amine is slowly acylated by an ester", True),
    _Rule("alkylamine", "gem-dichloride", "an amine is slowly alkylated by it", True),
    _Rule("amine", "formic acid", "an amine is formylated by it", True),
    _Rule("amine", "anhydride", "an amine is acylated by an anhydride"),
    _Rule("hydroxyl", "anhydride", "a hydroxyl group is acylated by an anhydride"),
    _Rule("alcohol", "carboxylic acid", "an alcohol is slowly esterified by an acid"),
    _Rule("base", "acid", "a base forms a salt with an acid", True),
    _Rule("pyridine", "formic acid", "a base forms a salt with an acid", True),
    _Rule("acid", "base", "an acid forms a salt with a base"),
    _Rule("acid", "pyridine", "an acid forms a salt with a base"),
    _Rule("sulfonic acid", "alcohol", "a sulfonic acid forms mutagenic esters with an alcohol"),
    _Rule("aldehyde", "alcohol", "an aldehyde forms acetals with an alcohol"),
    _Rule("boronic acid", "alcohol", "a boronic acid forms esters with an alcohol"),
    _Rule("acylating agent", "water or alcohol", "an acylating agent is solvolysed"),
    _Rule("acid halide", "sulfoxide", "an acid halide can react violently with a sulfoxide"),
    _Rule("acid halide", "formamide", "an acid halide reacts with a formamide"),
    _Rule("alkylating agent", "base", "an alkylating agent quaternises an amine"),
    _Rule("alkylating agent", "pyridine", "an alkylating agent quaternises an amine"),
    _Rule("Boc or acetal", "formic acid", "a Boc group or an acetal is cleaved by it"),
    _Rule("thiol", "sulfoxide", "a thiol is oxidised by a sulfoxide"),
)


def reaction(compound: Molecule, solvent: Molecule) -> str:
    """How the two react, or nothing. The counter-ion of a salt counts too."""
    ours, theirs = _groups_in(compound.solid_smiles), _groups_in(solvent.smiles)
    is_protonated = compound.is_salt and not any("+" in each for each in compound.partners)
    for rule in _RULES:
        is_spared = rule.needs_free_base and is_protonated
        if rule.in_compound in ours and rule.in_solvent in theirs and not is_spared:
            return rule.outcome
    return ""


def react_together(one: Molecule, other: Molecule) -> bool:
    """For two solvents, neither of which is the compound."""
    return bool(reaction(one, other) or reaction(other, one))


@lru_cache(maxsize=1024)
def _groups_in(smiles: str) -> frozenset[str]:
    mol = Chem.MolFromSmiles(smiles)
    return frozenset(name for name, group in _patterns().items() if mol.HasSubstructMatch(group))


@cache
def _patterns() -> dict[str, Chem.Mol]:
    return {name: Chem.MolFromSmarts(smarts) for name, smarts in _GROUPS.items()}
