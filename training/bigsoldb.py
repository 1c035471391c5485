"""BigSolDB as a dataset."""

from collections.abc import Sequence
from pathlib import Path

import numpy as np
import polars as pl

from solvus.arrays import factorise
from solvus.models.conditions import Dataset, conditions_of
from solvus.progress import log
from solvus.tables.measurements import read_measurements
from solvus.tables.options import Columns
from solvus.tables.reading import read_table

IN_DATA_FOLDER = "organic/bigsoldb.csv.gz"
CREDIT = (
    "Krasnov et al., BigSolDB 1.0 (licence unverified) and 2.0 (CC BY 4.0, on a third party's "
    "statement), doi:10.1038/s41597-025-05559-8"
)
_SOURCE_COLUMNS = ("doi", "Source", "origin")


def load_bigsoldb(path: Path) -> Dataset:
    """From a data folder, or from the file as its authors publish it."""
    return load_published(path / IN_DATA_FOLDER if path.is_dir() else path, _SOURCE_COLUMNS)


def load_published(path: Path, source_columns: Sequence[str]) -> Dataset:
    """A table from the literature, in which the rows of one source are a series."""
    table = read_table(path, Columns())
    read = read_measurements(table, Columns())
    if read.remarks.errors:
        log.warning("%s", read.remarks.summary(table))
    rows = read.measurements
    sources = (
        table.frame.select(pl.coalesce(name for name in source_columns if name in table.frame))
        .to_series()
        .to_list()
    )
    return Dataset(
        conditions_of(rows, {}),
        np.array([row.log_ratio for row in rows]),
        factorise(sources[row.row] for row in rows)[1],
    )
