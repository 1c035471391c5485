"""Molecules as the networks read them: graphs, conformers or SMILES. Needs no PyTorch."""

from collections.abc import Sequence
from typing import Any

import numpy as np
from numpy.typing import NDArray

from solvus.chemistry.conformers import Conformers, to_conformers
from solvus.chemistry.graphs import Graphs, to_graphs
from solvus.chemistry.molecules import Molecule
from solvus.chemistry.smiles_tokens import Texts
from solvus.errors import SolvusError, require_among

Structures = Graphs | Conformers | Texts
KINDS: dict[str, type] = {"graph": Graphs, "conformer": Conformers, "smiles": Texts}
STRUCTURE_TYPES: dict[str, type] = {each.__name__: each for each in KINDS.values()}

# The arrays whose entries are row numbers, and an array that has those rows.
_POINTS_INTO = {
    "owners": "sizes",
    "sources": "atoms",
    "targets": "atoms",
    "senders": "atoms",
    "receivers": "atoms",
    "incoming": "bonds",
    "feeding": "bonds",
    "triplets": "distances",
}
_PAIR_ARRAYS = ("senders", "receivers", "distances", "triplets", "cosines")


def represent(kind: str, molecules: Sequence[Molecule]) -> Structures:
    """The parent compounds as a "graph", a "conformer" or a "smiles" each."""
    require_among("kind of structure", [kind], list(KINDS))
    if kind == "smiles":
        return Texts.of([molecule.smiles for molecule in molecules])
    parents = [molecule.parent for molecule in molecules]
    return to_graphs(parents) if kind == "graph" else to_conformers(parents)


def concatenate(parts: Sequence[Structures]) -> Structures:
    if len({type(part) for part in parts}) != 1:
        raise SolvusError("structures to be joined must be of one kind, and at least one batch")
    alike: Sequence[Any] = parts
    return parts[0].join(alike)


def graphs_of(structures: Graphs | Conformers) -> Graphs:
    return structures.graphs if isinstance(structures, Conformers) else structures


def graph_inputs(
    structures: Graphs | Conformers, names: Sequence[str], reach: float, *, rounded: bool = False
) -> dict[str, NDArray]:
    """The named arrays of a batch, with a last molecule of filler, whose result is dropped.

    The filler has no features and touches no other molecule. It spares a network arrays without
    rows, and the padding of `incoming` and `feeding` points at its first edge. With `rounded` it
    fills each array up to one of a few sizes: a CPU compiles a bfloat16 kernel for each shape.
    """
    holders: dict[str, Any] = dict.fromkeys(names, graphs_of(structures))
    holders["triangles"] = structures
    if isinstance(structures, Conformers) and reach:
        holders |= dict.fromkeys(_PAIR_ARRAYS, structures.pairs(reach))
    arrays = {name: getattr(holders[name], name) for name in names}
    filled = {}
    for name, values in arrays.items():
        rows = len(values) + 1 if name == "sizes" else _filled_rows(len(values), rounded)
        filler = len(arrays[_POINTS_INTO[name]]) if name in _POINTS_INTO else 0
        filled[name] = np.empty((rows, *values.shape[1:]), values.dtype)
        filled[name][: len(values)] = values
        filled[name][len(values) :] = reach if name == "distances" else filler
    return filled


def _filled_rows(rows: int, rounded: bool) -> int:
    least = rows + 2  # edges come in twos
    step = max(32, 2 ** (least.bit_length() - 5)) if rounded else 1
    return -(-least // step) * step
