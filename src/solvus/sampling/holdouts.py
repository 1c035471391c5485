"""Ways to hold out compounds that are unlike the rest: by scaffold, by batch and by time."""

import numpy as np

from solvus.arrays import Floats, Indices
from solvus.errors import SolvusError
from solvus.progress import log
from solvus.sampling.splits import Split, balanced_folds

LATEST_SHARE = 0.2
_LARGEST_SERIES = 0.6


def scaffold_folds(scaffolds: Indices, identities: Indices, count: int, seed: int) -> list[Split]:
    """Folds that keep each scaffold whole, or each compound if nearly all are one series."""
    sizes = np.unique(scaffolds, return_counts=True)[1]
    if (
        len(sizes) < min(count, len(np.unique(identities)))
        or sizes.max() > _LARGEST_SERIES * sizes.sum()
    ):
        log.warning(
            "The table has too few scaffolds to hold them out, so its folds are of compounds"
        )
        scaffolds = identities
    return list(balanced_folds(scaffolds, count, seed))


def batch_folds(batches: Indices, identities: Indices, count: int, seed: int) -> list[Split]:
    """Folds that keep each batch whole. A tested compound's rows in other batches do not train."""
    if len(np.unique(batches)) < 2:
        raise SolvusError("the column of --group names only one batch")
    return [
        (train[~np.isin(identities[train], identities[test])], test)
        for train, test in balanced_folds(batches, count, seed)
    ]


def time_split(times: Floats, identities: Indices) -> list[Split]:
    """The compounds first measured in about the last fifth of the rows, against all before."""
    moments = np.unique(times)
    later = 1 - np.searchsorted(np.sort(times), moments[1:]) / len(times)
    if len(later):
        is_early = times < moments[1 + np.abs(later - LATEST_SHARE).argmin()]
        if (is_new := ~np.isin(identities, identities[is_early])).any():
            return [(np.flatnonzero(is_early), np.flatnonzero(is_new))]
    raise SolvusError("a time split needs compounds that were first measured late in the table")
