"""The training and test rows of each scheme that refits once for each part."""

from dataclasses import dataclass

import numpy as np

from solvus.arrays import Floats, Indices
from solvus.sampling.holdouts import batch_folds, scaffold_folds, time_split
from solvus.sampling.splits import Split, grouped_folds


@dataclass(frozen=True)
class Ties:
    """What binds each row to others.

    Attributes:
        pairs: Rows that even k-fold keeps together: one compound in one solvent. Predicting one
            temperature or replicate from the others would test nothing.
        batches, times: Needed only by the schemes `group` and `time`.
    """

    pairs: Indices
    identities: Indices
    scaffolds: Indices
    batches: Indices
    times: Floats

    def splits(self, scheme: str, folds: int, seed: int) -> list[Split]:
        if scheme == "scaffold":
            return scaffold_folds(self.scaffolds, self.identities, folds, seed)
        if scheme == "group":
            return batch_folds(self.batches, self.identities, folds, seed)
        if scheme == "time":
            return time_split(self.times, self.identities)
        return list(grouped_folds(self.pairs, folds, seed))


def appended_split(training_rows: int, all_rows: int) -> list[Split]:
    return [(np.arange(training_rows), np.arange(training_rows, all_rows))]
