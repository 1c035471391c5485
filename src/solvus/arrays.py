"""Array types and grouping, shared by every layer."""

from collections.abc import Hashable, Iterable
from typing import Any, TypeVar

import numpy as np
from numpy.typing import NDArray

Floats = NDArray[np.floating[Any]]
Indices = NDArray[np.intp]
Mask = NDArray[np.bool_]
RowNumber = int | np.integer[Any]
Key = TypeVar("Key", bound=Hashable)


def factorise(values: Iterable[Key]) -> tuple[list[Key], Indices]:
    """The distinct values in order of appearance, and each value's place among them."""
    places: dict[Key, int] = {}
    codes = np.array([places.setdefault(value, len(places)) for value in values], np.intp)
    return list(places), codes


def group_rows(codes: Indices) -> list[Indices]:
    """The rows that have each code, in order of the codes that occur."""
    order = np.argsort(codes, kind="stable")
    return np.split(order, np.flatnonzero(np.diff(codes[order])) + 1) if len(codes) else []


def first_rows(codes: Indices) -> Indices:
    """The first row that has each code, in order of the codes."""
    return np.unique(codes, return_index=True)[1]


def joint_codes(outer: Indices, inner: Indices) -> Indices:
    """Codes that are equal only where both of these are."""
    return outer * (inner.max() + 1) + inner


def batches(count: int, size: int = 4096) -> list[slice]:
    """Runs of rows that cover `count` of them."""
    return [slice(start, start + size) for start in range(0, count, size)]
