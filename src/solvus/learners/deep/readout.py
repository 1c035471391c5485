"""What the structure networks share: their training defaults, and the way from atoms to a value."""

from typing import ClassVar

import torch
from torch import Tensor, nn

from solvus.learners.deep.encoder import sum_by_molecule

_USUAL_ATOMS = 20


class Regressor(nn.Module):
    """A network with one value a molecule. The parameters of `forward` name its inputs."""

    learning_rate: ClassVar[float] = 1e-3
    mixed_precision: ClassVar[bool] = True
    reach: ClassVar[float] = 0.0  # Å, within which atoms form a pair


def pool(states: Tensor, owners: Tensor, sizes: Tensor) -> Tensor:
    """The sum of each molecule's atom states, scaled to about one atom's; [molecules, width]."""
    if torch.jit.is_tracing():
        # ONNX Runtime scatters slowly. In double precision, a batch's order leaves no trace.
        is_owned = torch.arange(sizes.shape[0])[:, None] == owners
        return (is_owned.double() @ states.double()).float() / _USUAL_ATOMS
    return sum_by_molecule(states.float(), owners, sizes) / _USUAL_ATOMS


class Centre(nn.Module):
    """x - its mean in the first batch of training. A mean that moved would add noise to the fit."""

    mean: Tensor
    is_set: Tensor

    def __init__(self, width: int) -> None:
        super().__init__()
        self.register_buffer("mean", torch.zeros(width))
        self.register_buffer("is_set", torch.tensor(False))

    def forward(self, values: Tensor) -> Tensor:
        if self.training and not self.is_set:
            self.mean.copy_(values.detach().mean(dim=0))
            self.is_set.fill_(True)
        return values - self.mean


class Head(nn.Module):
    """From [molecules + 1, width] to [molecules]: the filler molecule is dropped.

    Molecules' summaries differ little beside what they share. Unless they are centred,
    noisy labels are fitted fastest by erasing that difference, which leaves a constant.
    """

    def __init__(self, width: int) -> None:
        super().__init__()
        self.layers = nn.Sequential(
            Centre(width),
            nn.Linear(width, 200),
            nn.LeakyReLU(0.05),
            nn.Linear(200, 100),
            nn.LeakyReLU(0.05),
            nn.Linear(100, 1),
        )

    def forward(self, summaries: Tensor) -> Tensor:
        # bfloat16 would round a value to two or three digits.
        with torch.autocast(summaries.device.type, enabled=False):
            return self.layers(summaries.float()[:-1])[:, 0]
