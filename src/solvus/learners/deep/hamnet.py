"""The fingerprint generator of HamNet (Li et al. 2021), on a given conformer."""

import torch
from torch import Tensor, nn
from torch.nn.functional import elu, leaky_relu
from torch_geometric.utils import scatter, softmax

from solvus.chemistry.graphs import ATOM_WIDTH, BOND_WIDTH
from solvus.learners.deep.attentive_fp import GRU, AttentiveReadout
from solvus.learners.deep.readout import Head, Regressor

_WIDTH = 200
_DEPTH = 3
_SIDES = 3
_USUAL_LENGTH = 4.0  # Å


class _Layer(nn.Module):
    """h_i = GRU(elu(Σ_j s_ij W h_j), h_i), s_ij = softmax_j a·leaky(U h_i + V h_j + Q g_ij).

    g_ij holds the bond's features and its geometry.
    """

    def __init__(self) -> None:
        super().__init__()
        self.send, self.leave, self.enter = (nn.Linear(_WIDTH, _WIDTH) for _ in range(3))
        self.place = nn.Linear(BOND_WIDTH + _SIDES, _WIDTH, bias=False)
        self.align = nn.Linear(_WIDTH, 1, bias=False)
        self.update = GRU(_WIDTH)

    def forward(self, states: Tensor, geometry: Tensor, sources: Tensor, targets: Tensor) -> Tensor:
        atoms = states.shape[0]
        leaving = self.leave(states).index_select(0, sources)
        entering = self.enter(states).index_select(0, targets)
        scores = self.align(leaky_relu(leaving + entering + self.place(geometry), 0.2))
        shares = softmax(scores, targets, num_nodes=atoms)
        messages = shares * self.send(states).index_select(0, sources)
        return self.update(elu(scatter(messages, targets, dim_size=atoms)), states)


class HamNet(Regressor):
    """Attention along bonds, steered by where each bond lies in the conformer.

    A bond's geometry is its triangle with the molecule's centre, which no rotation changes.
    """

    learning_rate = 4e-4

    def __init__(self) -> None:
        super().__init__()
        self.embed = nn.Linear(ATOM_WIDTH, _WIDTH)
        self.layers = nn.ModuleList(_Layer() for _ in range(_DEPTH))
        self.readout = AttentiveReadout(_WIDTH)
        self.head = Head(_WIDTH)

    def forward(
        self,
        atoms: Tensor,
        bonds: Tensor,
        triangles: Tensor,
        sources: Tensor,
        targets: Tensor,
        owners: Tensor,
        sizes: Tensor,
    ) -> Tensor:
        geometry = torch.cat([bonds, torch.log1p(triangles / _USUAL_LENGTH)], dim=1)
        states = self.embed(atoms).tanh()
        for layer in self.layers:
            states = layer(states, geometry, sources, targets)
        return self.head(self.readout(states, owners, sizes))
