"""The report of `validate`."""

from collections.abc import Iterator, Mapping, Sequence

import polars as pl

from solvus.reports import validation_charts as charts
from solvus.reports.page import Section, render_page
from solvus.tables.writing import without_empty_columns
from solvus.validation.schemes import Plan
from solvus.validation.scores import stubborn_rows
from solvus.validation.study import Study

_WORST = 10
_MOST_ROWS = 60
_IS_GIVEN_NOTHING = pl.col("r").fill_null(0) == 0
SCHEME_NAMES = {
    "kfold": "k-fold",
    "solute": "leave one solute out",
    "dripfeed": "drip-feeding",
    "scaffold": "folds of whole scaffolds",
    "group": "folds of whole batches",
    "time": "the latest compounds held out",
    "test": "a separate test table",
}
_METRIC_NAMES = {
    "rmse": "RMSE",
    "rmse_per_draw": "RMSE per draw",
    "mae": "MAE",
    "r2": "R²",
    "fi": "FI",
    "spearman": "Ranking",
}


def validation_report(
    study: Study,
    plan: Plan,
    tables: Mapping[str, pl.DataFrame],
    steps: pl.DataFrame | None,
    further: Sequence[Section],
    notices: Sequence[str],
    remarks: pl.DataFrame,
) -> str:
    unit, predictions = study.log_unit.name, tables["predictions"].filter(scheme=plan.scheme)
    sections = [
        Section(
            "Scores",
            "Brackets are 95% intervals from resampling solutes. FI is the share of predictions "
            "that beat the baseline. Ranking is the mean Spearman correlation over a "
            "solute's solvents.",
            tables=[_scores(tables["metrics"], plan), without_empty_columns(tables["comparisons"])],
        ),
        Section("Predicted against measured", charts=[charts.parity(predictions, unit)]),
        Section("Cumulative errors", charts=[charts.cumulative_errors(predictions, unit)]),
        *(_drip_feeding(study, plan, tables, steps) if plan.scheme == "dripfeed" else ()),
        Section(
            "Worst predictions",
            "Of each recipe, and of the baseline.",
            tables=list(_worst(predictions)),
        ),
        *(_pretraining(predictions) if "pretrained_on" in predictions.columns else ()),
        Section(
            "By solvent", tables=[_by_solvent(tables["by_solvent"].filter(scheme=plan.scheme))]
        ),
        Section("Coverage", _coverage(study.labels), charts=[charts.coverage_grid(study.labels)]),
        *further,
        remarks_section(remarks),
    ]
    subtitle = f"Scheme: {SCHEME_NAMES[plan.scheme]}. Errors are in {unit}."
    return render_page(f"Validation of {study.name}", subtitle, notices, sections)


