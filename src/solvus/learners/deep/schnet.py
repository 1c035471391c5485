"""SchNet (Schütt et al. 2017)."""

import torch
from torch import Tensor, nn
from torch_geometric.nn.models.schnet import GaussianSmearing, InteractionBlock

from solvus.chemistry.graphs import ATOM_WIDTH
from solvus.learners.deep.readout import Head, Regressor, pool

_WIDTH = 128
_DEPTH = 4
_GAUSSIANS = 20


class SchNet(Regressor):
    """h_i += MLP(Σ_j W h_j ⊙ filter(d_ij)), over the heavy atoms within reach."""

    reach = 4.0

    def __init__(self) -> None:
        super().__init__()
        self.embed = nn.Linear(ATOM_WIDTH, _WIDTH)
        self.expand = GaussianSmearing(0.0, self.reach, _GAUSSIANS)
        self.blocks = nn.ModuleList(
            InteractionBlock(_WIDTH, _GAUSSIANS, _WIDTH, self.reach) for _ in range(_DEPTH)
        )
        self.head = Head(_WIDTH)

    def forward(
        self,
        atoms: Tensor,
        senders: Tensor,
        receivers: Tensor,
        distances: Tensor,
        owners: Tensor,
        sizes: Tensor,
    ) -> Tensor:
        pairs = torch.stack([senders, receivers])
        states = self.embed(atoms)
        expanded = self.expand(distances).to(states.dtype)
        for block in self.blocks:
            states = states + block(states, pairs, distances.to(states.dtype), expanded)
        return self.head(pool(states, owners, sizes))
