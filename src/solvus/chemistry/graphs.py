"""Molecules as one batch of graph arrays: heavy atoms are nodes, each bond is two edges."""

from collections.abc import Iterable, Sequence
from dataclasses import dataclass, fields
from functools import cached_property, lru_cache
from itertools import chain

import numpy as np
from numpy.typing import NDArray
from rdkit import Chem

_ELEMENTS = (5, 6, 7, 8, 9, 14, 15, 16, 17, 35, 53)
_SMALL_RINGS = (3, 4, 5, 6, 7)
_Hybrid, _Order, _Stereo = Chem.HybridizationType, Chem.BondType, Chem.BondStereo

# One column for each listed value of each property; a value that is not listed sets none.
# Shipped networks read these columns, so a change here means training them again.
_ATOM_COLUMNS = {
    "element": _ELEMENTS,
    "hydrogens": (0, 1, 2, 3, 4),
    "heavy neighbours": (0, 1, 2, 3, 4),
    "charge": (-1, 1),
    "hybridisation": (_Hybrid.SP, _Hybrid.SP2, _Hybrid.SP3),
    "aromatic": (True,),
    "rings": (1, 2, 3),
    "smallest ring": _SMALL_RINGS,
    "equivalent atoms": (2, 3, 4, 6),
}
_BOND_COLUMNS = {
    "order": (_Order.SINGLE, _Order.DOUBLE, _Order.TRIPLE, _Order.AROMATIC),
    "conjugated": (True,),
    "in a ring": (True,),
    "stereo": (_Stereo.STEREOZ, _Stereo.STEREOE),
}
ATOM_WIDTH = sum(map(len, _ATOM_COLUMNS.values()))
BOND_WIDTH = sum(map(len, _BOND_COLUMNS.values()))


@dataclass(frozen=True)
class Graphs:
    """Several molecules as one disconnected graph, with atoms and edges grouped by molecule.

    Edges 2k and 2k + 1 are the two directions of a bond, so `edge ^ 1` reverses an edge.
    """

    atoms: NDArray  # [atoms, ATOM_WIDTH] float32, zeros and ones
    numbers: NDArray  # [atoms] atomic numbers
    hydrogens: NDArray  # [atoms] the hydrogens on each atom
    bonds: NDArray  # [edges, BOND_WIDTH] float32, zeros and ones
    sources: NDArray  # [edges] the atom that an edge leaves
    targets: NDArray  # [edges] the atom that it enters
    sizes: NDArray  # [molecules] atoms in each
    edge_counts: NDArray  # [molecules] edges in each

    def __len__(self) -> int:
        return len(self.sizes)

    @cached_property
    def owners(self) -> NDArray:
        """The molecule of each atom; [atoms]."""
        return np.repeat(np.arange(len(self)), self.sizes)

    @cached_property
    def incoming(self) -> NDArray:
        """The edges that enter each atom, padded with the number of edges; [atoms, max degree].

        Summing rows of this table is several times faster in ONNX Runtime than scattering.
        """
        degrees = np.bincount(self.targets, minlength=len(self.atoms))
        table = np.full((len(self.atoms), degrees.max(initial=1)), len(self.targets))
        table[np.arange(table.shape[1]) < degrees[:, None]] = self.targets.argsort(kind="stable")
        return table

    @cached_property
    def feeding(self) -> NDArray:
        """For edge v→w, the edges k→v with k ≠ w, padded as `incoming` is; [edges, most]."""
        table = self.incoming[self.sources]
        if table.shape[1] == 1:
            return np.full_like(table, len(table))
        is_onward = table != (np.arange(len(table)) ^ 1)[:, None]
        return table[is_onward].reshape(len(table), -1)

    @staticmethod
    def join(parts: Sequence["Graphs"]) -> "Graphs":
        joined = {
            each.name: np.concatenate([getattr(part, each.name) for part in parts])
            for each in fields(Graphs)
        }
        starts = run_starts(np.array([len(part.atoms) for part in parts]))
        shift = np.repeat(starts, [len(part.bonds) for part in parts])
        joined["sources"] += shift
        joined["targets"] += shift
        return Graphs(**joined)

    def arrays(self, names: Sequence[str]) -> dict[str, NDArray]:
        """Fields and properties by name, as a network takes them."""
        return {name: getattr(self, name) for name in names}

    def atoms_of(self, molecules: NDArray) -> NDArray:
        """The atom rows of some molecules, in the order given."""
        return run_rows(self.sizes, molecules)

    def take(self, molecules: NDArray) -> "Graphs":
        """A batch of some of the molecules, which may repeat."""
        atoms, edges = self.atoms_of(molecules), run_rows(self.edge_counts, molecules)
        sizes, edge_counts = self.sizes[molecules], self.edge_counts[molecules]
        shift = np.repeat(run_starts(sizes) - run_starts(self.sizes)[molecules], edge_counts)
        return Graphs(
            self.atoms[atoms],
            self.numbers[atoms],
            self.hydrogens[atoms],
            self.bonds[edges],
            self.sources[edges] + shift,
            self.targets[edges] + shift,
            sizes,
            edge_counts,
        )


