"""A forest of regression trees as plain arrays, which no library's version can outdate."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass
from typing import Any, NamedTuple

import numpy as np
from numpy.typing import NDArray

from solvus.arrays import Floats

_BATCH_ROWS = 256


class Fork(NamedTuple):
    """A node of another library's tree, which leads `left` at or below its threshold."""

    feature: int
    threshold: float
    left: Any
    right: Any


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

    def __post_init__(self) -> None:
        if (self.children < np.arange(len(self.children))[:, None]).any():
            raise ValueError("a tree leads back up, so a walk through it would never end")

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

    @classmethod
    def summing(cls, trees: Sequence[Any], read: Callable[[Any], Fork | float]) -> "Forest":
        """From boosted trees, whose values add up. `read` gives a node's fork or a leaf's value."""
        nodes, depths, rows = list(trees), [0] * len(trees), []
        for place, node in enumerate(nodes):  # grows as it goes
            if isinstance(fork := read(node), Fork):
                rows.append((len(nodes), len(nodes) + 1, fork.feature, fork.threshold, 0.0))
                nodes += [fork.left, fork.right]
                depths += [depths[place] + 1] * 2
            else:
                rows.append((place, place, 0, 0.0, fork * len(trees)))
        table = np.array(rows)
        return cls(
            np.arange(len(trees), dtype=np.int32),
            table[:, :2].astype(np.int32),
            table[:, 2].astype(np.int32),
            table[:, 3].copy(),
            table[:, 4].astype(np.float32),
            max(depths),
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
