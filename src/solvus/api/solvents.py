"""The solvent catalogue."""

import polars as pl

from solvus.chemistry.solvents import CATALOGUE_PATH, CHEM21_SOURCE, ICH_SOURCE


def solvents() -> pl.DataFrame:
    """The catalogue, with the source of each value.

    The density in g/mL at t °C is `density_25C + density_slope * d + density_curvature * d**2`,
    with d = t - 25. A solvent with no ICH class or CHEM21 rank is unlisted, not known to be safe.
    """
    return pl.read_csv(CATALOGUE_PATH.read_bytes(), infer_schema_length=None).with_columns(
        ich_source=pl.when(pl.col("ich_class").is_not_null()).then(pl.lit(ICH_SOURCE)),
        chem21_source=pl.when(pl.col("chem21_rank").is_not_null()).then(pl.lit(CHEM21_SOURCE)),
    )
