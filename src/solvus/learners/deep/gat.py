"""Graph attention networks: GAT (Veličković et al. 2018) and GATv2 (Brody et al. 2022)."""

import torch
from torch import Tensor, nn
from torch.func import functional_call
from torch_geometric.nn import GATConv, GATv2Conv

from solvus.chemistry.graphs import ATOM_WIDTH, BOND_WIDTH
from solvus.learners.deep.readout import Head, Regressor, pool

_WIDTH = 100
_DEPTH = 4
_HEADS = 10


class GAT(Regressor):
    """h_i += elu(Σ_j s_ij W h_j), s_ij = softmax_j leaky(a·[W h_i, W h_j, E b_ij]); heads averaged.

    An atom keeps its own state through the skip connection, not through a loop to itself.
    """

    learning_rate = 2e-3
    convolution: type = GATConv

    def __init__(self) -> None:
        super().__init__()
        self.embed = nn.Linear(ATOM_WIDTH, _WIDTH)
        self.layers = nn.ModuleList(
            self.convolution(
                _WIDTH, _WIDTH, _HEADS, concat=False, add_self_loops=False, edge_dim=BOND_WIDTH
            )
            for _ in range(_DEPTH)
        )
        self.head = Head(_WIDTH)

    def forward(
        self,
        atoms: Tensor,
        bonds: Tensor,
        sources: Tensor,
        targets: Tensor,
        owners: Tensor,
        sizes: Tensor,
    ) -> Tensor:
        edges = torch.stack([sources, targets])
        states = self.embed(atoms)
        for layer in self.layers:
            # Autocast leaves the attention vectors in float32, and with them every message.
            weights = {name: each.to(states.dtype) for name, each in layer.named_parameters()}
            inputs = (states, edges, bonds)
            is_mixed = states.dtype != atoms.dtype
            received = functional_call(layer, weights, inputs) if is_mixed else layer(*inputs)
            states = states + nn.functional.elu(received)
        return self.head(pool(states, owners, sizes))


class GATv2(GAT):
    """As GAT, with s_ij = softmax_j a·leaky(V h_i + W h_j + E b_ij)."""

    convolution = GATv2Conv
