"""The figures of a validation."""

import altair as alt
import numpy as np
import polars as pl

from solvus.reports.page import COLOURS, GREY, Chart, values

BASELINE = "baseline"
_MOST_POINTS = 1500
_MOST_SOLUTES, _MOST_SOLVENTS = 120, 60


def _colour(names: list[str]) -> alt.Color:
    recipes = [name for name in names if name != BASELINE]
    colours = [
        GREY if name == BASELINE else COLOURS[recipes.index(name) % len(COLOURS)] for name in names
    ]
    return alt.Color("recipe:N", scale=alt.Scale(domain=names, range=colours))


def _names(frame: pl.DataFrame) -> list[str]:
    return frame["recipe"].unique(maintain_order=True).to_list()


def _with_baseline(predictions: pl.DataFrame) -> pl.DataFrame:
    """The baseline as one more recipe, with no r."""
    baseline = predictions.drop_nulls("baseline").unique("line", maintain_order=True)
    baseline = baseline.with_columns(
        recipe=pl.lit(BASELINE), predicted="baseline", r=pl.lit(None, pl.Int64)
    )
    return pl.concat([predictions, baseline]).select("recipe", "r", "measured", "predicted")


def coverage_grid(labels: pl.DataFrame) -> Chart:
    def commonest(column: str, most: int) -> list[str]:
        counts = labels.unique(["solute", "solvent"])[column].value_counts()
        return counts.sort("count", column, descending=[True, False])[column].head(most).to_list()

    solutes, solvents = commonest("solute", _MOST_SOLUTES), commonest("solvent", _MOST_SOLVENTS)
    cells = labels.filter(pl.col("solute").is_in(solutes), pl.col("solvent").is_in(solvents))
    return (
        alt.Chart(values(cells.select("solute", "solvent").unique(maintain_order=True)))
        .mark_rect(color=COLOURS[0], stroke="white")
        .encode(
            alt.X(
                "solute:N",
                sort=solutes,
                title=None,
                axis=alt.Axis(labelLimit=130, labelFontSize=9, ticks=False),
            ),
            alt.Y(
                "solvent:N", sort=solvents, title=None, axis=alt.Axis(labelFontSize=9, ticks=False)
            ),
        )
        .properties(width=alt.Step(12), height=alt.Step(12))
    )


def parity(predictions: pl.DataFrame, unit: str) -> Chart:
    """A panel for each r with the recipes overlaid, and one for the baseline."""
    points = _with_baseline(predictions)
    panel = (
        pl.when(pl.col("recipe") == BASELINE)
        .then(pl.lit(BASELINE))
        .when(pl.col("r").is_null())
        .then(pl.lit("held out"))
    )
    points = points.with_columns(panel=panel.otherwise(pl.format("r = {}", "r")))
    points = points.filter(pl.int_range(pl.len()).shuffle(0).over("recipe", "r") < _MOST_POINTS)
    both = points.select("measured", "predicted").to_numpy()
    ends = [float(np.floor(both.min())), float(np.ceil(both.max()))]
    scale = alt.Scale(domain=ends, nice=False)
    dots = (
        alt.Chart()
        .mark_circle(size=14, opacity=0.5)
        .encode(
            alt.X("measured:Q", scale=scale, title=f"Measured ({unit})"),
            alt.Y("predicted:Q", scale=scale, title="Predicted"),
            _colour(_names(points)),
        )
    )
    diagonal = (
        alt.Chart()
        .transform_aggregate(n="count()")
        .mark_rule(color="#1c2530", strokeWidth=0.7)
        .encode(
            x=alt.datum(ends[0]), y=alt.datum(ends[0]), x2=alt.datum(ends[1]), y2=alt.datum(ends[1])
        )
    )
    panels = points["panel"].unique(maintain_order=True).to_list()
    return (
        alt.layer(diagonal, dots, data=values(points))
        .properties(width=270, height=270)
        .facet(alt.Facet("panel:N", sort=panels, title=None), columns=3)
        .resolve_axis(x="independent")
    )


