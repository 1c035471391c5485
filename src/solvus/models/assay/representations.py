"""Each descriptor family and kind of structure of some molecules, computed once for all members."""

from collections.abc import Iterable, Sequence
from concurrent.futures import Executor
from dataclasses import dataclass, field, replace
from functools import partial
from typing import Any, Protocol

import numpy as np

from solvus.arrays import Floats, batches
from solvus.chemistry.molecules import Molecule
from solvus.descriptors.families import FAMILIES, describe
from solvus.models.assay.cache import Cache, digest
from solvus.progress import track

_CHUNK = 250


class Representations(Protocol):
    def __getitem__(self, name: str) -> Any:
        """A family's table, (molecules, descriptors), or the structures of a kind."""


def represent(name: str, molecules: Sequence[Molecule]) -> Any:
    if name in FAMILIES:
        return describe(molecules, [name]).astype(np.float32)
    from solvus.learners import structures

    return structures.represent(name, molecules)


@dataclass(frozen=True)
class Fresh:
    """In memory, each on first use: for a batch that is being predicted."""

    molecules: Sequence[Molecule]
    _known: dict[str, Any] = field(default_factory=dict)

    def __getitem__(self, name: str) -> Any:
        if name not in self._known:
            self._known[name] = represent(name, self.molecules)
        return self._known[name]


@dataclass(frozen=True)
class Stored:
    """In a cache, by chunks of molecules: for training, which any worker process may do."""

    cache: Cache
    chunks: list[str]

    @classmethod
    def compute(
        cls, molecules: Sequence[Molecule], names: Iterable[str], cache: Cache, pool: Executor
    ) -> "Stored":
        # Bare copies: a molecule that has been used carries RDKit's objects with it.
        chunks = [list(map(replace, molecules[rows])) for rows in batches(len(molecules), _CHUNK)]
        keys = [digest([each.solid_smiles for each in chunk]) for chunk in chunks]
        names = list(dict.fromkeys(names))
        waiting = [
            (key, chunk, missing)
            for key, chunk in zip(keys, chunks, strict=True)
            if (missing := [name for name in names if f"{name}-{key}" not in cache])
        ]
        list(track(pool.map(partial(_store, cache), waiting), len(waiting), "Describing molecules"))
        return cls(cache, keys)

    def __getitem__(self, name: str) -> Any:
        if name in FAMILIES:
            tables: list[Floats] = [self.cache.load(f"{name}-{key}", type) for key in self.chunks]
            return np.concatenate(tables)
        from solvus.learners.structures import STRUCTURE_TYPES, concatenate

        kinds = STRUCTURE_TYPES.__getitem__
        return concatenate([self.cache.load(f"{name}-{key}", kinds) for key in self.chunks])


def _store(cache: Cache, task: tuple[str, list[Molecule], list[str]]) -> None:
    cache.require_shared()
    key, molecules, names = task
    molecules = list(map(replace, molecules))  # so that RDKit's objects go with this call
    for name in names:
        cache.save(f"{name}-{key}", represent(name, molecules))
