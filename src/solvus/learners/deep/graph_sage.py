"""GraphSAGE (Hamilton et al. 2017)."""

import torch
from torch import Tensor, nn
from torch_geometric.nn import SAGEConv

from solvus.chemistry.graphs import ATOM_WIDTH
from solvus.learners.deep.readout import Head, Regressor, pool

_WIDTHS = (ATOM_WIDTH, 64, 64, 32)


class GraphSAGE(Regressor):
    """h_i = LayerNorm(elu(V h_i + W mean_j h_j)), over all neighbours: an atom has few."""

    learning_rate = 2e-3
    mixed_precision = False  # too small to gain from it

    def __init__(self) -> None:
        super().__init__()
        self.layers = nn.ModuleList(map(SAGEConv, _WIDTHS, _WIDTHS[1:]))
        self.norms = nn.ModuleList(map(nn.LayerNorm, _WIDTHS[1:]))
        self.head = Head(_WIDTHS[-1])

    def forward(
        self, atoms: Tensor, sources: Tensor, targets: Tensor, owners: Tensor, sizes: Tensor
    ) -> Tensor:
        edges = torch.stack([sources, targets])
        states = atoms
        for layer, normalise in zip(self.layers, self.norms, strict=True):
            states = normalise(nn.functional.elu(layer(states, edges)))
        return self.head(pool(states, owners, sizes))
