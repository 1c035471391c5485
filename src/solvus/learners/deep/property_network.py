"""A small graph network for properties of whole molecules: pretrained once, then fine-tuned."""

import torch
from torch import Tensor, nn

from solvus.descriptors.properties import shipped_network
from solvus.learners.deep.encoder import AtomEncoder, sum_by_molecule
from solvus.learners.deep.examples import Batch

WIDTH = 128
_DEPTH = 4
_DROPOUT = 0.1
_USUAL_ATOMS = 20
_ROW_STEP = 64


def _padded(rows: Tensor) -> Tensor:
    return torch.cat([rows, rows.new_zeros((-len(rows) % _ROW_STEP, *rows.shape[1:]))])


class Pooling(nn.Module):
    """The mean and the sum of a molecule's atom states; [molecules, 2 WIDTH].

    The sum serves what grows with a molecule, such as logP, and the mean what does not.
    """

    def __init__(self) -> None:
        super().__init__()
        self.encoder = AtomEncoder(WIDTH, _DEPTH, _DROPOUT)
        self.atom_head = nn.Sequential(nn.Linear(WIDTH, WIDTH), nn.ReLU())

    def forward(
        self,
        atoms: Tensor,
        bonds: Tensor,
        sources: Tensor,
        incoming: Tensor,
        owners: Tensor,
        sizes: Tensor,
    ) -> Tensor:
        if self.training:  # a CPU compiles a bfloat16 kernel for each shape that it meets
            padding = -len(bonds) % _ROW_STEP
            incoming = torch.where(incoming == len(bonds), len(bonds) + padding, incoming)
            atoms, bonds, sources, incoming = map(_padded, (atoms, bonds, sources, incoming))
        states = self.atom_head(self.encoder(atoms, bonds, sources, incoming)).float()
        if self.training:
            states = states[: len(owners)]
        totals = sum_by_molecule(states, owners, sizes)
        return torch.cat([totals / sizes[:, None], totals / _USUAL_ATOMS], dim=1)


def pretrained_pooling() -> dict[str, Tensor]:
    """The weights of the shipped network's `Pooling`."""
    return {
        name.removeprefix("pooling/").removesuffix(".npy"): torch.tensor(values)
        for name, values in shipped_network()[1].members.items()
        if name.startswith("pooling/")
    }


class PropertyNetwork(nn.Module):
    """Standardised properties [molecules, outputs], and the summary [molecules, 64] behind them."""

    def __init__(self, outputs: int) -> None:
        super().__init__()
        self.pooling = Pooling()
        self.summarise = nn.Sequential(
            nn.Linear(2 * WIDTH, 2 * WIDTH),
            nn.SiLU(),
            nn.Dropout(_DROPOUT),
            nn.Linear(2 * WIDTH, 64),
        )
        self.read = nn.Linear(64, outputs)

    def forward(
        self,
        atoms: Tensor,
        bonds: Tensor,
        sources: Tensor,
        incoming: Tensor,
        owners: Tensor,
        sizes: Tensor,
    ) -> tuple[Tensor, Tensor]:
        summary = self.summarise(self.pooling(atoms, bonds, sources, incoming, owners, sizes))
        return self.read(summary), summary


class TunedRegressor(nn.Module):
    """The pretrained pooling, and a new head that also reads a table's row; [molecules]."""

    def __init__(self, pretrained: dict[str, Tensor], features: int) -> None:
        super().__init__()
        self.pooling = Pooling()
        self.pooling.load_state_dict(pretrained)
        self.from_graph = nn.Linear(2 * WIDTH, 2 * WIDTH)
        self.from_table = nn.Linear(features, 2 * WIDTH, bias=False)
        self.head = nn.Sequential(
            nn.SiLU(),
            nn.Dropout(_DROPOUT),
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
        return self.head(self.from_graph(pooled) + self.from_table(table))[:, 0]


def property_loss(output: tuple[Tensor, Tensor], batch: Batch) -> Tensor:
    """Huber loss against `properties`, where NaN marks no label, by `importance` of each."""
    is_known = ~batch["properties"].isnan()
    losses = nn.functional.huber_loss(
        output[0].float(), batch["properties"].nan_to_num(), reduction="none", delta=0.3
    )
    return (losses * is_known * batch["importance"]).sum(dim=1).mean()


def tuning_loss(width: float, output: Tensor, batch: Batch) -> Tensor:
    """Huber loss against `values`, by `weights`. With a large width it is the squared error."""
    losses = nn.functional.huber_loss(
        output.float(), batch["values"], reduction="none", delta=width
    )
    return (batch["weights"] * losses).mean()
