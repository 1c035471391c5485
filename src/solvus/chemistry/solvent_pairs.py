"""Where two solvents mix, boil and freeze, from a table of the catalogue's pairs."""

from functools import cache, lru_cache
from pathlib import Path
from typing import Any

import numpy as np
from numpy.typing import ArrayLike, NDArray
from rdkit.Chem import rdMolDescriptors

from solvus.arrays import Floats
from solvus.chemistry.liquids import PureSolvent
from solvus.chemistry.molecules import Molecule

PAIRS_PATH = Path(__file__).with_name("solvent_pairs.npz")
# Crowded towards the pure liquids, where a trace of the other moves the bubble point most.
MOLE_FRACTIONS = np.array([0, *1 / (1 + np.exp(-np.linspace(-5.4, 5.4, 19))), 1])
STEPS_PER_KELVIN = 10


@cache
def _table(name: str) -> NDArray[Any]:
    with np.load(PAIRS_PATH, allow_pickle=False) as tables:
        return np.asarray(tables[name])


@cache
def _places() -> dict[str, int]:
    return {smiles: place for place, smiles in enumerate(_table("smiles").tolist())}


def mutual_solubilities(first: PureSolvent, second: PureSolvent) -> tuple[float, float]:
    """The largest mass fraction of each in the other at 25 °C; both are 1 if they mix freely.

    A solvent outside the catalogue is taken to mix as the one that is most like it does.
    """
    one, other = (_likest_place(each.molecule) for each in (first, second))
    return float(_table("dissolved")[one, other]), float(_table("dissolved")[other, one])


def are_miscible(first: PureSolvent, second: PureSolvent) -> bool:
    """Whether they make one liquid in all proportions, at 25 °C."""
    return mutual_solubilities(first, second)[0] == 1


def bubble_points(first: PureSolvent, second: PureSolvent, mole_fractions: ArrayLike) -> Floats:
    """In kelvin at 1 atm, for mole fractions of the first; NaN outside the catalogue."""
    return _interpolated("boiling", first, second, mole_fractions)


def freezing_points(first: PureSolvent, second: PureSolvent, mole_fractions: ArrayLike) -> Floats:
    """Likewise, the temperatures below which a solvent may crystallise. They err high."""
    return _interpolated("freezing", first, second, mole_fractions)


def _interpolated(
    name: str, first: PureSolvent, second: PureSolvent, mole_fractions: ArrayLike
) -> Floats:
    one, other = _places().get(first.key), _places().get(second.key)
    x = np.asarray(mole_fractions, float)
    if one is None or other is None or one == other:
        return np.full(x.shape, np.nan)
    # The table is the lower triangle, with the fractions of the later solvent.
    later, earlier = max(one, other), min(one, other)
    curve = _table(name)[later * (later - 1) // 2 + earlier] / STEPS_PER_KELVIN
    return np.asarray(np.interp(x if one == later else 1 - x, MOLE_FRACTIONS, curve))


@lru_cache(maxsize=1024)
def _likest_place(molecule: Molecule) -> int:
    if (place := _places().get(molecule.smiles)) is not None:
        return place
    return int(((_tabulated_polarities() - _polarity(molecule)) ** 2).sum(axis=1).argmin())


@cache
def _tabulated_polarities() -> Floats:
    return np.array([_polarity(Molecule(smiles)) for smiles in _places()])


def _polarity(molecule: Molecule) -> list[float]:
    """What decides miscibility, each on a scale on which one unit matters."""
    mol = molecule.parent
    atoms = mol.GetNumHeavyAtoms()
    return [
        rdMolDescriptors.CalcCrippenDescriptors(mol)[0],
        rdMolDescriptors.CalcTPSA(mol) / atoms / 2,
        5 * rdMolDescriptors.CalcNumLipinskiHBD(mol) / atoms,
        10 * rdMolDescriptors.CalcNumAromaticRings(mol) / atoms,
    ]
