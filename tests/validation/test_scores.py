import polars as pl
import pytest

from solvus.validation import scores

ROWS = pl.DataFrame(
    {
        "row": range(6),
        "identity": list("AAABBB"),
        "solvent": list("xyzxyz"),
        "measured": [0.0, 1, 2, 0, 1, 2],
        "predicted": [0.0, 1, 3, 2, 1, 0],
        "rmse_per_draw": [1.0, 1, 1, 2, 2, 2],
        "baseline": [0.5, 0.5, 2, None, 2, 2],
    }
).with_columns(
    scheme=pl.lit("solute"), recipe=pl.lit("gp"), r=0, smiles="identity", temperature_C=25.0
)


def test_metrics_by_hand():
    found = scores.metrics(ROWS).row(0, named=True)
    expected = {
        "n": 6,
        "rmse": 1.5**0.5,
        "rmse_per_draw": 2.5**0.5,
        "mae": 5 / 6,
        "r2": 1 - 9 / 4,
        "fi": 3 / 5,
        "spearman": 0,
        "baseline_rmse": 0.3**0.5,
        "rmse_lower": (1 / 3) ** 0.5,
        "rmse_upper": (8 / 3) ** 0.5,
    }
    assert {name: found[name] for name in expected} == pytest.approx(expected)


def test_a_recipe_ties_with_itself_and_loses_to_a_better_one():
    others = [
        ROWS.with_columns(recipe=pl.lit("twin")),
        ROWS.with_columns(recipe=pl.lit("exact"), predicted="measured"),
    ]
    verdicts = scores.comparisons(pl.concat([ROWS, *others])).filter(recipe="gp")
    assert verdicts.select("against", "verdict").rows()[:2] == [("twin", "tie"), ("exact", "worse")]
