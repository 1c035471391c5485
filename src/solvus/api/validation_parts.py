"""What validating across solvents and validating an assay have in common."""

from collections.abc import Sequence
from dataclasses import dataclass, field
from pathlib import Path

import numpy as np
import polars as pl

from solvus.arrays import Floats, Indices
from solvus.progress import log
from solvus.sampling.splits import Split
from solvus.tables.columns import named_column
from solvus.tables.dates import find_date_column, read_times
from solvus.tables.plates import Wells
from solvus.tables.table import Table
from solvus.validation.batch_effects import batch_effects


@dataclass(frozen=True)
class Validation:
    """The results of `validate`. Each is also a CSV file, or is empty if it does not apply.

    Errors are in log10 of the table's unit, or in classes.

    Attributes:
        metrics: One row for each recipe, scheme and r.
        predictions: One row for each of those and each scored row of the table.
        comparisons: Paired differences between the recipes, and against the baseline.
        by_solvent: Errors in each solvent.
        members: Each member of a consensus, best first, or why it was left out.
        subconsensuses: Averages of some of the members.
        correlations: Of each two members' errors, and of their predictions.
        confusion: The count of each measured and predicted class.
        batch_effects: Whether labels and residuals depend on batch, row order or well.
    """

    metrics: pl.DataFrame
    predictions: pl.DataFrame
    comparisons: pl.DataFrame
    by_solvent: pl.DataFrame = field(default_factory=pl.DataFrame)
    members: pl.DataFrame = field(default_factory=pl.DataFrame)
    subconsensuses: pl.DataFrame = field(default_factory=pl.DataFrame)
    correlations: pl.DataFrame = field(default_factory=pl.DataFrame)
    confusion: pl.DataFrame = field(default_factory=pl.DataFrame)
    batch_effects: pl.DataFrame = field(default_factory=pl.DataFrame)


@dataclass(frozen=True, kw_only=True)
class Design:
    """How the user wants rows held out. The first of `schemes` is the one that they chose."""

    schemes: Sequence[str]
    folds: int
    seed: int
    time_column: str | None
    group: str | None
    folder: Path | None

    def times(self, table: Table, places: Indices) -> Floats:
        if "time" not in self.schemes:
            return np.zeros(len(places))
        column = (
            named_column(table, self.time_column) if self.time_column else find_date_column(table)
        )
        if column is None:
            log.warning(
                "%s has no date column, so its rows are taken to be in order of time; name one "
                "with --time-column",
                table.name,
            )
            return places.astype(float)
        log.info("%s: time is read from %r", table.name, column)
        return read_times(table, column, places)


def overlap_notice(identities: Indices, split: Split) -> str:
    train, test = split
    shared = identities[test][np.isin(identities[test], identities[train])]
    return (
        f"Overlap: {len(set(shared))} of the {len(set(identities[test]))} test solutes "
        f"({len(shared)} rows) are in the training table."
    )


def effects_of_batches(
    wells: Wells, identities: Indices, measured: Floats, predictions: pl.DataFrame
) -> pl.DataFrame:
    """On the labels, and on the residuals of the first recipe in the first scheme."""
    first = predictions.filter(recipe=predictions["recipe"][0], scheme=predictions["scheme"][0])
    first = first.filter(pl.col("r").fill_null(0) == 0)
    residuals = np.full(len(measured), np.nan)
    residuals[first["row"]] = first["measured"] - first["predicted"]
    return batch_effects(wells, identities, {"label": measured, "residual": residuals})
