"""The training loop that every network shares."""

import hashlib
import logging
import math
from collections.abc import Callable
from contextlib import AbstractContextManager, nullcontext
from dataclasses import dataclass, replace
from pathlib import Path
from typing import Any

import numpy as np
import torch
from numpy.typing import NDArray

from solvus.errors import SolvusError
from solvus.learners.deep.checkpoints import Run, restore_checkpoint, save_checkpoint
from solvus.learners.deep.devices import choose_device, has_bfloat16
from solvus.learners.deep.examples import (
    Augmented,
    Batch,
    Examples,
    Padded,
    run_network,
    to_tensors,
)

Loss = Callable[[Any, Batch], torch.Tensor]
"""The mean loss of a batch, from the network's output and the batch's arrays."""

_WARM_UP_SHARE = 0.05
_log = logging.getLogger(__name__)


@dataclass(frozen=True)
class Settings:
    """How to train, by AdamW with a warm-up and then a linear decay to zero.

    Attributes:
        patience: Stop after this many epochs without a better loss; None runs every epoch.
        device: A PyTorch device, such as "cpu" or "cuda"; "auto" takes CUDA if there is one.
        mixed_precision: Multiply in bfloat16 where the hardware can. Weights stay float32.
    """

    epochs: int = 100
    batch_size: int = 64
    learning_rate: float = 2e-3
    weight_decay: float = 0.01
    patience: int | None = None
    seed: int = 0
    device: str = "cpu"
    mixed_precision: bool = False


@dataclass(frozen=True)
class Trained:
    """The network of the best epoch, on the CPU and ready to predict, and each epoch's loss."""

    network: torch.nn.Module
    losses: list[float]


def train(
    build: Callable[[], torch.nn.Module],
    loss: Loss,
    examples: Examples,
    validation: Examples | None,
    settings: Settings,
    checkpoint: Path | None = None,
) -> Trained:
    """Train the network that `build` makes, and keep the weights of its best epoch.

    Epochs are judged on `validation`, or without it on the training loss. The state is written
    to `checkpoint` after each epoch and read from there if it exists; on a CPU, a resumed run
    ends with the very weights of an unbroken one.
    """
    if settings.epochs < 1 or not len(examples):
        raise SolvusError("training needs at least one epoch and one example")
    settings = replace(settings, device=choose_device(settings.device))
    with torch.random.fork_rng(devices=[]):
        torch.manual_seed(settings.seed)
        network = build().to(settings.device)
        optimiser = torch.optim.AdamW(
            network.parameters(), weight_decay=settings.weight_decay, fused=True
        )
        run = Run(network, optimiser)
        fingerprint = _fingerprint(network, (examples, validation), settings) if checkpoint else ""
        if checkpoint and checkpoint.exists():
            restore_checkpoint(checkpoint, run, fingerprint)
        while not _finished(run.losses, settings):
            watched = training_loss = _train_epoch(run, loss, examples, settings)
            if validation is not None:
                watched = mean_loss(network, loss, validation, settings)
            _record(run, watched)
            _log.info("epoch %d: loss %.4f, watched %.4f", len(run.losses), training_loss, watched)
            if checkpoint:
                save_checkpoint(checkpoint, run, fingerprint)
    network.load_state_dict(run.best_weights)
    return Trained(network.cpu().eval(), run.losses)


@torch.no_grad()
def mean_loss(
    network: torch.nn.Module, loss: Loss, examples: Examples, settings: Settings
) -> float:
    network.eval()
    total = sum(
        len(rows) * float(_batch_loss(network, loss, examples, rows, settings))
        for rows in _batches(examples, np.arange(len(examples)), settings)
    )
    return total / len(examples)


def _train_epoch(run: Run, loss: Loss, examples: Examples, settings: Settings) -> float:
    # Seeding each epoch afresh leaves no random state for a checkpoint to keep.
    epoch = len(run.losses)
    random = np.random.default_rng((settings.seed, epoch))
    torch.manual_seed(int(random.integers(2**32)))
    if isinstance(examples, Augmented):
        examples = examples.draw(random)
    batches = _batches(examples, random.permutation(len(examples)), settings)
    if isinstance(examples, Padded):
        random.shuffle(batches)
    run.network.train()
    total = 0.0
    for step, rows in enumerate(batches):
        progress = (epoch + (step + 0.5) / len(batches)) / settings.epochs
        rate = min(progress / _WARM_UP_SHARE, (1 - progress) / (1 - _WARM_UP_SHARE))
        for group in run.optimiser.param_groups:
            group["lr"] = settings.learning_rate * rate
        run.optimiser.zero_grad()
        value = _batch_loss(run.network, loss, examples, rows, settings)
        value.backward()
        torch.nn.utils.clip_grad_norm_(run.network.parameters(), 1.0, foreach=True)
        run.optimiser.step()
        total += len(rows) * value.item()
    return total / len(examples)


def _batches(examples: Examples, order: NDArray, settings: Settings) -> list[NDArray]:
    if isinstance(examples, Padded):
        order = order[examples.widths[order].argsort(kind="stable")]
    # Batches of even size: a last batch of one would make a noisy step.
    return np.array_split(order, math.ceil(len(order) / settings.batch_size))


def _batch_loss(
    network: torch.nn.Module, loss: Loss, examples: Examples, rows: NDArray, settings: Settings
) -> torch.Tensor:
    batch = to_tensors(examples.batch(rows), settings.device)
    precision: AbstractContextManager = nullcontext()
    if settings.mixed_precision and has_bfloat16(settings.device):
        precision = torch.autocast(torch.device(settings.device).type, torch.bfloat16)
    with precision:
        output = run_network(network, batch)
    return loss(output, batch)


def _record(run: Run, loss: float) -> None:
    if not math.isfinite(loss):
        raise SolvusError(
            f"training diverged in epoch {len(run.losses) + 1}: "
            "check the labels for missing values, or lower the learning rate"
        )
    if loss < min(run.losses, default=math.inf):
        weights = run.network.state_dict()
        run.best_weights = {name: tensor.clone() for name, tensor in weights.items()}
    run.losses.append(loss)


def _finished(losses: list[float], settings: Settings) -> bool:
    if losses and settings.patience is not None:
        epochs_since_best = len(losses) - 1 - int(np.argmin(losses))
        if epochs_since_best >= settings.patience:
            return True
    return len(losses) >= settings.epochs


def _fingerprint(
    network: torch.nn.Module, data: tuple[Examples | None, ...], settings: Settings
) -> str:
    """A digest of what a run depends on. The device is left out, so that a run can move."""
    digest = hashlib.sha256(f"{network} {replace(settings, device='')}".encode())
    for examples in filter(None, data):
        for rows in np.array_split(np.arange(len(examples)), math.ceil(len(examples) / 1024)):
            for values in examples.batch(rows).values():
                digest.update(values.tobytes())
    return digest.hexdigest()
