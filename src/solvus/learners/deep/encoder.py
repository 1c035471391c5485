"""Message passing: from a molecular graph to a vector for each atom."""

import torch
from torch import Tensor, nn

from solvus.chemistry.graphs import ATOM_WIDTH, BOND_WIDTH


def sum_incoming(messages: Tensor, incoming: Tensor) -> Tensor:
    """Add up the messages [edges, width] that enter each atom; [atoms, width]."""
    padded = torch.cat([messages, messages.new_zeros((1, messages.shape[1]))])
    gathered = padded.index_select(0, incoming.flatten())
    return gathered.view(incoming.shape[0], incoming.shape[1], messages.shape[1]).sum(1)


def sum_by_molecule(values: Tensor, owners: Tensor, sizes: Tensor) -> Tensor:
    """Add up the values [atoms, width] of each molecule's atoms; [molecules, width]."""
    totals = values.new_zeros((sizes.shape[0], values.shape[1]))
    return totals.scatter_add(0, owners[:, None].expand_as(values), values)


class MessageLayer(nn.Module):
    """h_i += V relu(U n_i + R sum_j relu(W n_j + E b_ij)), where n = LayerNorm(h).

    Nothing is normalised across atoms, so a molecule's result never depends on its batch.
    """

    def __init__(self, width: int, dropout: float) -> None:
        super().__init__()
        self.normalise = nn.LayerNorm(width)
        self.send = nn.Linear(width, width)
        self.bond = nn.Linear(BOND_WIDTH, width, bias=False)
        self.keep = nn.Linear(width, width)
        self.receive = nn.Linear(width, width, bias=False)
        self.update = nn.Sequential(nn.ReLU(), nn.Linear(width, width), nn.Dropout(dropout))

    def forward(self, state: Tensor, bonds: Tensor, sources: Tensor, incoming: Tensor) -> Tensor:
        normal = self.normalise(state)
        messages = torch.relu(self.send(normal).index_select(0, sources) + self.bond(bonds))
        received = self.receive(sum_incoming(messages, incoming))
        return state + self.update(self.keep(normal) + received)


class AtomEncoder(nn.Module):
    """Describes each atom by what lies within `depth` bonds of it; [atoms, width]."""

    def __init__(self, width: int, depth: int, dropout: float = 0.0) -> None:
        super().__init__()
        self.embed = nn.Linear(ATOM_WIDTH, width)
        self.layers = nn.ModuleList(MessageLayer(width, dropout) for _ in range(depth))
        self.normalise = nn.LayerNorm(width)

    def forward(self, atoms: Tensor, bonds: Tensor, sources: Tensor, incoming: Tensor) -> Tensor:
        state = self.embed(atoms)
        for layer in self.layers:
            state = layer(state, bonds, sources, incoming)
        return self.normalise(state)
