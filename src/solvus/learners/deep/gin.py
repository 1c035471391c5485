"""Graph isomorphism networks: GIN (Xu et al. 2019) and, with bonds, GINE (Hu et al. 2020)."""

import torch
from torch import Tensor, nn
from torch_geometric.nn import GINConv, GINEConv

from solvus.chemistry.graphs import ATOM_WIDTH, BOND_WIDTH
from solvus.learners.deep.readout import Head, Regressor, pool

_WIDTH = 100
_DEPTH = 4


def _inner_layers() -> nn.Module:
    return nn.Sequential(
        nn.Linear(_WIDTH, _WIDTH),
        nn.BatchNorm1d(_WIDTH),
        nn.ReLU(),
        nn.Linear(_WIDTH, _WIDTH),
        nn.ReLU(),
    )


class _Isomorphism(Regressor):
    """The head reads the pooled states of every depth."""

    mixed_precision = False  # rounding the sizes up would put filler into the batch norm

    def __init__(self, layers: list[nn.Module]) -> None:
        super().__init__()
        self.embed = nn.Linear(ATOM_WIDTH, _WIDTH)
        self.layers = nn.ModuleList(layers)
        self.head = Head((_DEPTH + 1) * _WIDTH)

    def run(self, atoms: Tensor, owners: Tensor, sizes: Tensor, *edges: Tensor) -> Tensor:
        states = [self.embed(atoms)]
        for layer in self.layers:
            states.append(layer(states[-1], *edges))
        return self.head(torch.cat([pool(each, owners, sizes) for each in states], dim=1))


class GIN(_Isomorphism):
    """h_i = MLP(h_i + Σ_j h_j)."""

    def __init__(self) -> None:
        super().__init__([GINConv(_inner_layers()) for _ in range(_DEPTH)])

    def forward(
        self, atoms: Tensor, sources: Tensor, targets: Tensor, owners: Tensor, sizes: Tensor
    ) -> Tensor:
        return self.run(atoms, owners, sizes, torch.stack([sources, targets]))


class GINE(_Isomorphism):
    """h_i = MLP(h_i + Σ_j relu(h_j + E b_ij))."""

    def __init__(self) -> None:
        super().__init__([GINEConv(_inner_layers(), edge_dim=BOND_WIDTH) for _ in range(_DEPTH)])

    def forward(
        self,
        atoms: Tensor,
        bonds: Tensor,
        sources: Tensor,
        targets: Tensor,
        owners: Tensor,
        sizes: Tensor,
    ) -> Tensor:
        return self.run(atoms, owners, sizes, torch.stack([sources, targets]), bonds)
