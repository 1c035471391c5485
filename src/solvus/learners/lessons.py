"""What a member of a consensus is taught, whichever learner it has."""

from dataclasses import dataclass
from pathlib import Path

import numpy as np

from solvus.arrays import Floats, Indices, Mask


@dataclass(frozen=True)
class Lesson:
    """Labels of some rows, and how long to study them.

    Attributes:
        values: Standardised, so that a learner's settings hold for any endpoint.
        weights: Of each row's squared error; their mean is one.
        is_watched: Rows to hold back while choosing when to stop, or how flexible to be.
        has_classes: Whether the labels are classes. A rare class is all signal, whereas a far-off
            value is often a slip.
        epochs: The most passes of a network over the rows.
        checkpoint: Where a network keeps its state between epochs.
    """

    values: Floats
    weights: Floats
    is_watched: Mask
    has_classes: bool = False
    seed: int = 0
    epochs: int = 30
    device: str = "cpu"
    checkpoint: Path | None = None

    @property
    def parts(self) -> tuple[Indices, Indices]:
        """The rows to fit, and the watched rows."""
        return np.flatnonzero(~self.is_watched), np.flatnonzero(self.is_watched)

    @property
    def patience(self) -> int:
        """Epochs without progress, after which a network stops."""
        return max(self.epochs // 4, 2)

    def best_of(self, candidates: Floats) -> int:
        """Which column of predictions for the watched rows, (watched, candidates), errs least."""
        errors = candidates - self.values[self.is_watched, None]
        return int(np.argmin(self.weights[self.is_watched] @ errors**2))
