"""The report of `validate` for a consensus on one assay."""

from collections.abc import Iterator, Mapping, Sequence

import altair as alt
import polars as pl

from solvus.models.assay.endpoint import Endpoint
from solvus.reports import validation_charts as charts
from solvus.reports.page import COLOURS, GREY, Chart, Section, render_page, values
from solvus.reports.validation import SCHEME_NAMES, remarks_section, with_intervals
from solvus.tables.writing import without_empty_columns

_WORST = 10
# A consensus is too dear to refit for each compound, so `solute` makes folds too.
_SCHEME_NAMES = SCHEME_NAMES | {"solute": "folds of whole compounds"}
_NAME_AXIS = alt.Axis(labelLimit=420, labelPadding=6, ticks=False)
_QWK = " QWK is the quadratic weighted kappa: 0 is chance, and 1 is every class right."


def consensus_report(
    name: str,
    endpoint: Endpoint,
    tables: Mapping[str, pl.DataFrame],
    further: Sequence[Section],
    notices: Sequence[str],
    remarks: pl.DataFrame,
) -> str:
    metrics = tables["metrics"]
    scheme = metrics["scheme"][0]
    first = {
        key: each.filter(scheme=scheme) for key, each in tables.items() if "scheme" in each.columns
    }
    names = {
        "rmse": "RMSE",
        "mae": "MAE",
        "r2": "R²",
        "qwk": "QWK",
        "fi": "FI",
        "coverage": "Coverage",
    }
    sections = [
        Section(
            "Scores",
            "Brackets are 95% intervals from resampling compounds. Coverage is that of the 90% "
            "intervals, which are calibrated on other rows than those that they score."
            + _QWK
            * bool(endpoint.classes),
            tables=[
                with_intervals(metrics, ["recipe", "scheme", "n"], names, digits=3),
                without_empty_columns(tables["comparisons"]),
            ],
        ),
        _classes(first["confusion"], endpoint)
        if endpoint.classes
        else _values(first["predictions"], endpoint),
        *(
            section
            for recipe in metrics["recipe"].unique(maintain_order=True)
            for section in _members(
                recipe, {key: each.filter(recipe=recipe) for key, each in first.items()}
            )
        ),
        *further,
        remarks_section(remarks),
    ]
    scale = "steps of one class" if endpoint.classes else endpoint.scale
    subtitle = f"Endpoint: {endpoint.name}. Scheme: {_SCHEME_NAMES[scheme]}. Errors are in {scale}."
    return render_page(f"Validation of {name}", subtitle, notices, sections)


def _classes(confusion: pl.DataFrame, endpoint: Endpoint) -> Section:
    counts = confusion.with_columns(
        share=pl.col("count") / pl.col("count").sum().over("recipe", "measured_class").clip(1)
    )
    base = alt.Chart().encode(
        alt.X(
            "predicted_class:N",
            sort=endpoint.classes,
            title="Predicted",
            axis=alt.Axis(labelAngle=0),
        ),
        alt.Y("measured_class:N", sort=endpoint.classes, title="Measured"),
    )
    cells = base.mark_rect().encode(
        alt.Color(
            "share:Q", scale=alt.Scale(domain=[0, 1], range=["#f4f8fb", "#56B4E9"]), legend=None
        )
    )
    matrix = alt.layer(
        cells, base.mark_text().encode(alt.Text("count:Q", format=",")), data=values(counts)
    )
    return Section(
        "Confusion matrix",
        "Scores are cut so that the classes keep their training shares. The shade is the share "
        "of the measured class.",
        charts=[
            matrix.properties(width=alt.Step(70), height=alt.Step(44)).facet(
                column=alt.Column("recipe:N", sort=None)
            )
        ],
    )


def _values(predictions: pl.DataFrame, endpoint: Endpoint) -> Section:
    worst = predictions.sort(pl.col("error").abs(), descending=True).head(_WORST)
    measured = pl.Series(
        "measured", [f"{row['bound']}{row['measured']:.2f}" for row in worst.to_dicts()]
    )
    return Section(
        "Predicted against measured",
        "A bound is drawn at its value, and a prediction on its right side has no error. The "
        "table has the worst predictions.",
        charts=[charts.parity(predictions, endpoint.scale)],
        tables=[worst.select("recipe", "line", "solute", measured, "predicted", "spread")],
    )


