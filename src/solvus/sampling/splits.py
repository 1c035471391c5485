"""Training and test rows."""

import itertools
import math
from collections.abc import Iterator

import numpy as np

from solvus.arrays import Indices

Split = tuple[Indices, Indices]


def grouped_folds(groups: Indices, count: int | None, seed: int = 0) -> Iterator[Split]:
    """Folds that keep each group whole; with no `count`, one fold for each group.

    Groups are dealt by their labels, so the order of the rows does not matter.
    """
    labels, group = np.unique(groups, return_inverse=True)
    count = min(count or len(labels), len(labels))
    fold = (np.random.default_rng(seed).permutation(len(labels)) % count)[group]
    for each in range(count):
        yield np.flatnonzero(fold != each), np.flatnonzero(fold == each)


def balanced_folds(groups: Indices, count: int, seed: int = 0) -> Iterator[Split]:
    """The same for groups of very unequal size: each, largest first, joins the smallest fold."""
    labels, group, sizes = np.unique(groups, return_inverse=True, return_counts=True)
    shuffled = np.random.default_rng(seed).permutation(len(labels))
    totals, folds = np.zeros(min(count, len(labels)), int), np.empty(len(labels), int)
    for label in shuffled[np.argsort(-sizes[shuffled], kind="stable")]:
        folds[label] = smallest = totals.argmin()
        totals[smallest] += sizes[label]
    return grouped_folds(folds[group], None)


def subsets(size: int, chosen: int, most: int | None, random: np.random.Generator) -> Indices:
    """Every way to choose among `size` rows, (subsets, chosen), or `most` distinct ones.

    A sample cuts shuffles of the rows into pieces, so that each row is drawn about equally often.
    """
    if most is None or math.comb(size, chosen) <= most:
        every = list(itertools.combinations(range(size), chosen))
        return np.array(every, np.intp).reshape(len(every), chosen)
    drawn: dict[tuple[int, ...], None] = {}
    while len(drawn) < most:
        pieces = random.permutation(size)[: size - size % chosen].reshape(-1, chosen)
        drawn |= dict.fromkeys(map(tuple, np.sort(pieces).tolist()))
    return np.array(list(drawn)[:most], np.intp)
