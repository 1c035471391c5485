"""An associative neural network: Tetko, J. Chem. Inf. Comput. Sci. 42 (2002) 717.

The mean of many small networks is corrected by the residuals of the training molecules whose
outputs have the highest rank correlation with the new molecule's.
"""

from dataclasses import dataclass, replace
from functools import partial

import numpy as np

from solvus.arrays import Floats
from solvus.learners.lessons import Lesson
from solvus.learners.tabular.dense import DenseNetwork
from solvus.learners.tabular.neighbours import Neighbours, choose_neighbours
from solvus.storage.networks import Network

_NETWORKS = 64


@dataclass(frozen=True)
class AssociativeNetwork:
    committee: DenseNetwork
    residuals: Neighbours

    def predict(self, table: Floats) -> Floats:
        outputs = self.committee.predict(table)
        return outputs.mean(axis=1) + self.residuals.predict(_ranks(outputs))


def fit(table: Floats, lesson: Lesson) -> AssociativeNetwork:
    from solvus.learners.deep.dense import Committee, fit_dense

    halves = np.random.default_rng(lesson.seed).random((len(table), _NETWORKS)) < 0.5
    weights = lesson.weights[:, None] * (halves | lesson.is_watched[:, None])
    build = partial(Committee, table.shape[1], _NETWORKS)
    committee = DenseNetwork(Network(fit_dense(build, table, lesson, weights, 2e-3)))
    outputs = committee.predict(table)
    residuals = replace(lesson, values=lesson.values - outputs.mean(axis=1))
    return AssociativeNetwork(
        committee, choose_neighbours(_ranks(outputs), np.eye(_NETWORKS), residuals)
    )


def _ranks(outputs: Floats) -> Floats:
    """The distance between two rows of ranks falls as Spearman's correlation rises."""
    return outputs.argsort(axis=1).argsort(axis=1).astype(float)
