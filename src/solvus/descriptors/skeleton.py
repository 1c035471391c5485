"""A molecule's heavy atoms and bonds as arrays: the work that several families share."""

from functools import cached_property, lru_cache

import numpy as np
from rdkit import Chem, rdBase
from rdkit.Chem import rdPartialCharges

from solvus.arrays import Floats, Indices, Mask
from solvus.chemistry.graphs import without_hydrogen_atoms

# Lower case is aromatic, "H" is one hydrogen or more, and "=" is a double or triple bond.
KINDS = (
    "CH3", "C", "C=", "cH", "c", "NH", "N", "nH", "n", "OH", "O", "O=", "S", "F", "Cl", "BrI", "X",
)  # fmt: skip
BOND_TYPES = {"single": 1.0, "double": 2.0, "triple": 3.0, "aromatic": 1.5}
LONGEST_PATH = 10  # atoms
_MOST_PATHS = 50_000  # enough for C60; a cluster of metal atoms can have millions
_KIND_OF_ELEMENT = {9: "F", 16: "S", 17: "Cl", 35: "BrI", 53: "BrI"}
_TABLE = Chem.GetPeriodicTable()
_OUTER_ELECTRONS = np.array([_TABLE.GetNOuterElecs(element) for element in range(119)])
_PERIODS = np.array([_TABLE.GetRow(element) for element in range(119)])


class Skeleton:
    """The graph without its hydrogens. Arrays have one entry for each atom unless they say not."""

    def __init__(self, parent: Chem.Mol) -> None:
        # A copy, because RDKit leaves its matrices and charges on the molecule it is given.
        with rdBase.BlockLogs():
            self.mol = Chem.Mol(without_hydrogen_atoms(parent))
        self.size: int = self.mol.GetNumAtoms()
        self.atoms = [self.mol.GetAtomWithIdx(index) for index in range(self.size)]
        facts = [
            (
                atom.GetAtomicNum(),
                atom.GetTotalNumHs(),
                atom.GetFormalCharge(),
                atom.GetIsAromatic(),
            )
            for atom in self.atoms
        ]
        self.elements, self.hydrogens, self.charges, aromatic = np.array(facts, np.intp).T
        self.aromatic: Mask = aromatic > 0
        # RDKit gives a dative bond an order in one direction only.
        orders = Chem.GetAdjacencyMatrix(self.mol, useBO=True, force=True)
        self.orders: Floats = np.maximum(orders, orders.T)  # (atoms, atoms)
        self.bonded: Mask = self.orders > 0  # (atoms, atoms)
        self.degrees: Indices = self.bonded.sum(axis=1)

    @cached_property
    def bonds(self) -> tuple[Indices, Indices]:
        """The two atoms of each bond."""
        first, second = self.bonded.nonzero()
        return first[first < second], second[first < second]

    @cached_property
    def bond_counts(self) -> Indices:
        """How many bonds of each of `BOND_TYPES` an atom has, shape (atoms, types)."""
        return np.equal.outer(list(BOND_TYPES.values()), self.orders).sum(axis=2).T

    @cached_property
    def distances(self) -> Indices:
        """Bonds between each two atoms; zero between atoms that nothing connects."""
        distances = Chem.GetDistanceMatrix(self.mol)
        return np.where(distances < self.size, distances, 0).astype(np.intp)

    @cached_property
    def kinds(self) -> Indices:
        """Each atom's place in `KINDS`."""
        unsaturated = self.orders.max(axis=1) >= 2
        facts = (self.elements, self.hydrogens, self.aromatic, unsaturated)
        return np.array(list(map(_kind, *(fact.tolist() for fact in facts))), np.intp)

    @cached_property
    def valence_electrons(self) -> Indices:
        """Outer electrons that are not in bonds to hydrogen."""
        return _OUTER_ELECTRONS[self.elements] - self.hydrogens

    @cached_property
    def valence_degrees(self) -> Floats:
        """Kier and Hall's valence delta."""
        core = self.elements - _OUTER_ELECTRONS[self.elements]
        return self.valence_electrons / np.maximum(core - 1, 1)

    @cached_property
    def intrinsic_states(self) -> Floats:
        """Kier and Hall's I = ((2 / period)² valence electrons + 1) / degree."""
        screened = (2 / _PERIODS[self.elements]) ** 2 * self.valence_electrons
        return (screened + 1) / np.maximum(self.degrees, 1)

    @cached_property
    def partial_charges(self) -> Floats:
        """Gasteiger's charges; zero where an element without parameters spoils them."""
        with rdBase.BlockLogs():
            rdPartialCharges.ComputeGasteigerCharges(self.mol)
        charges = np.array([atom.GetDoubleProp("_GasteigerCharge") for atom in self.atoms])
        return np.where(np.isfinite(charges), charges, 0.0)

    @cached_property
    def paths(self) -> list[Indices]:
        """Paths of 1 to `LONGEST_PATH` atoms, each from both ends: arrays of (length, paths).

        A length that has more than `_MOST_PATHS` is the last to have any.
        """
        slots = np.arange(self.degrees.max())
        by_bond = np.argsort(~self.bonded, axis=1, kind="stable")[:, : len(slots)]
        # An atom fills its spare slots itself, and so they are refused as already visited.
        itself = np.arange(self.size)
        neighbours = np.where(slots < self.degrees[:, None], by_bond, itself[:, None]).T
        paths = [itself[None]]
        while len(paths) < LONGEST_PATH:
            shorter = paths[-1] if paths[-1].shape[1] <= _MOST_PATHS else paths[-1][:, :0]
            steps = neighbours.take(shorter[-1], axis=1)
            slot, path = (steps != shorter[:, None]).all(axis=0).nonzero()
            paths.append(np.concatenate([shorter.take(path, axis=1), steps[slot, path][None]]))
        return paths


@lru_cache(maxsize=256)
def skeleton_of(parent: Chem.Mol) -> Skeleton:
    return Skeleton(parent)


@lru_cache(maxsize=1024)
def _kind(element: int, hydrogens: int, aromatic: bool, unsaturated: bool) -> int:
    with_hydrogen = "H" if hydrogens else ""
    if element in (6, 7) and aromatic:
        kind = ("c" if element == 6 else "n") + with_hydrogen
    elif element == 6:
        kind = "C=" if unsaturated else "CH3" if hydrogens >= 3 else "C"
    elif element == 7:
        kind = "N" + with_hydrogen
    elif element == 8:
        kind = "O=" if unsaturated else "O" + with_hydrogen
    else:
        kind = _KIND_OF_ELEMENT.get(element, "X")
    return KINDS.index(kind)
