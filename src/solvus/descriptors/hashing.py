"""Counts of an open vocabulary in a fixed number of columns."""

from collections.abc import Iterable
from zlib import crc32

import numpy as np

from solvus.arrays import Indices

COLUMNS = 1024


def hashed_counts(words: Iterable[str]) -> Indices:
    # Python's own hash of a string changes from one process to the next.
    return np.bincount([crc32(word.encode()) % COLUMNS for word in words], minlength=COLUMNS)
