"""The section of a validation report on batch effects."""

from string import ascii_uppercase

import altair as alt
import polars as pl

from solvus.arrays import Floats
from solvus.reports.page import COLOURS, Chart, Section, values
from solvus.tables.plates import Wells

_MOST_BATCHES, _MOST_NAMED = 1500, 24


def batch_section(effects: pl.DataFrame, wells: Wells, measured: Floats, scale: str) -> Section:
    rows = pl.DataFrame(
        {
            "batch": wells.batches,
            "number": wells.numbers,
            "row": wells.positions[:, 0],
            "column": wells.positions[:, 1],
            "value": measured,
        }
    )
    placed = rows.filter(pl.col("row") > 0, pl.col("column") > 0)
    shown = (
        effects.select(
            "tested",
            "factor",
            "groups",
            (100 * pl.col("variance_share")).alias("variance (%)"),
            p=pl.col("p_value").cast(pl.Decimal(scale=3)),
            depends=pl.when("depends").then(pl.lit("yes")).otherwise(pl.lit("no")),
        )
        if effects.height
        else effects
    )
    return Section(
        "Batch effects",
        "The share of the variance that lies between groups, beyond chance, with p from 499 "
        "shuffles. What is left in the residual is not explained by structure. Bars are two "
        "standard errors."
        + ("" if placed.height else " For a plate map, add a column of wells such as A01."),
        charts=[_batch_means(rows, scale), *([_plate_map(placed, scale)] if placed.height else [])],
        tables=[shown],
    )


def _batch_means(rows: pl.DataFrame, scale: str) -> Chart:
    margin = 2 * (pl.col("value").std() / pl.len().sqrt()).fill_null(0)
    mean = pl.col("value").mean()
    means = rows.group_by("number", "batch").agg(mean=mean, low=mean - margin, high=mean + margin)
    means = (
        means.sort("number", "batch")
        .gather_every(means.height // _MOST_BATCHES + 1)
        .with_row_index("place", 1)
    )
    base = alt.Chart(values(means)).encode(
        alt.X("batch:N", title="Batch", sort=None, axis=alt.Axis(labelAngle=-45))
        if means.height <= _MOST_NAMED
        else alt.X("place:Q", title="Batches, in order", axis=alt.Axis(tickMinStep=1))
    )
    bars = base.mark_rule(color=COLOURS[0], opacity=0.35).encode(
        alt.Y("low:Q", title=f"Mean, {scale}", scale=alt.Scale(zero=False)), alt.Y2("high:Q")
    )
    dots = base.mark_circle(color=COLOURS[0], size=18, opacity=1).encode(alt.Y("mean:Q"))
    return alt.layer(bars, dots).properties(width=420, height=260)


def _plate_map(rows: pl.DataFrame, scale: str) -> Chart:
    wells = rows.group_by("row", "column").agg(mean=pl.col("value").mean()).sort("row", "column")
    step = alt.Step(17 if wells["column"].n_unique() > 12 else 30)
    letters = f"datum.value > 26 ? datum.value : '{ascii_uppercase}'[datum.value - 1]"
    return (
        alt.Chart(values(wells), title=f"Plate map: mean, {scale}")
        .mark_rect(stroke="white")
        .encode(
            alt.X("column:O", title=None, axis=alt.Axis(orient="top", labelAngle=0, ticks=False)),
            alt.Y("row:O", title=None, axis=alt.Axis(labelExpr=letters, ticks=False)),
            alt.Color(
                "mean:Q", scale=alt.Scale(scheme="viridis"), legend=alt.Legend(orient="right")
            ),
        )
        .properties(width=step, height=step)
    )