_NO_TABLES = (
    np.zeros((0, len(_ATOM_COLUMNS)), np.int64),
    np.zeros((0, 2 + len(_BOND_COLUMNS)), np.int64),
)


def to_graphs(molecules: Sequence[Chem.Mol]) -> Graphs:
    """The graphs of sanitised molecules. Hydrogen atoms become counts on their neighbours."""
    tables = [_tables(molecule) for molecule in molecules]
    atoms, bonds = map(np.concatenate, zip(_NO_TABLES, *tables, strict=True))
    atom_counts = np.array([len(table) for table, _ in tables], np.int64)
    edge_counts = 2 * np.array([len(table) for _, table in tables], np.int64)
    shift = np.repeat(run_starts(atom_counts), edge_counts)
    return Graphs(
        atoms=_one_hot(atoms, _ATOM_COLUMNS),
        numbers=atoms[:, 0].copy(),
        hydrogens=atoms[:, 1].copy(),
        bonds=np.repeat(_one_hot(bonds[:, 2:], _BOND_COLUMNS), 2, axis=0),
        sources=bonds[:, [0, 1]].ravel() + shift,
        targets=bonds[:, [1, 0]].ravel() + shift,
        sizes=atom_counts,
        edge_counts=edge_counts,
    )


def without_hydrogen_atoms(molecule: Chem.Mol) -> Chem.Mol:
    """The molecule with every hydrogen implicit, deuterium included."""
    if molecule.GetNumAtoms() == molecule.GetNumHeavyAtoms():
        return molecule
    return Chem.RemoveAllHs(molecule)


# Several networks read each batch in turn, and asking RDKit takes longer than running one.
@lru_cache(maxsize=1024)
def _tables(molecule: Chem.Mol) -> tuple[NDArray, NDArray]:
    molecule = without_hydrogen_atoms(molecule)
    return _atom_table(molecule), _bond_table(molecule)


# Mapping a method over a column is faster than a loop, and indexing than RDKit's iterators.
def _atom_table(molecule: Chem.Mol) -> NDArray:
    indices, rings = range(molecule.GetNumAtoms()), molecule.GetRingInfo()
    atoms = list(map(molecule.GetAtomWithIdx, indices))
    ranked = Chem.CanonicalRankAtoms(molecule, False, False, False)  # ties mark symmetry
    ranks = list(map(ranked.__getitem__, indices))
    return _table(
        map(Chem.Atom.GetAtomicNum, atoms),
        map(Chem.Atom.GetTotalNumHs, atoms),
        map(Chem.Atom.GetDegree, atoms),
        map(Chem.Atom.GetFormalCharge, atoms),
        map(Chem.Atom.GetHybridization, atoms),
        map(Chem.Atom.GetIsAromatic, atoms),
        map(rings.NumAtomRings, indices),
        map(rings.MinAtomRingSize, indices),
        map(ranks.count, ranks),
    )


def _bond_table(molecule: Chem.Mol) -> NDArray:
    bonds = list(map(molecule.GetBondWithIdx, range(molecule.GetNumBonds())))
    orders = list(map(Chem.Bond.GetBondType, bonds))
    double = _Order.DOUBLE
    return _table(
        map(Chem.Bond.GetBeginAtomIdx, bonds),
        map(Chem.Bond.GetEndAtomIdx, bonds),
        orders,
        map(Chem.Bond.GetIsConjugated, bonds),
        map(Chem.Bond.IsInRing, bonds),
        [
            each.GetStereo() if order == double else 0
            for each, order in zip(bonds, orders, strict=True)
        ],
    )


def _table(*columns: Iterable[int]) -> NDArray:
    return np.fromiter(chain(*columns), np.int64).reshape(len(columns), -1).T


def _one_hot(table: NDArray, columns: dict[str, tuple[int, ...]]) -> NDArray:
    properties = np.repeat(np.arange(len(columns)), [len(values) for values in columns.values()])
    listed = [int(value) for values in columns.values() for value in values]
    return (table[:, properties] == listed).astype(np.float32, order="C")


def run_starts(lengths: NDArray) -> NDArray:
    """The first row of each run, in an array that consists of runs of these lengths."""
    return np.cumsum(lengths) - lengths


def run_rows(lengths: NDArray, chosen: NDArray) -> NDArray:
    """The rows of the chosen runs, in an array that consists of runs of these lengths."""
    shift = np.repeat(run_starts(lengths)[chosen] - run_starts(lengths[chosen]), lengths[chosen])
    return np.arange(len(shift)) + shift
