"""The report of `explain`."""

from collections.abc import Mapping
from typing import Any

import altair as alt
import polars as pl

from solvus.reports.page import COLOURS, GREY, Chart, Section, render_page, values

_FEATURES_SHOWN = 16
_MOST_POINTS = 4000
_ARROWS = ("mass", "lipophilicity", "polar_area", "aromatic_rings", "fraction_sp3")


def explanation_report(
    about: Mapping[str, Any], tables: Mapping[str, pl.DataFrame], measured_on: str
) -> str:
    explained = tables["scree"]["explained"]
    is_consensus = "member_rmse" in about
    change = "member is left out" if is_consensus else "input is shuffled"
    sections = [
        Section(
            "What each member adds" if is_consensus else "Permutation importance",
            f"The rise in squared error when one {change}, on {measured_on}. Those that "
            "say the same thing share their importance, so read this coarsely.",
            charts=[
                _bars(
                    tables["importance"].head(_FEATURES_SHOWN),
                    "feature",
                    "mse_increase_percent",
                    "Rise in squared error (%)",
                )
            ],
        ),
        Section(
            "Chemical space",
            f"Principal components of the reference library ({explained[:2].sum():.0%} of its "
            "variance), with the training solutes projected into them. Lines are loadings.",
            charts=[
                _space(tables["projection"], tables["loadings"], explained),
                _scree(tables["scree"]),
            ],
        ),
        Section(
            "Loadings",
            "The descriptors that weigh most in each component.",
            charts=[
                _bars(
                    tables["loadings"].sort(pl.col(axis).abs(), descending=True).head(10),
                    "descriptor",
                    axis,
                    axis.upper(),
                )
                for axis in ("pc1", "pc2")
            ],
        ),
    ]
    subtitle = f"Trained on {about.get('rows', 0):,} rows of {about.get('data', 'a table')}."
    return render_page(f"The model {about.get('name', '')}", subtitle, (), sections)


def _bars(frame: pl.DataFrame, label: str, value: str, title: str) -> Chart:
    return (
        alt.Chart(values(frame))
        .mark_bar(color=COLOURS[0])
        .encode(
            alt.X(f"{value}:Q", title=title),
            alt.Y(f"{label}:N", sort=None, title=None, axis=alt.Axis(labelLimit=280)),
        )
        .properties(width=320)
    )


def _space(projection: pl.DataFrame, loadings: pl.DataFrame, explained: pl.Series) -> Chart:
    sets = projection["set"].unique(maintain_order=True).to_list()
    shown = projection.filter(pl.int_range(pl.len()).shuffle(0).over("set") < _MOST_POINTS)
    x = alt.X("pc1:Q", title=f"PC1 ({explained[0]:.0%})")
    y = alt.Y("pc2:Q", title=f"PC2 ({explained[1]:.0%})")
    is_crowded = shown.filter(set=sets[-1]).height > 500
    points = (
        alt.Chart(values(shown))
        .mark_circle()
        .encode(
            x,
            y,
            alt.Color("set:N", scale=alt.Scale(domain=sets, range=[GREY, COLOURS[1]])),
            alt.Size(
                "set:N",
                scale=alt.Scale(domain=sets, range=[12, 14 if is_crowded else 40]),
            ),
            alt.Opacity(
                "set:N",
                scale=alt.Scale(domain=sets, range=[0.3, 0.5 if is_crowded else 0.9]),
            ),
        )
    )
    arrows = loadings.filter(pl.col("descriptor").is_in(_ARROWS))
    reach = (
        projection["pc2"].abs().to_numpy().max()
        / (arrows["pc1"] ** 2 + arrows["pc2"] ** 2).sqrt().to_numpy().max()
    )
    ends = alt.Chart(values(arrows.with_columns(pl.col("pc1", "pc2") * reach))).encode(x, y)
    lines = ends.mark_rule(color="#1c2530").encode(x2=alt.datum(0), y2=alt.datum(0))
    labels = ends.mark_text(align="left", dx=4, fontWeight="bold").encode(text="descriptor:N")
    return alt.layer(points, lines, labels).properties(width=560, height=420)


def _scree(scree: pl.DataFrame) -> Chart:
    return (
        alt.Chart(values(scree))
        .mark_bar(color=COLOURS[0])
        .encode(
            alt.X("component:O", title="Component", axis=alt.Axis(labelAngle=0)),
            alt.Y("explained:Q", title="Variance explained", axis=alt.Axis(format="%")),
        )
        .properties(width=260, height=220)
    )
