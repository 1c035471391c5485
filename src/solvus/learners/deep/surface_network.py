"""The network that stands in for an xTB surface."""

import torch
from torch import Tensor, nn

from solvus.cosmo.surface import SIGMA
from solvus.learners.deep.encoder import AtomEncoder, sum_by_molecule
from solvus.learners.deep.examples import Batch

_NODES = len(SIGMA)
_TYPICAL_ATOM_VOLUME = 20.0  # Å³


class SurfaceNetwork(nn.Module):
    """Predicts each heavy atom's share of the surface.

    Returns areas by sigma [atoms, 2, 51] in Å², of the atom itself and of its hydrogens
    together, and a share of the volume [atoms] in Å³.
    """

    def __init__(self, width: int = 128, depth: int = 6) -> None:
        super().__init__()
        self.encoder = AtomEncoder(width, depth)
        self.head = nn.Sequential(
            nn.Linear(width, 2 * width), nn.ReLU(), nn.Linear(2 * width, 2 * _NODES + 1)
        )
        # Outputs start as a bell over sigma, which keeps the empty tails near zero.
        self.register_buffer("bell", torch.tensor(-1 - (SIGMA / 0.01) ** 2, dtype=torch.float32))

    def forward(
        self, atoms: Tensor, hydrogens: Tensor, bonds: Tensor, sources: Tensor, incoming: Tensor
    ) -> tuple[Tensor, Tensor]:
        output = self.head(self.encoder(atoms, bonds, sources, incoming))
        areas = nn.functional.softplus(output[:, 1:].reshape(-1, 2, _NODES) + self.bell)
        counts = torch.stack([torch.ones_like(hydrogens), hydrogens], dim=1).to(areas.dtype)
        volumes = _TYPICAL_ATOM_VOLUME * torch.exp(output[:, 0] / 4)
        return areas * counts[:, :, None], volumes


def surface_loss(output: tuple[Tensor, Tensor], batch: Batch) -> Tensor:
    """Earth mover's distances of the atoms and of the molecule, and errors of area and volume.

    All are relative to the molecule's size, so that a small solvent counts as much as a drug.
    The labels are `histograms` [atoms, 2, 51] and `volumes` [molecules].
    """
    histograms, volumes = output

    def total(values: Tensor) -> Tensor:
        return sum_by_molecule(values, batch["owners"], batch["sizes"])

    errors = histograms - batch["histograms"]
    # Accumulating from each tail inwards charges most for area misplaced at a polar sigma.
    tails = [errors[..., : _NODES // 2 + 1], errors[..., _NODES // 2 + 1 :].flip(-1)]
    moved = torch.cat([tail.cumsum(-1) for tail in tails], dim=-1)
    by_atom = total(moved.norm(dim=-1).sum(1, keepdim=True))[:, 0]
    by_molecule = total(moved.sum(1)).abs().sum(1)
    area_errors = total(errors.sum((1, 2))[:, None])[:, 0].abs()
    areas = total(batch["histograms"].sum((1, 2))[:, None])[:, 0]
    volume_errors = (total(volumes[:, None])[:, 0] / batch["volumes"] - 1).abs()
    return ((2 * by_atom + by_molecule + area_errors) / areas + 2 * volume_errors).mean()