def _members(recipe: str, tables: Mapping[str, pl.DataFrame]) -> Iterator[Section]:
    members, names = tables["members"], {"rmse": "RMSE", "qwk": "QWK"}
    sound, whole = members.filter(status="ok"), tables["subconsensuses"].head(1)
    has_classes = "qwk" in members.columns
    text = "Best first. The dashed line is the consensus."
    if has_classes and sound.height > 2:
        correlation = sound.select(pl.corr("rmse", "qwk")).item()
        text += f" Over the members, RMSE and QWK correlate at R = {correlation:.2f}."
    yield Section(
        f"The members of {recipe}",
        text,
        charts=[_ranking(sound, whole), *([_tracking(sound, whole)] if has_classes else [])],
        tables=[
            with_intervals(members, ["member", "status", "cpu_seconds"], names, digits=3).rename(
                {"cpu_seconds": "CPU seconds"}
            )
        ],
    )
    if tables["subconsensuses"].height > 1:
        yield Section(
            "Parts of the consensus",
            "Averages of some of its members, as in Table 3 of Hunklinger et al.",
            tables=[
                with_intervals(tables["subconsensuses"], ["consensus", "members"], names, digits=3)
            ],
        )
    if sound.height > 1:
        yield Section(
            "How the members' errors correlate",
            "A member adds most where its errors differ from the others'. On a noisy assay all "
            "errors correlate closely, so mind the scale.",
            charts=[_correlations(tables["correlations"], sound["member"].to_list())],
        )


def _ranking(members: pl.DataFrame, whole: pl.DataFrame) -> Chart:
    error = alt.X("rmse:Q", title="RMSE", scale=alt.Scale(zero=False, padding=12))
    dots = alt.Chart(values(members)).mark_circle(size=55, opacity=1, color=COLOURS[0])
    line = alt.Chart(values(whole)).mark_rule(strokeDash=[4, 3], color=COLOURS[1]).encode(error)
    name = alt.Y("member:N", sort=None, title=None, axis=_NAME_AXIS)
    return alt.layer(dots.encode(error, name), line).properties(
        width=260, height=_step(members.height, 16)
    )


def _tracking(members: pl.DataFrame, whole: pl.DataFrame) -> Chart:
    points = pl.concat(
        each.select("rmse", "qwk", kind=pl.lit(kind))
        for kind, each in (("member", members), ("consensus", whole))
    )
    free = alt.Scale(zero=False, padding=12)
    return (
        alt.Chart(values(points))
        .mark_circle(size=55, opacity=0.9)
        .encode(
            alt.X("rmse:Q", title="RMSE", scale=free),
            alt.Y("qwk:Q", title="QWK", scale=free),
            alt.Color(
                "kind:N", scale=alt.Scale(domain=["member", "consensus"], range=[GREY, COLOURS[1]])
            ),
        )
        .properties(width=280, height=240)
    )


def _correlations(pairs: pl.DataFrame, order: list[str]) -> Chart:
    numbers = {name: f"{place} {name}" for place, name in enumerate(order, start=1)}
    pairs = (
        pairs.filter(pl.col("member") != pl.col("other"))
        .fill_nan(None)
        .with_columns(
            pl.col("member").replace(numbers),
            pl.col("other").replace_strict(
                {name: place for place, name in enumerate(order, start=1)}
            ),
        )
    )
    return (
        alt.Chart(values(pairs))
        .mark_rect(stroke="white")
        .encode(
            alt.X("other:O", title=None, axis=alt.Axis(labelAngle=0, ticks=False)),
            alt.Y("member:N", sort=list(numbers.values()), title=None, axis=_NAME_AXIS),
            alt.Color(
                "errors:Q", scale=alt.Scale(scheme="blues"), legend=alt.Legend(orient="right")
            ),
        )
        .properties(width=_step(len(order), 20), height=_step(len(order), 20))
    )


def _step(count: int, least: int) -> alt.Step:
    """Of a few members each gets more room."""
    return alt.Step(min(max(240 // count, least), 40))
