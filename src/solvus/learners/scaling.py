"""Putting descriptors of very different ranges on one scale."""

from dataclasses import dataclass

import numpy as np

from solvus.arrays import Floats

_LIMIT = 5.0
_LEAST_SPREAD = 0.3


@dataclass(frozen=True)
class Scaler:
    """Standardises arcsinh(x / unit), which is linear near zero and logarithmic in the tails.

    A rare feature has a tiny spread, and standardising would let it swamp every distance, so the
    spread has a floor and the result a limit.
    """

    unit: Floats
    centre: Floats
    spread: Floats

    @classmethod
    def fit(cls, features: Floats) -> "Scaler":
        magnitude = np.abs(features)
        typical = magnitude.sum(axis=0) / np.maximum((magnitude > 0).sum(axis=0), 1)
        unit = np.where(typical > 0, typical, 1.0)
        compressed = np.arcsinh(features / unit)
        is_sparse = (magnitude > 0).mean(axis=0) < 0.5
        spread = np.maximum(compressed.std(axis=0), np.where(is_sparse, _LEAST_SPREAD, 0.05))
        return cls(unit, compressed.mean(axis=0), spread)

    def undo(self, scaled: Floats) -> Floats:
        return np.sinh(scaled * self.spread + self.centre) * self.unit

    def __call__(self, features: Floats) -> Floats:
        return ((np.arcsinh(features / self.unit) - self.centre) / self.spread).clip(
            -_LIMIT, _LIMIT
        )