def _drip_feeding(
    study: Study, plan: Plan, tables: Mapping[str, pl.DataFrame], steps: pl.DataFrame | None
) -> Iterator[Section]:
    unit = study.log_unit.name
    yield Section(
        "What each measurement buys",
        "The model is given r rows of a solute and scored on its other solvents. Averaging each "
        "prediction over all draws is the measure of Vassileiou et al.; the error per draw is what "
        "you meet with one set of measurements.",
        charts=[charts.drip_curve(tables["metrics"].filter(scheme=plan.scheme), unit)],
    )
    if steps is not None and steps.height and plan.progression is not None:
        given = study.labels["solvent"][plan.progression[: steps["r"].n_unique() - 1]].to_list()
        errors = steps.group_by("recipe", "r", maintain_order=True).agg(
            rmse=(pl.col("rmse_per_draw") ** 2).mean().sqrt()
        )
        yield Section(
            f"Progression of {steps['solute'][0]}",
            f"Given {', then '.join(given)}. The table has the RMSE in its other solvents.",
            charts=[charts.progression(steps, given, unit)],
            tables=[errors.with_columns(r=pl.format("r = {}", "r")).pivot("r", index="recipe")],
        )
    stubborn = stubborn_rows(tables["predictions"].filter(scheme=plan.scheme))
    yield Section(
        "Rows that stay wrong",
        f"{stubborn['line'].n_unique()} rows miss by a factor of five or more however many of "
        "their solute's other rows are given. Look for a slip, another solid form or a reaction.",
        tables=[stubborn.head(_MOST_ROWS // 2)],
    )


def _pretraining(predictions: pl.DataFrame) -> Iterator[Section]:
    first = predictions.filter(_IS_GIVEN_NOTHING)
    seen = first.filter("pretrained_on")["solute"].unique().sort()
    errors = first.group_by("recipe", "pretrained_on", maintain_order=True).agg(
        solutes=pl.col("solute").n_unique(),
        rmse=((pl.col("predicted") - pl.col("measured")) ** 2).mean().sqrt(),
    )
    kind = pl.col("pretrained_on").replace_strict({True: "seen", False: "new"})
    yield Section(
        "Solutes that the shipped model has seen",
        "; ".join(seen) or "None.",
        tables=[errors.select("recipe", kind.alias("to the shipped model"), "solutes", "rmse")],
    )


def with_intervals(
    table: pl.DataFrame, keys: Sequence[str], names: Mapping[str, str], digits: int = 2
) -> pl.DataFrame:
    """The `keys`, and under each of the `names` a statistic with its interval in brackets."""

    def bracketed(row: dict, name: str) -> str | None:
        if row.get(name) is None:
            return None
        value, *ends = (row.get(f"{name}{end}") for end in ("", "_lower", "_upper"))
        if None in ends:
            return f"{value:z.{digits}f}"
        # A narrow cell breaks before the brackets, and not within them.
        interval = f"({ends[0]:z.{digits}f} to {ends[1]:z.{digits}f})".replace(" ", "\xa0")
        return f"{value:z.{digits}f} {interval}"

    rows = [
        {key: row[key] for key in keys}
        | {label: bracketed(row, name) for name, label in names.items()}
        for row in table.iter_rows(named=True)
    ]
    return without_empty_columns(pl.DataFrame(rows, infer_schema_length=None))


def _scores(metrics: pl.DataFrame, plan: Plan) -> pl.DataFrame:
    shown = metrics if plan.scheme == "dripfeed" else metrics.drop("rmse_per_draw")
    return with_intervals(shown, ["recipe", "scheme", "r", "n"], _METRIC_NAMES)


def _worst(predictions: pl.DataFrame) -> Iterator[pl.DataFrame]:
    first = predictions.filter(_IS_GIVEN_NOTHING)
    baseline = first.unique("line").with_columns(
        recipe=pl.lit(charts.BASELINE), predicted="baseline"
    )
    for rows in (*first.partition_by("recipe"), baseline.drop_nulls("predicted")):
        rows = rows.with_columns(error=pl.col("predicted") - pl.col("measured"))
        yield (
            rows.sort(pl.col("error").abs(), "line", descending=True)
            .head(_WORST)
            .select(
                "recipe",
                "line",
                "solute",
                "solvent",
                "temperature_C",
                "measured",
                "predicted",
                "error",
            )
        )


def _by_solvent(by_solvent: pl.DataFrame) -> pl.DataFrame:
    first = by_solvent.filter(_IS_GIVEN_NOTHING)
    wide = first.with_columns(recipe="RMSE of " + pl.col("recipe")).pivot(
        "recipe", index=["solvent", "n"], values="rmse"
    )
    baseline = first.unique("solvent").select(
        "solvent", pl.col("baseline_rmse").alias("Baseline RMSE")
    )
    return without_empty_columns(
        wide.join(baseline, "solvent", maintain_order="left").head(_MOST_ROWS)
    )


def _coverage(labels: pl.DataFrame) -> str:
    solutes, solvents = labels["solute"].n_unique(), labels["solvent"].n_unique()
    share = labels.n_unique(["solute", "solvent"]) / (solutes * solvents)
    return (
        f"{labels.height} rows fill {share:.0%} of {solutes} solutes by {solvents} solvents. "
        "The best covered come first."
    )


def remarks_section(remarks: pl.DataFrame) -> Section:
    lines = pl.col("line").head(12).cast(pl.String).str.join(", ")
    grouped = remarks.group_by("status", "note", maintain_order=True).agg(
        pl.len().alias("rows"), lines.alias("first lines")
    )
    return Section(
        "Checks of the table",
        f"{remarks.height} rows have remarks." if remarks.height else "Nothing was found.",
        tables=[grouped.head(_MOST_ROWS)],
    )
