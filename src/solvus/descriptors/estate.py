"""Predicted logS and logP, and electrotopological states by type of atom and by type of bond.

Hall and Kier, J. Chem. Inf. Comput. Sci. 35 (1995) 1039. An atom's type spells its double, triple,
aromatic and single bonds to heavy atoms, then its element and hydrogens: `dssC`, `sOH`.
"""

from collections.abc import Sequence
from functools import lru_cache
from itertools import combinations_with_replacement

import numpy as np
from rdkit import Chem
from rdkit.Chem import rdMolDescriptors

from solvus.arrays import Floats, Indices
from solvus.chemistry.molecules import Molecule
from solvus.descriptors import properties
from solvus.descriptors.skeleton import BOND_TYPES, KINDS, Skeleton, skeleton_of

_ATOM_TYPES = (
    "sCH3", "dCH2", "ssCH2", "tCH", "dsCH", "aaCH", "sssCH", "ddC", "tsC", "dssC", "aasC", "daaC",
    "aaaC", "ssssC", "sNH2", "dNH", "ssNH", "aaNH", "tN", "dN", "ddN", "dsN", "aaN", "sssN", "dssN",
    "aasN", "aaaN", "ssssN", "sOH", "sO", "dO", "ssO", "aaO", "sSH", "dS", "ssS", "aaS", "sssS",
    "dssS", "ddssS", "sssP", "dsssP", "sssB", "ssssSi", "ssSe", "ssssSn", "sF", "sCl", "sBr", "sI",
    "other_atom",
)  # fmt: skip
_KINDS_IN_BOND = {
    "single": tuple(kind for kind in KINDS if kind not in ("nH", "O=")),
    "double": ("C=", "c", "NH", "N", "O=", "S", "X"),
    "triple": ("C=", "N"),
    "aromatic": ("cH", "c", "nH", "n", "O", "S"),
}
_BONDS = [
    (bond, *ends)
    for bond, kinds in _KINDS_IN_BOND.items()
    for ends in combinations_with_replacement(kinds, 2)
]
_BOND_TYPES = (*map("_".join, _BONDS), "other_bond")
_BOND_COLUMNS = {
    (BOND_TYPES[bond], KINDS.index(first), KINDS.index(second)): column
    for column, (bond, *ends) in enumerate(_BONDS)
    for first, second in (ends, ends[::-1])
}

_INDICES = tuple(
    name
    for level, types in (("atom", _ATOM_TYPES), ("bond", _BOND_TYPES))
    for name in (
        *(f"estate_{total}_{each}" for total in ("sum", "count") for each in types),
        f"estate_lowest_{level}",
        f"estate_highest_{level}",
    )
)
NAMES = (*properties.NAMES[:2], *_INDICES)


def describe(molecules: Sequence[Molecule]) -> Floats:
    indices = [_calculate(skeleton_of(molecule.parent)) for molecule in molecules]
    logs_and_logp = properties.describe(molecules)[:, :2]
    return np.hstack([logs_and_logp, np.reshape(indices, (len(molecules), len(_INDICES)))])


def _calculate(skeleton: Skeleton) -> Floats:
    atom_states = np.array(rdMolDescriptors.CalcEStateIndices(skeleton.mol))
    return np.concatenate(
        [
            *_totals(atom_states, _atom_columns(skeleton), len(_ATOM_TYPES)),
            *_totals(_bond_states(skeleton), _bond_columns(skeleton), len(_BOND_TYPES)),
        ]
    )


def _totals(states: Floats, columns: Indices, width: int) -> list[Floats | Indices]:
    extremes = np.array([states.min(), states.max()] if len(states) else [0.0, 0.0])
    return [np.bincount(columns, states, width), np.bincount(columns, minlength=width), extremes]


def _bond_states(skeleton: Skeleton) -> Floats:
    """S_i = I_i + sum_j (I_i - I_j) / (d_ij + 1)², as for atoms but on the graph of bonds.

    A bond's I is the geometric mean of its atoms'.
    """
    first, second = skeleton.bonds
    intrinsic = np.sqrt(
        np.abs(skeleton.intrinsic_states[first] * skeleton.intrinsic_states[second])
    )
    to_atoms = np.minimum(skeleton.distances[first], skeleton.distances[second])
    apart = np.minimum(to_atoms[:, first], to_atoms[:, second]) + 1
    return intrinsic + ((intrinsic[:, None] - intrinsic) / (apart + 1) ** 2).sum(axis=1)


def _atom_columns(skeleton: Skeleton) -> Indices:
    facts = np.column_stack([skeleton.elements, skeleton.hydrogens, skeleton.bond_counts])
    return np.array([_atom_column(*atom) for atom in facts.tolist()])


@lru_cache(maxsize=1024)
def _atom_column(
    element: int, hydrogens: int, single: int, double: int, triple: int, aromatic: int
) -> int:
    bonds = "d" * double + "t" * triple + "a" * aromatic + "s" * single
    suffix = {0: "", 1: "H"}.get(hydrogens, f"H{hydrogens}")
    name = bonds + Chem.GetPeriodicTable().GetElementSymbol(element) + suffix
    return _ATOM_TYPES.index(name if name in _ATOM_TYPES else "other_atom")


def _bond_columns(skeleton: Skeleton) -> Indices:
    first, second = skeleton.bonds
    facts = (skeleton.orders[first, second], skeleton.kinds[first], skeleton.kinds[second])
    bonds = zip(*(fact.tolist() for fact in facts), strict=True)
    return np.array([_BOND_COLUMNS.get(bond, len(_BONDS)) for bond in bonds], np.intp)
