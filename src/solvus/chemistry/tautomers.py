"""The canonical tautomer: RDKit's search, with our own moves and score.

RDKit's default moves also shift hydrogen along carbon chains. That merges compounds that come in
different bottles (an aldose and its ketose, a quinone and a vinyl quinol) and can take half a
second for one molecule. Here hydrogen moves freely between heteroatoms, and to or from carbon
only in the groups where chemists draw both forms.
"""

import json
from functools import cache

from rdkit import Chem
from rdkit.Chem.MolStandardize import rdMolStandardize

_BENZENE = "[c;!$(c=*)]1" + "[c;!$(c=*)]" * 5 + "1"
# Amides, phenols, acids and aromatic amines are already the preferred form, so they never give.
_DONOR = f"[$([nH]),$([O,S;H1]-[c;!$({_BENZENE})]),$([O,S,N;!H0]-[C,N]=[#6,N])]"
_ACCEPTOR = "[#7X2,OX1,SX1]"
_LINK = "[#6X3,#7X2]"
_SP2_OR_HETERO = "[#6X3,#7,#8,#16]"
# A carbon whose hydrogen is all that keeps its ring from being aromatic.
_RING_BREAKER = f"[CX4;!H0;$(C1{f'~{_SP2_OR_HETERO}' * 4}1),$(C1{f'~{_SP2_OR_HETERO}' * 5}1)]"

# In each move the first atom gives a hydrogen to the last, and the bonds between them alternate.
_HETEROATOM_SHIFTS = [
    _DONOR + f"-{_LINK}=,:{_LINK}" * links + f"-{_LINK}=,:{_ACCEPTOR}" for links in range(5)
]
_CARBON_MOVES = [
    "[O,S;H1]-[C]=[#6]",  # enol to ketone
    "[O,S;H1]-[#6]=[#6]-[#6,#7]=[C]",
    "[O,S;H1]-[c;!$(c1ccccc1)]=,:[c]",  # hydroxyindole to oxindole
    "[N;!H0;!$(N-*=[O,S])]-[C]=[C;!$(C-[#6,#7,#16]=,#[O,N])]",  # plain enamine to imine
    "[nH]-,:[c]=[C]",
    "[CX4;!H0;$(C-[C,N]=O)]-[C]=[NX2;!$(N-[#7,#8])]",  # keto-imine to enaminone
    "[CX4;!H0;$(C1C(=[N,O])C=CC(=[N,O])C1)]-[C]=[N,O]",  # a quinol's diketo form
    "[CX4;!H0]-[NX2]=[O]",  # nitroso to oxime
    f"{_RING_BREAKER}-[#6,#7;R;!$(C(=[O,S])[#7,#8,#16])]=[O,S,N]",
    f"{_RING_BREAKER}-[#6;R]=,:[#6,#7;R]-[#6,#7;R]=[O,S,N]",
]
_HAS_DONOR = Chem.MolFromSmarts(_DONOR)
_HAS_CARBON_MOVE = Chem.MolFromSmarts("[" + ",".join(f"$({move})" for move in _CARBON_MOVES) + "]")

_ATOMS_SEARCHED = 8000
_PREFERENCES = [
    (Chem.MolFromSmarts(pattern), points)
    for pattern, points in {
        _BENZENE: 100,
        "[#6]=O": 10,
        "O=[#6][#7,#8]": 1,
        "[#6]=S": 9,
        "[a]": 1,
        "[OH]c:c:c(=O):o": 8,  # 4-hydroxycoumarins, such as warfarin
        "c=[N,C]": -12,
        "C=N[OH]": 4,
        "[N;!H0]C=CC=O": 2,
        "[O,S;H1]C=*": -1,
        "[NH]=C": -1,
    }.items()
]


@cache
def _search(moves: tuple[str, ...], most_tautomers: int) -> rdMolStandardize.TautomerEnumerator:
    settings = rdMolStandardize.CleanupParameters()
    listed = [{"name": move, "smarts": move} for move in moves]
    rdMolStandardize.UpdateParamsFromJSON(settings, json.dumps({"tautomerTransformData": listed}))
    # By default RDKit erases the stereo of any atom or bond that a move touches.
    settings.tautomerRemoveSp3Stereo = False
    settings.tautomerRemoveBondStereo = False
    settings.maxTautomers = most_tautomers
    return rdMolStandardize.TautomerEnumerator(settings)


def _score(tautomer: Chem.Mol) -> int:
    return sum(points * len(tautomer.GetSubstructMatches(group)) for group, points in _PREFERENCES)


def canonical_tautomer(mol: Chem.Mol) -> Chem.Mol:
    # Most molecules need no search, and most of the rest only the quicker one among heteroatoms.
    if not mol.HasSubstructMatch(_HAS_CARBON_MOVE):
        if not mol.HasSubstructMatch(_HAS_DONOR):
            return mol
        mol = _best(mol, _HETEROATOM_SHIFTS)
        if not mol.HasSubstructMatch(_HAS_CARBON_MOVE):
            return mol
    return _best(mol, _HETEROATOM_SHIFTS + _CARBON_MOVES)


def _best(mol: Chem.Mol, moves: list[str]) -> Chem.Mol:
    # A peptide has millions of tautomers. Its search is cut short, so it starts from a fixed order.
    search = _search(tuple(moves), 2 ** (_ATOMS_SEARCHED // mol.GetNumAtoms()).bit_length())
    return search.Canonicalize(Chem.MolFromSmiles(Chem.MolToSmiles(mol)) or mol, _score)
