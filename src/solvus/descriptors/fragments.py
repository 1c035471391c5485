"""Counts of paths, rings and rings with a tail, of 2 to 10 atoms: plain, and with one atom named.

`path5_NH_at2` counts the paths of five atoms whose second is an NH, `ring6_n` the aromatic
nitrogens of six-membered rings, and `ring6_tail2_OH` the tails of two atoms that end in OH.
"""

from collections.abc import Sequence

import numpy as np

from solvus.arrays import Floats, Indices
from solvus.chemistry.molecules import Molecule
from solvus.descriptors.skeleton import KINDS, LONGEST_PATH, Skeleton, skeleton_of

_LONGEST_TAIL = 3


def _places(length: int) -> int:
    """Places along a path that differ when it is read from either end."""
    return (length + 1) // 2


def _tails(length: int) -> int:
    """The ways to share this many atoms between a ring and its tail, no tail included."""
    return min(length - 2, _LONGEST_TAIL + 1)


def _names(length: int) -> list[str]:
    rings = [
        f"ring{length - tail}" + (f"_tail{tail}" if tail else "") for tail in range(_tails(length))
    ]
    return [
        f"path{length}",
        *(f"path{length}_{kind}_at{at + 1}" for at in range(_places(length)) for kind in KINDS),
        *rings,
        *(f"{ring}_{kind}" for ring in rings for kind in KINDS),
    ]


NAMES = tuple(name for length in range(2, LONGEST_PATH + 1) for name in _names(length))


def describe(molecules: Sequence[Molecule]) -> list[Floats]:
    return [_calculate(skeleton_of(molecule.parent)) for molecule in molecules]


def _calculate(skeleton: Skeleton) -> Floats:
    return np.concatenate(
        [block for paths in skeleton.paths[1:] for block in _counts(skeleton, paths)]
    )


def _counts(skeleton: Skeleton, paths: Indices) -> list[Floats]:
    length, places, tails = len(paths), _places(len(paths)), _tails(len(paths))
    kinds = skeleton.kinds[paths[:places]]
    along = _tally(np.arange(places)[:, None], kinds, places)
    if length % 2:
        along[-1] /= 2  # the middle atom is met from both ends

    # A path whose last atom is bonded to an earlier one is a tail, then a ring in one direction.
    tail, path = skeleton.bonded[paths[:tails], paths[-1]].nonzero()
    named_rings = _tally(tail, kinds[0, path], tails) / 2
    rings = named_rings.sum(axis=1)
    rings[:1] /= length  # without a tail, any of its atoms can come first
    return [np.array([paths.shape[1] / 2]), along.ravel(), rings, named_rings.ravel()]


def _tally(rows: Indices, kinds: Indices, height: int) -> Floats:
    counts = np.bincount((rows * len(KINDS) + kinds).ravel(), minlength=height * len(KINDS))
    return counts.reshape(height, len(KINDS)).astype(float)
