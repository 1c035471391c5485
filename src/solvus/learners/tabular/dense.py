"""The deep neural network of Hunklinger et al."""

from dataclasses import dataclass
from functools import partial

import numpy as np

from solvus.arrays import Floats, batches
from solvus.learners.lessons import Lesson
from solvus.storage.networks import Network


@dataclass(frozen=True)
class DenseNetwork:
    network: Network

    def predict(self, table: Floats) -> Floats:
        """(rows, outputs)."""
        return np.concatenate(
            [self.network.run(table=table[rows])[0] for rows in batches(len(table))]
        )


def fit(table: Floats, lesson: Lesson) -> DenseNetwork:
    from solvus.learners.deep.dense import DeepNetwork, fit_dense

    build = partial(DeepNetwork, table.shape[1])
    return DenseNetwork(Network(fit_dense(build, table, lesson, lesson.weights[:, None], 2e-3)))
