"""AttentiveFP (Xiong et al. 2020)."""

import torch
from torch import Tensor, nn
from torch.nn.functional import elu, leaky_relu
from torch_geometric.nn import GATConv
from torch_geometric.nn.models.attentive_fp import GATEConv

from solvus.chemistry.graphs import ATOM_WIDTH, BOND_WIDTH
from solvus.learners.deep.readout import Head, Regressor, pool

_WIDTH = 200
_MOLECULE_STEPS = 2


def _attention(width: int) -> nn.Module:
    return GATConv(width, width, add_self_loops=False, negative_slope=0.01)


class GRU(nn.Module):
    """h' = n + z (h - n), n = tanh(W x + r U h): `nn.GRUCell`, which does not export to ONNX."""

    def __init__(self, width: int) -> None:
        super().__init__()
        self.width = width
        self.from_input, self.from_state = (nn.Linear(width, 3 * width) for _ in range(2))

    def forward(self, received: Tensor, state: Tensor) -> Tensor:
        widths = [self.width] * 3
        reset, keep, new = self.from_input(received).split(widths, dim=1)
        own_reset, own_keep, own_new = self.from_state(state).split(widths, dim=1)
        proposed = (new + (reset + own_reset).sigmoid() * own_new).tanh()
        return proposed + (keep + own_keep).sigmoid() * (state - proposed)


class AttentiveReadout(nn.Module):
    """s = GRU(elu(Σ_i a_i W h_i), s), from s = the pooled atoms; [molecules, width].

    The pooled atoms are added to the result: on noisy labels the gates alone shut out the molecule.
    """

    def __init__(self, width: int) -> None:
        super().__init__()
        self.attend = _attention(width)
        self.update = GRU(width)

    def forward(self, states: Tensor, owners: Tensor, sizes: Tensor) -> Tensor:
        membership = torch.stack([torch.arange(owners.shape[0], device=owners.device), owners])
        summaries = pooled = pool(states, owners, sizes)
        for _ in range(_MOLECULE_STEPS):
            summaries = self.update(elu(self.attend((states, summaries), membership)), summaries)
        return summaries + pooled


class AttentiveFP(Regressor):
    """h_i = relu(GRU(elu(Σ_j a_ij W h_j), h_i)) twice; the first attention a reads the bonds.

    It is put together from PyTorch Geometric's layers, since that library's whole model fixes the
    number of molecules when it is exported.
    """

    learning_rate = 4e-4

    def __init__(self) -> None:
        super().__init__()
        self.embed = nn.Linear(ATOM_WIDTH, _WIDTH)
        self.attend_bonds = GATEConv(_WIDTH, _WIDTH, BOND_WIDTH)
        self.attend_atoms = _attention(_WIDTH)
        self.updates = nn.ModuleList(GRU(_WIDTH) for _ in range(2))
        self.readout = AttentiveReadout(_WIDTH)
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
        states = leaky_relu(self.embed(atoms))
        states = self.updates[0](elu(self.attend_bonds(states, edges, bonds)), states).relu()
        states = self.updates[1](elu(self.attend_atoms(states, edges)), states).relu()
        return self.head(self.readout(states, owners, sizes))
