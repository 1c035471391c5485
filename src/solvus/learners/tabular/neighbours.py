"""k nearest neighbours among a table's first principal components, with k from the watched rows."""

from dataclasses import dataclass

import numpy as np

from solvus.arrays import Floats, batches
from solvus.learners.gaussian import squared_distances
from solvus.learners.lessons import Lesson

_COMPONENTS = 64
_MOST_NEIGHBOURS = 200


@dataclass(frozen=True)
class Neighbours:
    """The weighted mean value of the `count` nearest points, after projecting on `axes`."""

    axes: Floats
    points: Floats
    values: Floats
    weights: Floats
    count: int

    def predict(self, table: Floats) -> Floats:
        return self.running_means(table)[:, -1]

    def running_means(self, table: Floats) -> Floats:
        """The prediction from one neighbour, two and so on; (rows, count)."""
        means, points = [], self.points.astype(float)
        # Equal points are ordered by their place, so that rounding cannot choose among them.
        tie_break = np.linspace(0, 1e-6, len(points))
        for rows in batches(len(table), 128):
            distances = squared_distances(table[rows].astype(float) @ self.axes, points) + tie_break
            near = np.argpartition(distances, self.count - 1, axis=1)[:, : self.count]
            near = np.take_along_axis(near, np.take_along_axis(distances, near, 1).argsort(), 1)
            weights = self.weights[near]
            means.append(np.cumsum(weights * self.values[near], 1) / np.cumsum(weights, 1))
        return np.concatenate(means)


def fit(table: Floats, lesson: Lesson) -> Neighbours:
    centred = table - table.mean(axis=0)
    axes = np.linalg.eigh((centred.T @ centred).astype(float))[1]
    return choose_neighbours(table, axes[:, -_COMPONENTS:].copy(), lesson)


def choose_neighbours(table: Floats, axes: Floats, lesson: Lesson) -> Neighbours:
    points = (table @ axes).astype(np.float16)
    fitted, watched = lesson.parts
    most = min(_MOST_NEIGHBOURS, len(fitted) // 2)
    trial = Neighbours(axes, points[fitted], lesson.values[fitted], lesson.weights[fitted], most)
    count = 1 + lesson.best_of(trial.running_means(table[watched]))
    return Neighbours(axes, points, lesson.values, lesson.weights, count)
