"""Distil the xTB surfaces into the shipped surface network.

python -m training.cosmo.learned_surface DATA WORK [--epochs N] [--device cuda]
"""

from dataclasses import asdict

import numpy as np
import polars as pl
from rdkit.Chem.Scaffolds.MurckoScaffold import MurckoScaffoldSmiles

from solvus.chemistry.graphs import to_graphs
from solvus.cosmo.learned import SURFACE_NETWORK
from solvus.cosmo.xtb.cache import cached_atom_profiles
from solvus.cosmo.xtb.profiles import xtb_profiles
from solvus.learners.deep.examples import GraphExamples
from solvus.learners.deep.surface_network import SurfaceNetwork, surface_loss
from solvus.learners.deep.training import Settings, train
from training.cosmo.data import Folders, command_line, digest, molecules_of
from training.cosmo.shipping import ship
from training.cosmo.surfaces import library

SOLVENT_REPEATS = 4  # an error in a solvent's profile reaches every prediction in that solvent


def split_library(folders: Folders) -> pl.DataFrame:
    """The molecules that have a surface, with a `part`: training, validation or test.

    Whole Murcko scaffolds are held out, 8% to test and 2% to validate, but none that a solvent
    has. The cross-solvent paper's solutes are in no part.
    """
    paper = folders.identities({"organic/vassileiou2023": "solute_smiles"})
    table = library(folders).filter(~pl.col("identity").is_in(paper))
    molecules = molecules_of(table["smiles"])
    scaffolds = [MurckoScaffoldSmiles(mol=molecule) for molecule in molecules]
    percentile = pl.Series([int(digest(scaffold), 16) % 100 for scaffold in scaffolds])
    part = (
        pl.when(pl.col("is_solvent").any().over("scaffold") | (percentile >= 10))
        .then(pl.lit("training"))
        .when(percentile < 8)
        .then(pl.lit("test"))
        .otherwise(pl.lit("validation"))
    )
    table = table.with_columns(scaffold=pl.Series(scaffolds)).with_columns(part=part)
    return table.filter(xtb_profiles(molecules, folders.surfaces).known)


def examples_of(smiles: pl.Series, folders: Folders) -> GraphExamples:
    surfaces = [cached_atom_profiles(text, folders.surfaces) for text in smiles]
    histograms = np.concatenate([surface.by_heavy_atom() for surface in surfaces], dtype=np.float32)
    return GraphExamples(
        to_graphs(molecules_of(smiles)),
        by_molecule={"volumes": np.array([surface.volume for surface in surfaces])},
        by_atom={"histograms": histograms},
    )


if __name__ == "__main__":
    folders, options = command_line(__doc__, epochs=100, device="cpu")
    table = split_library(folders)
    rows = table.filter(part="training")
    repeats = np.where(rows["is_solvent"], SOLVENT_REPEATS, 1)
    examples = examples_of(rows["smiles"], folders)
    settings = Settings(epochs=options.epochs, weight_decay=0.05, device=options.device)
    trained = train(
        SurfaceNetwork,
        surface_loss,
        examples.take(np.repeat(np.arange(len(rows)), repeats)),
        examples_of(table.filter(part="validation")["smiles"], folders),
        settings,
        checkpoint=folders.work / "surface.checkpoint",
    )
    ship(SURFACE_NETWORK, trained.network, examples, settings=asdict(settings))
