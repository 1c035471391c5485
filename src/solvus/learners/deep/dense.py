"""Networks on a table of descriptors."""

from collections.abc import Callable, Mapping
from dataclasses import dataclass
from itertools import pairwise

import numpy as np
import torch
from numpy.typing import NDArray
from torch import Tensor, nn

from solvus.learners.deep.examples import Batch
from solvus.learners.deep.export import export_onnx
from solvus.learners.deep.training import Settings, train
from solvus.learners.lessons import Lesson

_WIDTHS = (512, 256, 128, 64, 32, 16)
_DROPOUTS = (0.5, 0.5, 0.5, 0.5, 0.25, 0.1)
_COMMITTEE_HIDDEN = 4
_BATCH_SIZES = (32, 1024)


class DeepNetwork(nn.Module):
    """Six layers of Linear, batch norm, ELU and dropout; [rows, features] to [rows, 1]."""

    def __init__(self, features: int) -> None:
        super().__init__()
        layers: list[nn.Module] = []
        for (before, width), dropout in zip(pairwise((features, *_WIDTHS)), _DROPOUTS, strict=True):
            layers += [
                nn.Linear(before, width),
                nn.BatchNorm1d(width),
                nn.ELU(),
                nn.Dropout(dropout),
            ]
        self.layers = nn.Sequential(*layers, nn.Linear(_WIDTHS[-1], 1))

    def forward(self, table: Tensor) -> Tensor:
        return self.layers(table)


class Committee(nn.Module):
    """Small networks of one hidden layer, side by side; [rows, features] to [rows, networks]."""

    def __init__(self, features: int, networks: int) -> None:
        super().__init__()
        self.hidden = nn.Linear(features, networks * _COMMITTEE_HIDDEN)
        self.weights = nn.Parameter(0.1 * torch.randn(networks, _COMMITTEE_HIDDEN))
        self.biases = nn.Parameter(torch.zeros(networks))

    def forward(self, table: Tensor) -> Tensor:
        hidden = torch.tanh(self.hidden(table)).view(-1, *self.weights.shape)
        return (hidden * self.weights).sum(dim=2) + self.biases


@dataclass(frozen=True)
class _TableRows:
    arrays: Mapping[str, NDArray]
    rows: NDArray

    def __len__(self) -> int:
        return len(self.rows)

    def batch(self, rows: NDArray) -> Mapping[str, NDArray]:
        return {name: values[self.rows[rows]] for name, values in self.arrays.items()}


def _squared_error(output: Tensor, batch: Batch) -> Tensor:
    return (batch["weights"] * (output - batch["values"][:, None]).square()).mean()


def fit_dense(
    build: Callable[[], nn.Module], table: NDArray, lesson: Lesson, weights: NDArray, rate: float
) -> bytes:
    """A trained network as ONNX. `weights` are those of each row for each output."""
    arrays = {"table": table, "values": lesson.values, "weights": weights}
    fitted, watched = (_TableRows(arrays, rows) for rows in lesson.parts)
    settings = Settings(
        epochs=lesson.epochs,
        batch_size=int(np.clip(len(fitted) // 48, *_BATCH_SIZES)),
        learning_rate=rate,
        patience=lesson.patience,
        seed=lesson.seed,
        device=lesson.device,
        mixed_precision=True,
    )
    network = train(build, _squared_error, fitted, watched, settings).network
    return export_onnx(network, {"table": table[:4]})
