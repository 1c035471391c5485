"""The default model in water, on the rows of AqSolDB that no part of it has learned from.

python -m benchmarks.default_in_water DATA

`training.sketch_network` prints the error of the consensus on the same rows.
"""

import argparse
from pathlib import Path

import numpy as np
import polars as pl

import solvus
from benchmarks.harness import fold_model, folders_of
from solvus.sampling.folds import FOLD_COUNT, fold_of
from solvus.sampling.metrics import rmse
from training.aqueous.data import AQSOLDB, tested_in_solvents


def main(data: Path) -> None:
    folders = folders_of(data)
    table = folders.table(AQSOLDB).select("Y", text="Drug")
    rows = table.join(folders.describe(table["text"]).select("text", "identity"), on="text")
    rows = rows.filter(pl.col("identity").is_in(tested_in_solvents(folders)))
    folds = pl.Series(map(fold_of, rows["identity"]))
    result = pl.concat(
        solvus.predict(
            rows.filter(folds == fold).rename({"text": "smiles"}),
            model=fold_model(data, fold, retrain=False),
            unit="log10 mol/L",
        )
        for fold in range(FOLD_COUNT)
    )
    errors = (result["predicted"] - result["Y"]).to_numpy()
    covered = result["Y"].is_between(result["lower"], result["upper"]).mean()
    print(f"{len(errors)} rows: MAE {np.abs(errors).mean():.3f}, RMSE {rmse(errors):.3f}")
    print(f"Coverage {covered:.0%}")


if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("data", type=Path, help="the data folder")
    main(parser.parse_args().data)
