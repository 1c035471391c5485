"""One offline HTML file from sections of text, charts and tables. It has no script."""

import base64
from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from functools import cache

import altair as alt
import jinja2
import polars as pl
import vl_convert

from solvus import __version__
from solvus.errors import printable

Chart = alt.TopLevelMixin
# Okabe and Ito's colours, which stay distinct to the colour-blind.
COLOURS = ["#0072B2", "#D55E00", "#009E73", "#CC79A7", "#E69F00", "#56B4E9", "#000000"]
GREY = "#8a939c"
_STYLE = {
    "font": "Helvetica, Arial, sans-serif",
    "view": {"stroke": None},
    "range": {"category": COLOURS},
    "axis": {
        "gridColor": "#eceff2",
        "titleFontWeight": "normal",
        "labelFontSize": 11,
        "titleFontSize": 12,
    },
    "legend": {
        "orient": "top",
        "title": None,
        "labelFontSize": 12,
        "labelLimit": 320,
        "symbolOpacity": 1,
    },
    "header": {"title": None, "labelFontSize": 12, "labelFontWeight": "bold"},
}


@dataclass(frozen=True)
class Section:
    heading: str
    text: str = ""
    charts: Sequence[Chart] = ()
    tables: Sequence[pl.DataFrame] = ()
    steps: Sequence[str] = ()
    footnotes: Sequence[str] = ()


def values(frame: pl.DataFrame) -> dict[str, object]:
    """A frame as a chart's data, of any length, without what XML cannot hold."""
    clean = frame.with_columns(pl.col(pl.String).str.replace_all(r"\p{Cc}", " "))
    return {"values": clean.to_dicts()}


def render_page(
    title: str,
    subtitle: str,
    notices: Sequence[str],
    sections: Sequence[Section],
    structure: str = "",
    facts: Mapping[str, str] | None = None,
) -> str:
    """A report on one compound opens with its `structure`, an SVG drawing, and with `facts`."""
    return _template().render(
        title=title,
        subtitle=subtitle,
        notices=notices,
        sections=sections,
        structure=structure,
        facts=facts or {},
        version=__version__,
    )


def svg(chart: Chart) -> str:
    specification = chart.to_dict(validate=False) | {"config": _STYLE}
    return str(vl_convert.vegalite_to_svg(specification, allowed_base_urls=[]))


def _picture(drawing: Chart | str) -> str:
    # As an image, a chart can run nothing, whatever text is in it.
    text = drawing if isinstance(drawing, str) else svg(drawing)
    return "data:image/svg+xml;base64," + base64.b64encode(text.encode()).decode()


def _holds_numbers(column: pl.Series) -> bool:
    """Numbers that are already worded, such as `80 to 95%`, are aligned as numbers."""
    if column.dtype != pl.String:
        return column.dtype.is_numeric()
    return bool(column.str.contains(r"^([-<>\d][-+<>\d.e%to ]*)?$").all())


def _cell(value: object) -> str:
    return (
        ""
        if value is None
        else f"{value:.2f}"
        if isinstance(value, float)
        else printable(str(value))
    )


@cache
def _template() -> jinja2.Template:
    environment = jinja2.Environment(
        loader=jinja2.PackageLoader("solvus.reports", "."), autoescape=True, trim_blocks=True
    )
    environment.filters |= {"picture": _picture, "cell": _cell, "holds_numbers": _holds_numbers}
    return environment.get_template("page.html")
