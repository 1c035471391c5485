"""The state of a training run between two epochs, stored as plain arrays."""

from dataclasses import dataclass, field
from pathlib import Path
from typing import Any

import numpy as np
import torch

from solvus.errors import SolvusError
from solvus.storage.archive import read_archive, write_archive


@dataclass
class Run:
    """Everything that the next epoch depends on."""

    network: torch.nn.Module
    optimiser: torch.optim.Optimizer
    best_weights: dict[str, torch.Tensor] = field(default_factory=dict)
    losses: list[float] = field(default_factory=list)  # one an epoch, as watched for stopping


def save_checkpoint(path: Path, run: Run, fingerprint: str) -> None:
    groups = {"network": run.network.state_dict(), "best": run.best_weights}
    groups |= {f"optimiser{i}": state for i, state in run.optimiser.state_dict()["state"].items()}
    members = {
        f"{group}/{name}.npy": tensor.cpu().numpy()
        for group, tensors in groups.items()
        for name, tensor in tensors.items()
    }
    write_archive(path, {"fingerprint": fingerprint, "losses": run.losses}, members)


def restore_checkpoint(path: Path, run: Run, fingerprint: str) -> None:
    """Put `run` in the stored state, provided that the same data and settings led to it."""
    archive = read_archive(path)
    if archive.manifest.get("fingerprint") != fingerprint:
        raise SolvusError(
            f"{path} is a checkpoint of other data, settings or network: delete it or name another"
        )
    groups: dict[str, dict[str, Any]] = {}
    for member, values in archive.members.items():
        group, name = member.removesuffix(".npy").split("/", 1)
        groups.setdefault(group, {})[name] = torch.from_numpy(np.array(values))
    run.network.load_state_dict(groups.pop("network"))
    run.best_weights = groups.pop("best")
    moments = {int(group.removeprefix("optimiser")): state for group, state in groups.items()}
    run.optimiser.load_state_dict(run.optimiser.state_dict() | {"state": moments})
    run.losses = archive.manifest["losses"]
