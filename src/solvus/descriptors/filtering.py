"""The unsupervised filter: drop the columns that are constant or repeat another."""

import numpy as np

from solvus.arrays import Floats, Indices

MOST_CORRELATION = 0.95
_BLOCK_ROWS = 4096


def informative_columns(table: Floats) -> Indices:
    """The columns that have two values or more, and no |r| above 0.95 with an earlier kept one."""
    if not len(table):
        return np.zeros(0, np.intp)
    ranges = table.max(axis=0).astype(float) - table.min(axis=0)
    varying = np.flatnonzero(ranges > 0)
    repeats = np.abs(_correlations(table, varying, ranges[varying])) > MOST_CORRELATION
    kept = np.ones(len(varying), bool)
    for column in range(len(varying)):
        if kept[column]:
            kept[column + 1 :] &= ~repeats[column, column + 1 :]
    return varying[kept]


def _correlations(table: Floats, columns: Indices, ranges: Floats) -> Floats:
    # Single precision halves the time. It is enough because each block is first centred and
    # scaled in double precision, and the blocks are added up in double precision.
    means = table.mean(axis=0, dtype=float)[columns]
    gram = np.zeros((len(columns), len(columns)))
    for start in range(0, len(table), _BLOCK_ROWS):
        centred = table[start : start + _BLOCK_ROWS].take(columns, axis=1) - means
        centred /= ranges
        block = centred.astype(np.float32)
        gram += block.T @ block
    norms = np.sqrt(gram.diagonal())
    return gram / norms / norms[:, None]
