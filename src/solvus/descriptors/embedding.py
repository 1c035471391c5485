"""What the shipped SMILES encoder makes of the canonical SMILES. It stands in for CDDD."""

from collections.abc import Sequence
from functools import cache

import numpy as np
from numpy.typing import NDArray

from solvus.arrays import Floats
from solvus.chemistry.molecules import Molecule
from solvus.chemistry.smiles_tokens import ENCODER_WIDTH, PADDING, SMILES_ENCODER, run_by_width
from solvus.storage.archive import SHIPPED, read_archive
from solvus.storage.networks import Network

NAMES = tuple(
    f"embedding_{pooling}_{index}"
    for pooling in ("mean", "max", "min")
    for index in range(ENCODER_WIDTH)
)


def describe(molecules: Sequence[Molecule]) -> Floats:
    if not molecules:
        return np.zeros((0, len(NAMES)))
    return run_by_width(_pooled, [molecule.smiles for molecule in molecules]).astype(float)


def _pooled(tokens: NDArray) -> NDArray:
    (states,) = _encoder().run(tokens=tokens)
    is_read = (tokens != PADDING)[:, :, None]
    highest = np.where(is_read, states, -np.inf).max(axis=1)
    lowest = np.where(is_read, states, np.inf).min(axis=1)
    return np.hstack([states.sum(axis=1) / is_read.sum(axis=1), highest, lowest])


@cache
def _encoder() -> Network:
    return Network(read_archive(SHIPPED / SMILES_ENCODER).members["network.onnx"])
