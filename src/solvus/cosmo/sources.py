"""Sigma profiles from either source of surfaces."""

import os
from collections.abc import Sequence
from concurrent.futures import Executor
from pathlib import Path

from rdkit import Chem

from solvus.cosmo.learned import learned_profiles
from solvus.cosmo.profiles import Profiles
from solvus.errors import require_among

SURFACES = ("learned", "xtb")


def sigma_profiles(
    molecules: Sequence[Chem.Mol],
    surface: str = "learned",
    executor: Executor | None = None,
    cache: Path | bool = True,
) -> Profiles:
    """A profile for each molecule, or the reason why it has none.

    Args:
        surface: "learned" is a graph network; "xtb" is quantum chemistry, from the `xtb` extra.
        executor: Spreads the xTB calculations.
        cache: The folder for xTB surfaces; True is `default_cache()`, and False keeps nothing.
    """
    require_among("surface", [surface], SURFACES)
    if surface == "learned":
        return learned_profiles(molecules)
    from solvus.cosmo.xtb.profiles import xtb_profiles  # brings in SciPy, which is slow to import

    return xtb_profiles(molecules, default_cache() if cache is True else cache or None, executor)


def default_cache() -> Path:
    """The folder `surfaces` in $SOLVUS_CACHE, or else in the user's cache folder."""
    if chosen := os.environ.get("SOLVUS_CACHE"):
        return Path(chosen) / "surfaces"
    return Path(os.environ.get("XDG_CACHE_HOME") or Path.home() / ".cache") / "solvus" / "surfaces"
