"""The parts that the reports on one compound share: intervals, curves and inputs."""

from collections.abc import Sequence
from typing import Any

import altair as alt
import polars as pl

from solvus.chemistry.units import parse_unit
from solvus.process.curves import Curves
from solvus.reports.dossier import Dossier
from solvus.reports.page import COLOURS, Chart, Section, render_page, values
from solvus.reports.structure import structure_svg
from solvus.reports.wording import Footnotes

_PANEL = {"width": 265, "height": 170}
_AXES = {
    "temperature": "Temperature (°C)",
    "composition": "First solvent (% by volume)",
}
_READING = (
    "The line is the median and the band its 90% interval. Dots are measurements, and a triangle "
    "is a bound that points to the side on which the value lies."
)


def compound_page(
    title: str, subtitle: str, dossier: Dossier, notices: Sequence[str], sections: Sequence[Section]
) -> str:
    rows = dossier.measurements
    if rows["solute"].n_unique() == 1:
        rows = rows.drop("solute")
    filled = rows.select(column for column in rows if (column != "").any())
    named = filled.rename(lambda name: {"temperature_C": "°C", "pH": "pH"}.get(name, name.title()))
    measured = Section("Measurements", "As they were given.", tables=[named])
    return render_page(
        f"{title} of {dossier.name}",
        subtitle,
        notices,
        [*sections, *[measured] * bool(rows.height)],
        structure_svg(dossier.molecule),
        dossier.facts,
    )


def solubility_axis(unit: str) -> dict[str, Any]:
    """Logarithmic, unless the unit already is."""
    if parse_unit(unit).is_log:
        return {"title": unit, "scale": alt.Scale(zero=False)}
    axis = alt.Axis(format="~g", tickCount=5, labelOverlap=True)
    return {"title": unit, "scale": alt.Scale(type="log", nice=False, padding=8), "axis": axis}


def curve_sections(curves: Curves, composition_celsius: float) -> list[Section]:
    headings = {
        "temperature": "Against temperature",
        "composition": f"Against composition, at {composition_celsius:g} °C",
    }
    sections: list[Section] = []
    for against, heading in headings.items():
        lines, points = (each.filter(against=against) for each in curves)
        names = lines["name"].unique(maintain_order=True)
        if charts := [_curve(lines.filter(name=x), points.filter(name=x)) for x in names]:
            sections.append(Section(heading, _READING * (not sections), charts))
    return sections


def footnote_lines(notes: Footnotes) -> list[str]:
    return [f"{mark}: {note}" for mark, note in notes.by_mark.items()]


def _curve(lines: pl.DataFrame, points: pl.DataFrame) -> Chart:
    along = alt.X(
        "at:Q",
        title=_AXES[lines["against"][0]],
        scale=alt.Scale(zero=False, nice=False),
        axis=alt.Axis(tickCount=5),
    )
    axis, base = solubility_axis(lines["unit"][0]), alt.Chart(values(lines)).encode(along)
    shapes = alt.Scale(domain=["", "<", ">"], range=["circle", "triangle-down", "triangle-up"])
    return alt.layer(
        base.mark_area(color=COLOURS[0], opacity=0.16).encode(
            alt.Y("lower:Q", **axis), alt.Y2("upper:Q")
        ),
        base.mark_line(color=COLOURS[0]).encode(alt.Y("predicted:Q", **axis)),
        alt.Chart(values(points))
        .mark_point(filled=True, size=75, opacity=1, color=COLOURS[1])
        .encode(
            along, alt.Y("measured:Q", **axis), alt.Shape("qualifier:N", scale=shapes, legend=None)
        ),
    ).properties(title=alt.Title(lines["name"][0], fontSize=13, anchor="start"), **_PANEL)
