"""The consensus recipes on AqSolDB's TDC split, and on the Solubility Challenge 2019. It resumes.

python -m benchmarks.aqueous DATA WORK [--jobs N] [--device cuda]
"""

from collections.abc import Iterator

import numpy as np
import polars as pl

import solvus
from benchmarks.harness import print_table
from solvus.sampling.metrics import resampled, rmse_estimate
from training.aqueous.data import AQSOLDB, CHALLENGE, workshop_in
from training.cosmo.data import Folders, command_line

RECIPES = [
    solvus.Recipe(name="LightGBM on RDKit", members=["lightgbm:rdkit"]),
    "consensus-quick",
    "consensus",
]
TARGET = "logS (mol/L)"


def tests(folders: Folders) -> Iterator[tuple[pl.DataFrame, pl.DataFrame]]:
    """Training rows, and test rows with the name of their `set`."""
    aqsoldb = folders.table(AQSOLDB).select("split", smiles="Drug", **{TARGET: "Y"})
    yield (
        aqsoldb.filter(split="train_val"),
        aqsoldb.filter(split="test").with_columns(set=pl.lit("TDC")),
    )
    names = pl.col("SET").replace(
        {"SET1": "Challenge 2019, tight", "SET2": "Challenge 2019, loose"}
    )
    challenge = folders.table(CHALLENGE).select(smiles="SMILES", set=names, **{TARGET: "log S0"})
    known = folders.describe(aqsoldb["smiles"])
    shared = known.filter(pl.col("identity").is_in(folders.identities({CHALLENGE: "SMILES"})))
    yield aqsoldb.filter(~pl.col("smiles").is_in(set(shared["text"]))), challenge


def scores(predicted: pl.DataFrame, fallback: float) -> list[object]:
    """A structure that cannot be read is given the training median, so that every row counts."""
    errors = predicted["predicted"].fill_null(fallback) - predicted[TARGET]
    covered = predicted[TARGET].is_between(predicted["lower"], predicted["upper"]).fill_null(False)
    return [
        predicted.height,
        f"{resampled(np.asarray, predicted['smiles'], errors.abs()):.3f}",
        f"{rmse_estimate(errors, predicted['smiles']):.3f}",
        f"{covered.mean():.0%}",
    ]


if __name__ == "__main__":
    folders, options = command_line(__doc__, jobs=0, device="auto")
    rows = []
    for training, test in tests(folders):
        for recipe in RECIPES:
            cache, jobs = workshop_in(folders).cache.folder, options.jobs or None
            model = solvus.train(
                training, recipe=recipe, cache=cache, jobs=jobs, device=options.device
            )
            for part in solvus.predict(test, model=model, jobs=1).partition_by("set"):
                rows.append(
                    [part["set"][0], model.about["name"], *scores(part, training[TARGET].median())]
                )
    print_table(
        "Water",
        ["Test", "Recipe", "Rows", "MAE", "RMSE", "Coverage"],
        sorted(rows, key=lambda row: row[0]),
    )