def cumulative_errors(predictions: pl.DataFrame, unit: str) -> Chart:
    points = _with_baseline(predictions)
    shares = np.linspace(0, 1, 101)
    curves = pl.concat(
        pl.DataFrame(
            {
                "recipe": recipe,
                "given": "r = 0" if r is None else f"r = {r}",
                "error": np.quantile((rows["predicted"] - rows["measured"]).abs(), shares),
                "share": shares,
            }
        )
        for (recipe, r), rows in points.group_by("recipe", "r", maintain_order=True)
        if r in (None, 0, 1, points["r"].max())
    )
    dashes = alt.StrokeDash(
        "given:N", legend=alt.Legend() if curves["given"].n_unique() > 1 else None
    )
    return (
        alt.Chart(values(curves))
        .mark_line(clip=True)
        .encode(
            alt.X("error:Q", title=f"Absolute error ({unit})", scale=alt.Scale(domain=[0, 2.5])),
            alt.Y("share:Q", title="Predictions within it", axis=alt.Axis(format="%")),
            _colour(_names(points)),
            dashes,
        )
        .properties(width=440, height=280)
    )


def drip_curve(metrics: pl.DataFrame, unit: str) -> Chart:
    r = alt.X("r:Q", title="r, measurements given", axis=alt.Axis(tickMinStep=1, format="d"))
    names = _names(metrics) + [BASELINE] * metrics["baseline_rmse"].is_not_null().any()
    measures = {"rmse": "averaged over draws", "rmse_per_draw": "per draw"}
    curves = [
        metrics.select("recipe", "r", measure=pl.lit(label), value=name)
        for name, label in measures.items()
    ]
    baseline = metrics.unique("r").select(
        recipe=pl.lit(BASELINE), r="r", measure=pl.lit(measures["rmse"]), value="baseline_rmse"
    )
    band = (
        alt.Chart(values(metrics))
        .mark_area(opacity=0.12)
        .encode(
            r, alt.Y("rmse_lower:Q"), alt.Y2("rmse_upper:Q"), _colour(names).legend(symbolOpacity=1)
        )
    )
    lines = (
        alt.Chart(values(pl.concat([*curves, baseline.drop_nulls()])))
        .mark_line()
        .encode(
            r, alt.Y("value:Q", title=f"RMSE ({unit})"), _colour(names), alt.StrokeDash("measure:N")
        )
    )
    return alt.layer(band, lines).properties(width=440, height=280)


def progression(steps: pl.DataFrame, given: list[str], unit: str) -> Chart:
    """One solute's other solvents: each prediction moves towards its measured value, or not."""
    labels = ["nothing", *(f"+ {name}" for name in given)]
    steps = steps.with_columns(
        given=pl.col("r").replace_strict(dict(enumerate(labels))),
        row=pl.format("{}, {} °C", "solvent", "temperature_C")
        if steps["temperature_C"].n_unique() > 1
        else "solvent",
    )
    rows = steps.sort("measured", descending=True)["row"].unique(maintain_order=True)
    shown = rows.gather_every(len(rows) // 40 + 1).to_list()
    y = alt.Y("row:N", sort=shown, title=None, axis=alt.Axis(grid=True))
    scale = alt.Scale(zero=False)
    shades = ["#d1e5f0", "#92c5de", "#4393c3", "#2166ac", "#053061"][-len(labels) :]
    predicted = (
        alt.Chart()
        .mark_circle(size=55, opacity=0.9)
        .encode(
            alt.X(
                "predicted:Q",
                scale=scale,
                title=f"Solubility ({unit}); the bar is the measured value",
            ),
            y,
            alt.Color("given:N", scale=alt.Scale(domain=labels, range=shades)),
        )
    )
    measured = (
        alt.Chart()
        .mark_tick(color=COLOURS[1], thickness=2.5)
        .encode(alt.X("measured:Q", scale=scale), y)
    )
    data = values(
        steps.filter(pl.col("row").is_in(shown)).select(
            "recipe", "row", "given", "measured", "predicted"
        )
    )
    return (
        alt.layer(predicted, measured, data=data)
        .properties(width=420, height=alt.Step(16))
        .facet(alt.Facet("recipe:N", title=None), columns=2)
        .resolve_axis(x="independent")
    )
