"""One graph network that learns all that the default model asks of a solute."""

import torch
from torch import Tensor, nn

from solvus.learners.deep.examples import Batch
from solvus.learners.deep.property_network import WIDTH, Pooling


class SketchNetwork(nn.Module):
    """The parent's descriptors, then the whole solid's aqueous solubility; [molecules, outputs].

    A descriptor is a sum over atoms, which holds for a count at any size, plus a free function.
    Only the solubility reads `table`, which tells of counter-ions.
    """

    def __init__(self, pretrained: dict[str, Tensor], descriptors: int, features: int) -> None:
        super().__init__()
        self.pooling = Pooling()
        self.pooling.load_state_dict(pretrained)
        self.additive = nn.Linear(WIDTH, descriptors)
        self.summarise = nn.Sequential(nn.Linear(2 * WIDTH, 3 * WIDTH), nn.SiLU())
        self.free = nn.Linear(3 * WIDTH, descriptors, bias=False)
        self.solubility = nn.Sequential(
            nn.Linear(3 * WIDTH + features, 2 * WIDTH),
            nn.SiLU(),
            nn.Linear(2 * WIDTH, WIDTH),
            nn.SiLU(),
            nn.Linear(WIDTH, 1),
        )

    def forward(
        self,
        atoms: Tensor,
        bonds: Tensor,
        sources: Tensor,
        incoming: Tensor,
        owners: Tensor,
        sizes: Tensor,
        table: Tensor,
    ) -> Tensor:
        pooled = self.pooling(atoms, bonds, sources, incoming, owners, sizes)
        with torch.autocast(pooled.device.type, enabled=False):  # bfloat16 has too few digits
            summary = self.summarise(pooled)
            descriptors = self.additive(pooled[:, WIDTH:]) + self.free(summary)
            solubility = self.solubility(torch.cat([summary, table], dim=1))
        return torch.cat([descriptors, solubility], dim=1)


def sketch_loss(output: Tensor, batch: Batch) -> Tensor:
    """Huber loss against `labels`, by the `importance` of each."""
    losses = nn.functional.huber_loss(output, batch["labels"], reduction="none", delta=0.2)
    return (losses * batch["importance"]).sum(dim=1).mean()
