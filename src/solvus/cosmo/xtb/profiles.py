"""Sigma profiles by xTB for a batch of molecules."""

from collections.abc import Sequence
from concurrent.futures import Executor
from functools import partial
from pathlib import Path

import numpy as np
from rdkit import Chem

from solvus.chemistry.graphs import to_graphs, without_hydrogen_atoms
from solvus.cosmo.profiles import Profiles, assemble_profiles
from solvus.cosmo.scope import reason_out_of_scope
from solvus.cosmo.xtb.cache import cached_atom_profiles
from solvus.errors import SolvusError, require_extra
from solvus.parallel import InlineExecutor
from solvus.progress import track

MAX_HEAVY_ATOMS = 150  # memory grows with the square of the size, and is about 3 GB here


def xtb_profiles(
    molecules: Sequence[Chem.Mol], cache: Path | None, executor: Executor | None = None
) -> Profiles:
    """Compute each distinct molecule once, on `executor`, unless the folder `cache` holds it."""
    require_extra("tblite.interface", "xtb")
    # Canonical SMILES fix the order of the atoms, and with it the seeded conformer.
    smiles = [Chem.MolToSmiles(without_hydrogen_atoms(molecule)) for molecule in molecules]
    distinct = list(dict.fromkeys(smiles))
    results = (executor or InlineExecutor()).map(partial(_profile, cache=cache), distinct)
    found = dict(zip(distinct, track(results, len(distinct), "xTB surfaces"), strict=True))
    return Profiles.join([found[text] for text in smiles])


def _profile(smiles: str, cache: Path | None) -> Profiles:
    molecule = Chem.MolFromSmiles(smiles)
    if reason := reason_out_of_scope(molecule):
        return Profiles.missing([reason])
    if molecule.GetNumAtoms() > MAX_HEAVY_ATOMS:
        return Profiles.missing([f"the xTB route takes up to {MAX_HEAVY_ATOMS} heavy atoms"])
    try:
        atoms = cached_atom_profiles(smiles, cache)
    except SolvusError as error:
        return Profiles.missing([str(error)])
    return assemble_profiles(to_graphs([molecule]), atoms.by_heavy_atom(), np.array([atoms.volume]))
