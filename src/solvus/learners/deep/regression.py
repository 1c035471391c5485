"""Fitting any of the structure networks to one value a molecule."""

import importlib
from dataclasses import dataclass, replace
from functools import cached_property
from pathlib import Path

import numpy as np
import torch
from numpy.typing import NDArray

from solvus.chemistry.conformers import Conformers
from solvus.chemistry.graphs import Graphs
from solvus.chemistry.smiles_tokens import Texts, padded_widths, random_smiles, to_tokens
from solvus.errors import SolvusError, require_extra
from solvus.learners.deep.examples import Batch, Examples, input_names
from solvus.learners.deep.export import export_onnx
from solvus.learners.deep.readout import Regressor
from solvus.learners.deep.training import Settings, train
from solvus.learners.structures import Structures, graph_inputs

# Each network's module and class. PyTorch Geometric takes seconds to import, and two need none.
_ARCHITECTURES = {
    "dmpnn": ("dmpnn", "DMPNN"),
    "attentivefp": ("attentive_fp", "AttentiveFP"),
    "gin": ("gin", "GIN"),
    "gine": ("gin", "GINE"),
    "gat": ("gat", "GAT"),
    "gatv2": ("gat", "GATv2"),
    "graphsage": ("graph_sage", "GraphSAGE"),
    "schnet": ("schnet", "SchNet"),
    "dimenet": ("dimenet", "DimeNet"),
    "hamnet": ("hamnet", "HamNet"),
    "transformer_cnn": ("transformer_cnn", "TransformerCNN"),
}
_WITHOUT_GEOMETRIC = ("dmpnn", "transformer_cnn")
_BATCH_SIZES = (32, 64)  # the least and the most
_BATCHES = 100  # an epoch, where those limits allow


@dataclass(frozen=True)
class Fitted:
    """A network in PyTorch and in ONNX, and what it reads."""

    module: torch.nn.Module
    graph: bytes
    inputs: tuple[str, ...]
    reach: float


@dataclass(frozen=True)
class _Labelled:
    values: NDArray
    weights: NDArray

    def __len__(self) -> int:
        return len(self.values)

    def labels(self, rows: NDArray) -> dict[str, NDArray]:
        return {"values": self.values[rows], "weights": self.weights[rows]}


@dataclass(frozen=True)
class _GraphRows(_Labelled):
    structures: Graphs | Conformers
    architecture: type[Regressor]

    def batch(self, rows: NDArray) -> dict[str, NDArray]:
        taken, network = self.structures.take(rows), self.architecture
        names, rounded = input_names(network), network.mixed_precision
        return graph_inputs(taken, names, network.reach, rounded=rounded) | self.labels(rows)


@dataclass(frozen=True)
class _TextRows(_Labelled):
    smiles: list[str]

    @cached_property
    def widths(self) -> NDArray:
        return padded_widths(self.smiles)

    def draw(self, random: np.random.Generator) -> "_TextRows":
        seed = int(random.integers(2**32))
        return replace(self, smiles=[random_smiles(text, 1, seed)[0] for text in self.smiles])

    def batch(self, rows: NDArray) -> dict[str, NDArray]:
        return {"tokens": to_tokens([self.smiles[row] for row in rows])} | self.labels(rows)


def architecture_named(name: str) -> type[Regressor]:
    if name not in _WITHOUT_GEOMETRIC:
        require_extra("torch_geometric", "deep")
    module, class_name = _ARCHITECTURES[name]
    return getattr(importlib.import_module(f"solvus.learners.deep.{module}"), class_name)


def weighted_squared_error(output: torch.Tensor, batch: Batch) -> torch.Tensor:
    return (batch["weights"] * (output - batch["values"]).square()).mean()


def fit(
    name: str,
    structures: Structures,
    values: NDArray,
    weights: NDArray,
    is_watched: NDArray,
    settings: Settings,
    checkpoint: Path | None,
) -> Fitted:
    """Train and export a network. The batch size, rate and precision are chosen here."""
    require_extra("onnx", "deep")  # before the training, not after it
    architecture = architecture_named(name)
    if not weights[~is_watched].sum() > 0:
        raise SolvusError("a network needs rows with weight that are not held back for stopping")

    def examples_of(is_taken: NDArray) -> Examples:
        rows = np.flatnonzero(is_taken)
        labels = (values[rows], weights[rows] / weights.mean())
        taken = structures.take(rows)
        if isinstance(taken, Texts):
            return _TextRows(*labels, taken.smiles()).draw(np.random.default_rng(settings.seed))
        return _GraphRows(*labels, taken, architecture)

    examples = examples_of(~is_watched)
    watched = examples_of(is_watched) if is_watched.any() else None
    settings = replace(
        settings,
        batch_size=int(np.clip(len(examples) // _BATCHES, *_BATCH_SIZES)),
        learning_rate=architecture.learning_rate,
        mixed_precision=architecture.mixed_precision,
    )
    trained = train(architecture, weighted_squared_error, examples, watched, settings, checkpoint)
    graph = export_onnx(trained.network, examples.batch(np.arange(min(4, len(examples)))))
    return Fitted(trained.network, graph, tuple(input_names(architecture)), architecture.reach)
