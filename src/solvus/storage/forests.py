"""A forest of regression trees as plain arrays, which no library's version can outdate."""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import Any

import numpy as np
from numpy.typing import NDArray

from solvus.arrays import Floats

_BATCH_ROWS = 256


@dataclass(frozen=True)
class Forest:
    """The nodes of all trees, end to end.

    Attributes:
        children: Where a node leads if its feature is at most, or above, its threshold,
            (nodes, 2). A leaf leads to itself.
    """

    roots: NDArray[np.int32]
    children: NDArray[np.int32]
    features: NDArray[np.int32]
    thresholds: Floats
    values: NDArray[np.float32]
    depth: int

    @classmethod
    def from_sklearn(cls, trees: Sequence[Any]) -> "Forest":
        nodes = [tree.tree_ for tree in trees]
        roots = np.cumsum([0] + [each.node_count for each in nodes[:-1]])
        children = []
        for root, each in zip(roots, nodes, strict=True):
            both = np.column_stack([each.children_left, each.children_right])
            children.append(root + np.where(both < 0, np.arange(each.node_count)[:, None], both))
        return cls(
            roots.astype(np.int32),
            np.concatenate(children).astype(np.int32),
            np.concatenate([each.feature.clip(0) for each in nodes]).astype(np.int32),
            np.concatenate([each.threshold for each in nodes]),
            np.concatenate([each.value.ravel() for each in nodes]).astype(np.float32),
            max(each.max_depth for each in nodes),
        )

    def predict(self, table: Floats) -> Floats:
        # scikit-learn grows and walks its trees in single precision.
        batches = np.array_split(table.astype(np.float32), len(table) // _BATCH_ROWS + 1)
        return np.concatenate([self._walk(batch) for batch in batches])

    def _walk(self, table: NDArray[np.float32]) -> Floats:
        nodes = np.tile(self.roots, (len(table), 1))
        for _ in range(self.depth):
            is_above = np.take_along_axis(table, self.features[nodes], 1) > self.thresholds[nodes]
            nodes, before = self.children[nodes, is_above.astype(np.int8)], nodes
            if np.array_equal(nodes, before):
                break
        return self.values[nodes].mean(axis=1, dtype=float)
