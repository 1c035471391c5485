"""One conformer a molecule, of its heavy atoms, and the distances and angles within it."""

from collections.abc import Sequence
from dataclasses import dataclass
from functools import cached_property

import numpy as np
from numpy.typing import NDArray
from rdkit import Chem, rdBase
from rdkit.Chem import rdDepictor, rdDistGeom

from solvus.chemistry.graphs import Graphs, run_rows, to_graphs, without_hydrogen_atoms

_SEED = 1
_ATTEMPTS = 5  # a count, since a limit on time would give other results on another machine
_MOST_ATOMS = 80  # the cost of embedding grows with the cube of the size


@dataclass(frozen=True)
class Pairs:
    """Ordered pairs of atoms that lie close together, sorted by receiver."""

    senders: NDArray  # [pairs] atoms
    receivers: NDArray  # [pairs] atoms
    offsets: NDArray  # [pairs, 3] from the sender to the receiver, in Å

    @cached_property
    def distances(self) -> NDArray:
        return np.linalg.norm(self.offsets, axis=1)

    @cached_property
    def triplets(self) -> NDArray:
        """The pairs k→j and j→i of each path with k ≠ i; [triplets, 2]."""
        counts = np.bincount(self.receivers)
        first = run_rows(counts, self.senders)
        second = np.repeat(np.arange(len(self.senders)), counts[self.senders])
        return np.column_stack([first, second])[self.senders[first] != self.receivers[second]]

    @cached_property
    def cosines(self) -> NDArray:
        """Of the angle between the two steps of each triplet; [triplets]."""
        directions = self.offsets / np.maximum(self.distances, 1e-6)[:, None]
        return np.einsum("ij,ij->i", *directions[self.triplets.T])


@dataclass(frozen=True)
class Conformers:
    """Graphs with a place for each atom, about its molecule's centre."""

    graphs: Graphs
    positions: NDArray  # [atoms, 3] float32, in Å

    @staticmethod
    def join(parts: Sequence["Conformers"]) -> "Conformers":
        graphs = Graphs.join([part.graphs for part in parts])
        return Conformers(graphs, np.concatenate([part.positions for part in parts]))

    def __len__(self) -> int:
        return len(self.graphs)

    def take(self, rows: NDArray) -> "Conformers":
        return Conformers(self.graphs.take(rows), self.positions[self.graphs.atoms_of(rows)])

    @property
    def triangles(self) -> NDArray:
        """An edge's length, and the distances of its two ends from the centre, in Å; [edges, 3]."""
        start, end = self.positions[self.graphs.sources], self.positions[self.graphs.targets]
        return np.linalg.norm([end - start, start, end], axis=2).T

    def pairs(self, reach: float) -> Pairs:
        """The atoms of one molecule that are less than `reach` Å apart."""
        sizes, owners = self.graphs.sizes, self.graphs.owners
        senders = run_rows(sizes, owners)
        receivers = np.repeat(np.arange(len(owners)), sizes[owners])
        offsets = self.positions.take(receivers, axis=0) - self.positions.take(senders, axis=0)
        is_near = (np.einsum("ij,ij->i", offsets, offsets) < reach**2) & (senders != receivers)
        return Pairs(senders[is_near], receivers[is_near], offsets[is_near])


def to_conformers(molecules: Sequence[Chem.Mol]) -> Conformers:
    """A seeded ETKDG conformer of each molecule, with no hydrogens and no force field.

    A molecule that cannot be embedded, or has more than 80 heavy atoms, gets the flat
    coordinates of its drawing, with bonds of 1.5 Å.
    """
    positions = np.concatenate([np.zeros((0, 3)), *map(_positions, molecules)])
    return Conformers(to_graphs(molecules), positions.astype(np.float32))


def _positions(molecule: Chem.Mol) -> NDArray:
    with rdBase.BlockLogs():
        heavy = Chem.Mol(without_hydrogen_atoms(molecule))
        if not heavy.GetNumAtoms():
            return np.zeros((0, 3))
        if heavy.GetNumAtoms() > _MOST_ATOMS or not _embed(heavy):
            rdDepictor.Compute2DCoords(heavy, forceRDKit=True)
    positions = heavy.GetConformer().GetPositions()
    return positions - positions.mean(axis=0)


def _embed(molecule: Chem.Mol) -> bool:
    parameters = rdDistGeom.ETKDGv3()
    parameters.randomSeed = _SEED
    parameters.maxIterations = _ATTEMPTS
    try:
        return bool(rdDistGeom.EmbedMolecule(molecule, parameters) >= 0)
    except (RuntimeError, ValueError):  # some metal complexes break RDKit's bounds
        return False
