"""What a network is trained on, and how a batch reaches it."""

import inspect
from collections.abc import Mapping
from dataclasses import dataclass, field
from typing import Any, Protocol, runtime_checkable

import numpy as np
import torch
from numpy.typing import NDArray

from solvus.chemistry.graphs import Graphs

Batch = Mapping[str, torch.Tensor]

GRAPH_ARRAYS = ("atoms", "hydrogens", "bonds", "sources", "targets", "incoming", "owners", "sizes")


class Examples(Protocol):
    """Rows that can be batched into named arrays: a network's inputs and a loss's labels."""

    def __len__(self) -> int: ...

    def batch(self, rows: NDArray) -> Mapping[str, NDArray]: ...


@runtime_checkable
class Augmented(Protocol):
    """Examples that give each epoch rows of its own."""

    def draw(self, random: np.random.Generator) -> Examples: ...


@runtime_checkable
class Padded(Protocol):
    """Examples whose batches are as wide as their widest row, so that like is batched with like."""

    @property
    def widths(self) -> NDArray: ...


@dataclass(frozen=True)
class GraphExamples:
    """Graphs, with further arrays that have one row a molecule or one row an atom."""

    graphs: Graphs
    by_molecule: Mapping[str, NDArray] = field(default_factory=dict)
    by_atom: Mapping[str, NDArray] = field(default_factory=dict)

    def __len__(self) -> int:
        return len(self.graphs)

    def take(self, rows: NDArray) -> "GraphExamples":
        atoms = self.graphs.atoms_of(rows)
        return GraphExamples(
            self.graphs.take(rows),
            {name: values[rows] for name, values in self.by_molecule.items()},
            {name: values[atoms] for name, values in self.by_atom.items()},
        )

    def batch(self, rows: NDArray) -> Mapping[str, NDArray]:
        taken = self.take(rows)
        return {**taken.graphs.arrays(GRAPH_ARRAYS), **taken.by_molecule, **taken.by_atom}


def to_tensors(arrays: Mapping[str, NDArray], device: str = "cpu") -> Batch:
    """The arrays on a device, with every floating type as float32."""
    return {
        name: torch.as_tensor(
            values, dtype=torch.float32 if values.dtype == np.float64 else None, device=device
        )
        for name, values in arrays.items()
    }


def input_names(network: torch.nn.Module | type[torch.nn.Module]) -> list[str]:
    """The arrays that a network reads: the parameters of its `forward`."""
    return [name for name in inspect.signature(network.forward).parameters if name != "self"]


def run_network(network: torch.nn.Module, batch: Batch) -> Any:
    return network(*(batch[name] for name in input_names(network)))
