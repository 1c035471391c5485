"""Compute the xTB surfaces that the learned surface is distilled from. Resumes where it stopped.

python -m training.cosmo.surfaces DATA WORK [--jobs N]
"""

import logging

import polars as pl

from solvus.chemistry.solvents import catalogue
from solvus.cosmo.xtb.profiles import xtb_profiles
from solvus.parallel import executor, worker_count
from training.cosmo.data import Folders, command_line, digest, molecules_of

SOLVENT_COLUMNS = (
    ("organic/bigsoldb", "solvent_smiles"),
    ("organic/activity_coefficients", "Solvent_SMILES"),
    ("organic/solvation_free_energy", "solvent_smiles"),
    ("solvents/abraham", "smiles"),
)
# Table, column, how many to take (None: all), and the most heavy atoms. The cost of a surface
# grows with about the cube of its size, and the network learns from small neighbourhoods.
SOLUTE_COLUMNS = (
    ("organic/bigsoldb", "solute_smiles", None, 36),
    ("organic/activity_coefficients", "Solute_SMILES", None, 30),
    ("organic/solvation_free_energy", "solute_smiles", None, 30),
    ("libraries/approved_drugs", "smiles", None, 32),
    ("solid/melting_points", "smiles", 4500, 26),
    ("aqueous/aqsoldb_curated", "SMILES", 2000, 26),
    ("libraries/euos_unlabelled", "smiles", 1200, 28),
    ("libraries/moses_500k", "SMILES", 800, 26),
)


def library(folders: Folders) -> pl.DataFrame:
    """`smiles`, `identity` and `is_solvent`, in a fixed order of which any part is diverse."""
    solvents = [folders.table(name)[column] for name, column in SOLVENT_COLUMNS]
    solvents.append(pl.Series([solvent.molecule.smiles for solvent in catalogue()]))
    parts = [_choose(folders, texts, None, 30).with_columns(is_solvent=True) for texts in solvents]
    for name, column, count, size in SOLUTE_COLUMNS:
        chosen = _choose(folders, folders.table(name)[column], count, size)
        parts.append(chosen.with_columns(is_solvent=False))
    molecules = pl.concat(parts).unique("smiles", keep="first", maintain_order=True)
    return _shuffled(molecules, "smiles").select("smiles", "identity", "is_solvent")


def _choose(folders: Folders, texts: pl.Series, count: int | None, size: int) -> pl.DataFrame:
    candidates = _shuffled(texts.drop_nulls().unique().to_frame("text"), "text")["text"]
    described = folders.describe(candidates[: count and 4 * count])
    return _shuffled(described.filter("usable", pl.col("heavy_atoms") <= size), "text")[:count]


def _shuffled(table: pl.DataFrame, column: str) -> pl.DataFrame:
    return table.sort(pl.Series(map(digest, table[column])))


if __name__ == "__main__":
    folders, options = command_line(__doc__, jobs=worker_count(None))
    with executor(options.jobs) as pool:
        profiles = xtb_profiles(molecules_of(library(folders)["smiles"]), folders.surfaces, pool)
    logging.info("%d surfaces; %d failed", profiles.known.sum(), (~profiles.known).sum())
