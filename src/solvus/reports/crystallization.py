"""The report of a search for a crystallisation."""

from typing import Any

import altair as alt
import polars as pl

from solvus.process.crystallization import NOT_MODELLED, first_choice, shortlist
from solvus.process.curves import Curves
from solvus.process.limits import Limits
from solvus.reports.compound import compound_page, curve_sections, footnote_lines
from solvus.reports.dossier import Dossier
from solvus.reports.page import COLOURS, GREY, Chart, Section, values
from solvus.reports.wording import footnotes, percent, process_columns, process_name, recipe

_OF_EACH_KIND = 5
_KINDS = alt.Scale(domain=["cooling", "antisolvent"], range=[COLOURS[0], COLOURS[2]])


def crystallization_report(
    dossier: Dossier, table: pl.DataFrame, limits: Limits, curves: Curves
) -> str:
    leading, best = shortlist(table, _OF_EACH_KIND), first_choice(table)
    notes = footnotes(leading)
    sections = [
        Section(
            f"First choice: {process_name(best)}",
            f"Its chance of meeting the limits is {percent(best['chance'])}. Volumes are L/kg.",
            steps=recipe(best),
            footnotes=[f"Note: {best['note']}."] if best["note"] else [],
        ),
        Section(
            "The leading processes",
            "The best of each kind, and the best in ICH class 3 solvents and water, ranked by "
            "their chance of meeting the limits and then by yield. Each "
            "bar is a 90% interval, and the dashed line is the least yield that you asked for.",
            [_yields(leading, limits)],
            [pl.DataFrame(process_columns(leading) | {"Notes": notes.marks})],
            footnotes=footnote_lines(notes),
        ),
        *curve_sections(curves, best["cold_C"]),
    ]
    subtitle = f"{table.height:,} process{'es' * (table.height > 1)} compared"
    return compound_page("Crystallisation", subtitle, dossier, [NOT_MODELLED], sections)


def _yields(leading: pl.DataFrame, limits: Limits) -> Chart:
    labels = [f"{process_name(row)}  #{row['rank']}" for row in leading.to_dicts()]
    rows = leading.select("process", "^yield.*$", label=pl.Series(labels))
    axis: dict[str, Any] = {
        "title": "Yield",
        "scale": alt.Scale(domain=[0, 1]),
        "axis": alt.Axis(format="%"),
    }
    base = alt.Chart(values(rows)).encode(
        alt.Y("label:N", sort=None, title=None).axis(ticks=False, domain=False, labelLimit=360),
        alt.Color("process:N", scale=_KINDS),
    )
    bars = base.mark_rule(strokeWidth=6, opacity=0.3, strokeCap="round")
    least = alt.Chart(values(pl.DataFrame({"yield": [limits.min_yield]})))
    return alt.layer(
        bars.encode(alt.X("yield_lower:Q", **axis), alt.X2("yield_upper:Q")),
        base.mark_circle(size=65, opacity=1).encode(alt.X("yield:Q", **axis)),
        least.mark_rule(strokeDash=[4, 3], color=GREY).encode(alt.X("yield:Q", **axis)),
    ).properties(width=620)
