"""DimeNet++ (Gasteiger et al. 2020)."""

import numpy as np
import torch
from scipy.special import spherical_jn
from torch import Tensor, nn
from torch.nn.functional import silu
from torch_geometric.nn.models.dimenet import (
    BesselBasisLayer,
    Envelope,
    InteractionPPBlock,
    OutputPPBlock,
)
from torch_geometric.nn.models.dimenet_utils import Jn_zeros

from solvus.chemistry.graphs import ATOM_WIDTH
from solvus.learners.deep.readout import Head, Regressor, pool

_WIDTH = 128
_BLOCKS = 4
_SPHERICAL = 7
_RADIAL = 6
_TRIPLET_WIDTH = 64
_BASIS_WIDTH = 8
_ENVELOPE = 5
_NODES = 512
_CLOSEST = 1.0  # Å; atoms may overlap in the flat drawing that stands in for a failed conformer


class SphericalBasis(nn.Module):
    """u(x) j_l(z_ln x) Y_l(cos θ), x being a distance over the reach; [triplets, 7 * 6].

    The radial part is interpolated from a table. PyTorch Geometric derives closed forms with
    SymPy, which takes many seconds, and they lose their digits at small x.
    """

    table: Tensor

    def __init__(self) -> None:
        super().__init__()
        x = np.arange(1, _NODES + 2)[:, None, None] / _NODES
        degrees, zeros = np.arange(_SPHERICAL)[:, None], Jn_zeros(_SPHERICAL, _RADIAL)
        norms = np.sqrt((2 * degrees + 1) / (2 * np.pi)) / np.abs(spherical_jn(degrees + 1, zeros))
        bessel = torch.tensor(norms * spherical_jn(degrees, zeros * x))
        table = Envelope(_ENVELOPE)(torch.tensor(x)) * bessel
        self.register_buffer("table", table.float(), persistent=False)

    def forward(self, x: Tensor, cosines: Tensor, first_pairs: Tensor) -> Tensor:
        place = x * _NODES - 1
        below = place.long()
        lower, upper = self.table.index_select(0, below), self.table.index_select(0, below + 1)
        radial = lower + (place - below)[:, None, None] * (upper - lower)
        legendre = [torch.ones_like(cosines), cosines]
        for n in range(1, _SPHERICAL - 1):
            legendre.append(((2 * n + 1) * cosines * legendre[n] - n * legendre[n - 1]) / (n + 1))
        angular = torch.stack(legendre, dim=1)[:, :, None]
        return (radial.index_select(0, first_pairs) * angular).flatten(1)


class DimeNet(Regressor):
    """m_ji = f(m_ji, Σ_k g(m_kj, d_kj, angle kji)); a block adds Σ_j w(d_ji) ⊙ m_ji to atom i."""

    reach = 3.0

    def __init__(self) -> None:
        super().__init__()
        self.radial = BesselBasisLayer(_RADIAL, self.reach, _ENVELOPE)
        self.spherical = SphericalBasis()
        self.sender, self.receiver = (nn.Linear(ATOM_WIDTH, _WIDTH) for _ in range(2))
        self.gap = nn.Linear(_RADIAL, _WIDTH, bias=False)
        sizes = (_WIDTH, _TRIPLET_WIDTH, _BASIS_WIDTH, _SPHERICAL, _RADIAL)
        self.blocks = nn.ModuleList(
            InteractionPPBlock(*sizes, num_before_skip=1, num_after_skip=2, act=silu)
            for _ in range(_BLOCKS)
        )
        self.outputs = nn.ModuleList(
            OutputPPBlock(_RADIAL, _WIDTH, _WIDTH, _WIDTH, 1, silu, "glorot_orthogonal")
            for _ in range(_BLOCKS + 1)
        )
        self.own = nn.Linear(ATOM_WIDTH, _WIDTH)  # all that is known of an atom with no neighbour
        self.normalise = nn.LayerNorm(_WIDTH)
        self.head = Head(_WIDTH)

    def forward(
        self,
        atoms: Tensor,
        senders: Tensor,
        receivers: Tensor,
        distances: Tensor,
        triplets: Tensor,
        cosines: Tensor,
        owners: Tensor,
        sizes: Tensor,
    ) -> Tensor:
        distances = distances.clamp(_CLOSEST, self.reach)
        first, second = triplets[:, 0], triplets[:, 1]
        states = self.own(atoms)
        radial = self.radial(distances).to(states.dtype)
        spherical = self.spherical(distances / self.reach, cosines, first).to(states.dtype)
        messages = silu(
            self.sender(atoms).index_select(0, senders)
            + self.receiver(atoms).index_select(0, receivers)
            + self.gap(radial)
        )
        states = states + self.outputs[0](messages, radial, receivers, atoms.shape[0])
        for block, output in zip(self.blocks, list(self.outputs)[1:], strict=True):
            messages = block(messages, radial, spherical, first, second)
            states = states + output(messages, radial, receivers, atoms.shape[0])
        return self.head(pool(self.normalise(states), owners, sizes))
