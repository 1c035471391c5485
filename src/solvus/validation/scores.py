"""Metrics of held-out predictions, each with its interval from resampling solutes."""

from collections.abc import Iterator
from itertools import combinations

import numpy as np
import polars as pl

from solvus.sampling.metrics import (
    Estimate,
    qwk_estimate,
    resampled,
    rmse_difference,
    rmse_estimate,
)

_LEAST_SOLVENTS_RANKED = 3
_STUBBORN_LOG_UNITS = 0.7
_ERROR = pl.col("predicted") - pl.col("measured")


def _steps(predictions: pl.DataFrame) -> Iterator[tuple[dict[str, object], pl.DataFrame]]:
    keys = ("scheme", "r", "recipe")
    for values, rows in predictions.group_by(keys, maintain_order=True):
        yield dict(zip(keys, values, strict=True)), rows


def _mean(rows: pl.DataFrame, values: pl.Expr) -> Estimate:
    kept = rows.select("identity", value=values).drop_nulls().drop_nans()
    if kept.is_empty():
        return Estimate(np.nan, np.nan, np.nan)
    return resampled(np.asarray, kept["identity"], kept["value"])


def _r2(rows: pl.DataFrame) -> Estimate:
    measured, errors = rows["measured"], rows["predicted"] - rows["measured"]
    return resampled(
        lambda error, mean, square: 1 - error / (square - mean**2),
        rows["identity"],
        errors**2,
        measured,
        measured**2,
    )


def _rankings(rows: pl.DataFrame) -> pl.DataFrame:
    """For each solute, how well its solvents are ordered, at the temperature that has most."""
    rows = rows.group_by("identity", "smiles", pl.col("temperature_C").round(), "solvent").agg(
        pl.col("measured", "predicted").mean()
    )
    by_temperature = rows.group_by("identity", "smiles", "temperature_C").agg(
        pl.len(), spearman=pl.corr("measured", "predicted", method="spearman")
    )
    ranked = by_temperature.filter(pl.col("len") >= _LEAST_SOLVENTS_RANKED)
    return ranked.sort("len", "temperature_C").unique("smiles", keep="last")


def _of_its_kind(rows: pl.DataFrame) -> dict[str, Estimate]:
    """What only a table across solvents, an assay or ordered classes can be scored by."""
    if "solvent" in rows.columns:
        return {"spearman": _mean(_rankings(rows), pl.col("spearman"))}
    scores = {"coverage": _mean(rows, pl.col("measured").is_between("lower", "upper"))}
    if "called" in rows.columns:
        scores["qwk"] = qwk_estimate(rows["called"], rows["measured"], rows["identity"])
    return scores


def metrics(predictions: pl.DataFrame) -> pl.DataFrame:
    """One row for each recipe and r."""
    table = []
    for step, rows in _steps(predictions):
        baseline_error = pl.col("baseline") - pl.col("measured")
        estimates = {
            "rmse": rmse_estimate(rows["predicted"] - rows["measured"], rows["identity"]),
            "rmse_per_draw": rmse_estimate(rows["rmse_per_draw"], rows["identity"]),
            "mae": _mean(rows, _ERROR.abs()),
            "r2": _r2(rows),
            "fi": _mean(rows, _ERROR.abs() < baseline_error.abs()),
            **_of_its_kind(rows),
            "baseline_rmse": Estimate(*np.sqrt(_mean(rows, baseline_error**2))),
        }
        table.append(
            {"scheme": step["scheme"], "r": step["r"], "n": rows.height}
            | {name: estimate.value for name, estimate in estimates.items()}
            | {"recipe": step["recipe"], "solutes": rows["identity"].n_unique()}
            | {
                f"{name}_{end}": getattr(each, end)
                for name, each in estimates.items()
                for end in ("lower", "upper")
            }
        )
    frame = pl.DataFrame(table, schema_overrides={"r": pl.Int64})
    return frame.with_columns(pl.when(pl.col(pl.Float64).is_finite()).then(pl.col(pl.Float64)))


def by_solvent(predictions: pl.DataFrame) -> pl.DataFrame:
    return (
        predictions.group_by("recipe", "scheme", "r", "solvent")
        .agg(
            n=pl.len(),
            rmse=(_ERROR**2).mean().sqrt(),
            mae=_ERROR.abs().mean(),
            bias=_ERROR.mean(),
            baseline_rmse=((pl.col("baseline") - pl.col("measured")) ** 2).mean().sqrt(),
        )
        .sort("recipe", "r", "n", "solvent", descending=[False, False, True, False])
    )


def comparisons(predictions: pl.DataFrame) -> pl.DataFrame:
    """Each recipe against each other and against the baseline, on the rows that both scored."""
    table = []
    for (scheme, r), rows in predictions.group_by("scheme", "r", maintain_order=True):
        errors = rows.with_columns(error=_ERROR, baseline=pl.col("baseline") - pl.col("measured"))
        names = rows["recipe"].unique(maintain_order=True).to_list()
        wide = errors.with_columns(recipe="of " + pl.col("recipe")).pivot(
            "recipe", index=["row", "identity", "baseline"], values="error"
        )
        for one, other in combinations([*(f"of {name}" for name in names), "baseline"], 2):
            if (both := wide.drop_nulls([one, other])).height:
                gap = rmse_difference(both[one], both[other], both["identity"])
                verdict = "better" if gap.upper < 0 else "worse" if gap.lower > 0 else "tie"
                table.append((scheme, r, one[3:], other.removeprefix("of "), *gap, verdict))
    names = ["scheme", "r", "recipe", "against", "rmse_difference", "lower", "upper", "verdict"]
    return pl.DataFrame(table, names, orient="row", schema_overrides={"r": pl.Int64})


def stubborn_rows(predictions: pl.DataFrame) -> pl.DataFrame:
    """Rows that stay wrong however much is known of their solute: a table's likeliest faults."""
    errors = predictions.with_columns(error=_ERROR).sort("r")
    labels = ["recipe", "line", "solute", "solvent", "temperature_C", "measured"]
    return (
        errors.group_by(labels)
        .agg(
            error_at_first=pl.col("error").first(),
            error_at_last=pl.col("error").last(),
            least=pl.col("error").slice(1).abs().min(),
        )
        .filter(pl.col("least") > _STUBBORN_LOG_UNITS)
        .sort("least", "line", descending=True)
        .drop("least")
    )
