"""The report of a screen."""

import altair as alt
import polars as pl

from solvus.process.curves import Curves
from solvus.reports.compound import compound_page, curve_sections, footnote_lines, solubility_axis
from solvus.reports.dossier import Dossier
from solvus.reports.page import COLOURS, GREY, Chart, Section, values
from solvus.reports.wording import footnotes, screen_columns

_ROWS_IN_ONE_COLUMN = 30
_KINDS = {"measured": COLOURS[1], "predicted": COLOURS[0], "with a warning": GREY}


def screen_report(dossier: Dossier, ranking: pl.DataFrame, curves: Curves) -> str:
    celsius, notes = ranking["temperature_C"][0], footnotes(ranking)
    table = pl.DataFrame(screen_columns(ranking) | {"Notes": notes.marks})
    sections = [
        Section(
            "Ranking",
            "Most soluble first. Each dot is a median, and each bar the 90% interval for a new "
            "measurement.",
            _ranking_charts(ranking.drop_nulls("predicted")),
        ),
        *curve_sections(curves, celsius),
        Section(
            "Every solvent",
            "ICH is the class in Q3C. A solvent without one is unlisted, not known to be safe.",
            tables=[table],
            footnotes=footnote_lines(notes),
        ),
    ]
    notices = [f"Note: {'; '.join(notes.general)}."] if notes.general else []
    subtitle = f"{ranking.height} solvent{'s' * (ranking.height > 1)} at {celsius:g} °C"
    return compound_page("Solubility", subtitle, dossier, notices, sections)


def _ranking_charts(ranking: pl.DataFrame) -> list[Chart]:
    """A long ranking runs on in a second column, on the same scale."""
    measured, predicted, warned = map(pl.lit, _KINDS)
    rows = ranking.with_columns(
        kind=pl.when(pl.col("note").str.contains("measured in"))
        .then(measured)
        .when(pl.col("status") == "ok")
        .then(predicted)
        .otherwise(warned)
    )
    axis = solubility_axis(rows["unit"][0])
    axis["scale"].domain = [rows["lower"].min(), rows["upper"].max()]
    kinds = {kind: colour for kind, colour in _KINDS.items() if kind in rows["kind"]}
    colours = alt.Scale(domain=list(kinds), range=list(kinds.values()))
    is_long = rows.height > _ROWS_IN_ONE_COLUMN
    charts: list[Chart] = []
    for part in rows.iter_slices((rows.height + 1) // 2 if is_long else rows.height):
        base = alt.Chart(values(part)).encode(
            alt.Y("solvent:N", sort=None, title=None).axis(
                ticks=False, domain=False, labelLimit=260, minExtent=130
            ),
            alt.Color("kind:N", scale=colours),
        )
        bars = base.mark_rule(strokeWidth=5, opacity=0.3, strokeCap="round")
        layers = alt.layer(
            bars.encode(alt.X("lower:Q", **axis), alt.X2("upper:Q")),
            base.mark_circle(size=55, opacity=1).encode(alt.X("predicted:Q", **axis)),
        )
        size = {"width": 340, "height": alt.Step(16)} if is_long else {"width": 560}
        charts.append(layers.properties(**size))
    return charts
