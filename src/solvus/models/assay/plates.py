"""The plate features of Hunklinger et al. They describe an experiment and not a compound."""

from dataclasses import dataclass

import numpy as np
from numpy.typing import NDArray

from solvus.arrays import Floats, Indices
from solvus.models.assay.data import Rows
from solvus.sampling.splits import grouped_folds
from solvus.tables.plates import Wells

_PRIOR_ROWS = 20  # a plate's shares start from those of all plates, as if from this many rows
_INNER_FOLDS = 10


@dataclass(frozen=True)
class PlateEncoder:
    """Row, column and distance to the border; the plate's number and its level.

    Attributes:
        kinds: `position`, `identity` or both.
        levels: For each known plate and then for any other, its share of rows at or below each
            class but the highest, or its mean value.
    """

    kinds: list[str]
    size: Indices
    names: NDArray[np.str_]
    levels: Floats

    @classmethod
    def fit(cls, kinds: list[str], wells: Wells, values: Floats, classes: int) -> "PlateEncoder":
        marks = values[:, None] <= np.arange(classes - 1) if classes else values[:, None]
        names, plate = np.unique(wells.batches, return_inverse=True)
        totals = np.zeros((len(names) + 1, marks.shape[1]))
        np.add.at(totals, plate, marks)
        counts = np.bincount(plate, minlength=len(totals))[:, None]
        levels = (totals + _PRIOR_ROWS * marks.mean(axis=0)) / (counts + _PRIOR_ROWS)
        return cls(kinds, wells.positions.max(axis=0), names, levels)

    def __call__(self, wells: Wells) -> Floats:
        known = np.searchsorted(self.names, wells.batches)
        plate = np.where(np.isin(wells.batches, self.names), known, -1)
        blocks: dict[str, list[NDArray]] = {
            "position": [wells.positions, wells.depths(self.size)],
            "identity": [wells.numbers, self.levels[plate]],
        }
        return np.column_stack([block for kind in self.kinds for block in blocks[kind]]).astype(
            float
        )


def encode_training_rows(kinds: list[str], wells: Wells, rows: Rows, classes: int) -> Floats:
    """Each row's features from the other rows' labels.

    Leaving out only the row itself would betray it: on one plate, a lower level would then mean a
    higher label. So a tenth of the molecules are left out together.
    """
    folds = list(grouped_folds(rows.identities, _INNER_FOLDS))
    parts = [
        PlateEncoder.fit(kinds, wells.take(known), rows.values[known], classes)(wells.take(hidden))
        for known, hidden in folds
    ]
    return np.vstack(parts)[np.argsort(np.concatenate([hidden for _, hidden in folds]))]
