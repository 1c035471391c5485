"""The pure liquids of which some solvents are made."""

from collections.abc import Sequence
from dataclasses import dataclass
from functools import cached_property, lru_cache

import numpy as np

from solvus.arrays import Floats, Indices, factorise
from solvus.chemistry.liquids import PureSolvent
from solvus.chemistry.mixtures import Mixture, Solvent
from solvus.descriptors.families import describe
from solvus.sampling.folds import short_hash


@dataclass(frozen=True)
class Makeup:
    """Each solvent as two parts. A pure one is both of its parts.

    Attributes:
        parts: Places among `liquids`, (solvents, 2).
        fraction, mole_fraction: Of the first part, by mass and by moles.
    """

    liquids: tuple[PureSolvent, ...]
    parts: Indices
    fraction: Floats
    mole_fraction: Floats

    @classmethod
    def of(cls, solvents: Sequence[Solvent]) -> "Makeup":
        liquids, parts = factorise(each.parts[end] for each in solvents for end in (0, -1))
        fractions = [
            (each.mass_fraction, each.mole_fraction) if isinstance(each, Mixture) else (1.0, 1.0)
            for each in solvents
        ]
        return cls(tuple(liquids), parts.reshape(-1, 2), *np.reshape(fractions, (-1, 2)).T)

    @property
    def is_mixed(self) -> np.ndarray:
        return self.parts[:, 0] != self.parts[:, 1]

    @cached_property
    def keys(self) -> Indices:
        """A number for each liquid, the same in every table."""
        return np.array([short_hash(each.key) for each in self.liquids], np.intp)

    @property
    def pair_keys(self) -> Indices:
        return np.bitwise_xor(*self.keys[self.parts.T])

    def descriptors(self, families: Sequence[str]) -> Floats:
        """Of the liquids."""
        return _describe(self.liquids, tuple(families))

    def averaged(self, of_liquids: Floats) -> Floats:
        """(liquids, n) to (solvents, n), by mass."""
        first, second = of_liquids[self.parts.T]
        return second + self.fraction[:, None] * (first - second)


@lru_cache(maxsize=64)
def _describe(liquids: tuple[PureSolvent, ...], families: tuple[str, ...]) -> Floats:
    return describe([each.molecule for each in liquids], families)
