"""Descriptor families by name. Each is a module with `NAMES` and `describe`."""

import importlib
from collections.abc import Sequence
from types import ModuleType

import numpy as np

from solvus.arrays import Floats
from solvus.chemistry.molecules import Molecule

FAMILIES = (
    "physchem",
    "functional_groups",
    "intensive",
    "rdkit",
    "sigma_moments",
    "fusion",
    "solid",
    "formula_unit",
    "estate",
    "fragments",
    "atom_types",
    "topological",
    "constitutional",
    "smiles_ngrams",
    "fcfp4",
    "morgan",
    "embedding",
    "properties",
    "sketch",
)
_LARGEST = 1e9  # RDKit's Ipc overflows single precision on large molecules


def _family(name: str) -> ModuleType:
    # Imported on demand: RDKit's full list alone would double the time to start.
    if name not in FAMILIES:
        raise KeyError(name)
    return importlib.import_module(f"solvus.descriptors.{name}")


def descriptor_names(families: Sequence[str]) -> list[str]:
    return [name for family in families for name in _family(family).NAMES]


def describe(molecules: Sequence[Molecule], families: Sequence[str]) -> Floats:
    """Descriptors, shape (molecules, names). One that is undefined for a molecule is zero."""
    blocks = [np.zeros((len(molecules), 0))]
    for family in map(_family, families):
        rows = np.array(family.describe(molecules), float)
        blocks.append(rows.reshape(len(molecules), len(family.NAMES)))
    return np.nan_to_num(np.hstack(blocks)).clip(-_LARGEST, _LARGEST)
