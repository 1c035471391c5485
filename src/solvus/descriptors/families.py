"""Descriptor families by name. Each is a module with `NAMES` and `calculate`."""

import importlib
from collections.abc import Sequence
from types import ModuleType

import numpy as np
from numpy.typing import NDArray

from solvus.chemistry.molecules import Molecule

# Imported on demand: RDKit's full list alone would double the time to start.
_MODULES = {
    "physchem": "physchem",
    "functional_groups": "functional_groups",
    "intensive": "intensive",
    "rdkit": "rdkit_all",
    "solid": "solid",
}
FAMILIES = tuple(_MODULES)
_LARGEST = 1e9  # RDKit's Ipc overflows single precision on large molecules


def _family(name: str) -> ModuleType:
    return importlib.import_module(f"solvus.descriptors.{_MODULES[name]}")


def descriptor_names(families: Sequence[str]) -> list[str]:
    return [name for family in families for name in _family(family).NAMES]


def describe(molecules: Sequence[Molecule], families: Sequence[str]) -> NDArray[np.float64]:
    """Descriptors, shape (molecules, names). One that is undefined for a molecule is zero."""
    blocks = [np.zeros((len(molecules), 0))]
    for name in families:
        family = _family(name)
        rows = [family.calculate(each if name == "solid" else each.parent) for each in molecules]
        blocks.append(np.array(rows, float).reshape(len(molecules), len(family.NAMES)))
    return np.nan_to_num(np.hstack(blocks)).clip(-_LARGEST, _LARGEST)
