"""The Open Notebook solubilities as a dataset: rough, but of many more solutes than BigSolDB."""

from pathlib import Path

import numpy as np
import polars as pl

from solvus.models.conditions import Dataset, conditions_of
from solvus.tables.measurements import read_measurements
from solvus.tables.options import Columns
from solvus.tables.reading import read_table

IN_DATA_FOLDER = "organic/open_notebook.csv.gz"
CREDIT = (
    "Bradley et al., Open Notebook Science Solubility Challenge (CC BY 4.0, on a third party's "
    "statement), doi:10.6084/m9.figshare.1514952"
)


def load_open_notebook(folder: Path) -> Dataset:
    """Solids in pure solvents, without the rows that its authors flag. All are taken at 25 °C."""
    rows = pl.read_csv(folder / IN_DATA_FOLDER, infer_schema_length=0).filter(
        pl.col("dont_use", "True")
        .cast(pl.Float64, strict=False)
        .fill_null(0)
        .pipe(pl.sum_horizontal)
        == 0,
        pl.col("liquid at room temp (y/n)").str.to_lowercase() == "n",
    )
    table = rows.select(
        pl.col("concentration (M)").alias("solubility (mol/L)"),
        smiles="solute SMILES",
        solvent_smiles="solvent SMILES",
    )
    read = read_measurements(read_table(table, Columns()), Columns(), temperature=25).measurements
    values = np.array([each.log_ratio for each in read])
    return Dataset(conditions_of(read, {}), values, np.arange(len(read)))
