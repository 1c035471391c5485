"""Whether a compound's solubility in water depends on the pH."""

from rdkit import Chem

from solvus.chemistry.molecules import Molecule

_ACID = Chem.MolFromSmarts(
    "[$([OH][C,S,P]=O),$([nH]1nnnc1),$([nH]1nncn1),$([NH](S(=O)=O)[c,$(C=O)])]"
)
_BASE = Chem.MolFromSmarts(
    "[$([NX3;+0;!$(N-[!C]);!$(N-C=,#*)]),$([NX2;!$(N-[#7,#8,S]);!$(NC=O)]=C[NX3]),"
    "$([nX2]1ccccc1),$([nX2]1c[nX3]cc1)]"
)


def ionisable_as(solute: Molecule) -> str:
    """`an acid`, `a base`, `an acid and a base`, or nothing for a neutral compound."""
    groups = {"an acid": _ACID, "a base": _BASE}
    return " and ".join(
        kind for kind, group in groups.items() if solute.parent.HasSubstructMatch(group)
    )
