"""The network for melting point and entropy of fusion."""

import torch
from torch import Tensor, nn

from solvus.learners.deep.encoder import AtomEncoder, sum_by_molecule
from solvus.learners.deep.examples import Batch

_TYPICAL_MELTING_POINT = 380.0  # K
_TYPICAL_ENTROPY = 56.5  # J/(mol K), Walden's rule
_MELTING_POINT_ERROR = 30.0  # K
_LOG_ENTROPY_ERROR = 0.3


class FusionNetwork(nn.Module):
    """Predicts the melting point in K and the entropy of fusion in J/(mol K); [molecules] each.

    The entropy varies far less than the enthalpy, and stays of use when the melting point is
    known. Both outputs are bounded, so that a molecule unlike any in training stays plausible.
    """

    def __init__(self, width: int = 128, depth: int = 4, dropout: float = 0.15) -> None:
        super().__init__()
        self.encoder = AtomEncoder(width, depth, dropout)
        self.atom_head = nn.Sequential(nn.Linear(width, width), nn.ReLU())
        self.head = nn.Sequential(
            nn.Linear(2 * width, 2 * width), nn.SiLU(), nn.Dropout(dropout), nn.Linear(2 * width, 2)
        )

    def forward(
        self,
        atoms: Tensor,
        bonds: Tensor,
        sources: Tensor,
        incoming: Tensor,
        owners: Tensor,
        sizes: Tensor,
    ) -> tuple[Tensor, Tensor]:
        states = self.atom_head(self.encoder(atoms, bonds, sources, incoming))
        totals = sum_by_molecule(states, owners, sizes)
        means = totals / sizes[:, None].to(totals.dtype)
        output = torch.tanh(self.head(torch.cat([means, torch.log1p(totals / 4)], dim=1)) / 4)
        return (
            _TYPICAL_MELTING_POINT * (1 + 0.85 * output[:, 0]),
            _TYPICAL_ENTROPY * torch.exp(2.5 * output[:, 1]),
        )


def fusion_loss(output: tuple[Tensor, Tensor], batch: Batch) -> Tensor:
    """Huber losses against `melting_points` and `entropies` [molecules]; NaN marks no label."""
    melting_points, entropies = output
    errors = torch.stack(
        [
            (melting_points - batch["melting_points"]) / _MELTING_POINT_ERROR,
            (entropies.log() - batch["entropies"].log()) / _LOG_ENTROPY_ERROR,
        ]
    )
    known = errors[~errors.isnan()]
    losses = nn.functional.huber_loss(known, torch.zeros_like(known), reduction="sum")
    return losses / len(melting_points)
