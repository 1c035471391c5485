"""DFT profiles of a few small molecules, shared by the tests of the COSMO model."""

from pathlib import Path

import numpy as np
import polars as pl
from rdkit import Chem

from solvus.cosmo.profiles import CONTACTS, Profiles

DATA = Path(__file__).with_name("data")
_TABLE = pl.read_parquet(DATA / "dft_profiles.parquet")
_HISTOGRAMS = np.stack([_TABLE[name].to_list() for name in ("p_nhb", "p_oh", "p_ot")], axis=1)
# The files do not divide the area by contact class; any division exercises the contrast term.
_SHARES = np.random.default_rng(0).dirichlet(np.ones(len(CONTACTS)), len(_TABLE))

INDEX = {name: row for row, name in enumerate(_TABLE["name"])}
SMILES = _TABLE["smiles"].to_list()
DFT = Profiles(
    _HISTOGRAMS,
    _SHARES * _HISTOGRAMS.sum(axis=(1, 2))[:, None],
    _TABLE["volume"].to_numpy(),
    np.full(len(_TABLE), None),
)


def molecules(*smiles: str) -> list[Chem.Mol]:
    return [Chem.MolFromSmiles(text) for text in smiles]
