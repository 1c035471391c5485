"""The plot of sigma profiles."""

from pathlib import Path

import altair as alt
import polars as pl
import vl_convert

from solvus.files import replacing, write_text
from solvus.reports.page import Section, render_page, svg, values

_READING = (
    "Hydrogen-bond donors lie to the left of -0.01 e/Å² and acceptors to the right of 0.01. "
    "A solvent suits a compound when it matches its middle and offers the opposite tails."
)


def write_sigma_plot(profiles: pl.DataFrame, path: Path) -> None:
    names = profiles["molecule"].unique(maintain_order=True).to_list()
    chart = (
        alt.Chart(values(profiles))
        .mark_line(interpolate="monotone")
        .encode(
            alt.X("sigma:Q", title="σ (e/Å²): donors on the left, acceptors on the right"),
            alt.Y("area:Q", title="Area (Å²)"),
            alt.Color("molecule:N", sort=names, legend=alt.Legend(columns=4)),
        )
        .properties(width=560, height=320)
    )
    ending = path.suffix.lower()
    if ending == ".html":
        write_text(
            path, render_page("Sigma profiles", "", (), [Section(names[0], _READING, [chart])])
        )
    elif ending == ".svg":
        write_text(path, svg(chart))
    else:
        with replacing(path) as draft:
            draft.write_bytes(vl_convert.svg_to_png(svg(chart), scale=2))
