import base64
import re
from xml.etree import ElementTree

import polars as pl
import pytest

from tests.synthetic import synthetic_table

NAME = "<script>alert(1)</script>"


@pytest.fixture
def table(tmp_path):
    frame = synthetic_table().with_columns(
        name=pl.format("{} {}", pl.lit(NAME), "smiles"),
        guess=pl.col("mole_fraction").mean().over("solvent"),
    )
    frame.with_columns(pl.col("mole_fraction") * pl.Series([1e-4] + [1.0] * 167)).write_csv(
        tmp_path / "t.csv"
    )
    return tmp_path / "t.csv"


def pictures(page):
    return [
        ElementTree.fromstring(base64.b64decode(each))
        for each in re.findall(r"base64,([^\"]+)", page)
    ]


def test_validate_writes_its_tables_and_an_offline_report(run, table, tmp_path):
    folder = tmp_path / "new" / "study"
    arguments = (
        "--scheme",
        "dripfeed",
        "--baseline",
        "guess",
        "--follow",
        "benzamide",
        "--order",
        "toluene",
        "water",
    )
    status, out, _ = run(
        "validate", table, "--recipe", "gp", "--recipe", "default", *arguments, "-o", folder
    )
    assert status == 0 and "rmse_per_draw" in out
    metrics = pl.read_csv(folder / "metrics.csv")
    assert metrics.columns[:8] == ["scheme", "r", "n", "rmse", "rmse_per_draw", "mae", "r2", "fi"]
    assert metrics.height == 10 and metrics["fi"].min() > 0.5
    assert pl.read_csv(folder / "predictions.csv").height == 168 * 10
    page = (folder / "report.html").read_text(encoding="utf-8")
    assert (
        "<script" not in page
        and "&lt;script&gt;" in page
        and "http" not in page.replace("http-equiv", "")
    )
    assert "has already seen" in page and "Given toluene, then water" in page
    assert len(pictures(page)) == 5
    stubborn = page.split("Rows that stay wrong")[1].split("</tr>")[1]
    assert '<td class="number">2</td>' in stubborn


def test_k_fold_comes_with_its_warning(run, table, tmp_path):
    _, _, err = run(
        "validate", table, "--recipe", "gp", "--scheme", "kfold", "--folds", 3, "-o", tmp_path / "k"
    )
    assert "flatters" in err and "flatters" in (tmp_path / "k/report.html").read_text(
        encoding="utf-8"
    )


@pytest.mark.parametrize("recipe", ['learner = "gp"', 'learner = "rf"\ntrees = 50'])
def test_train_then_explain(run, write, table, tmp_path, recipe):
    recipe = write("r.toml", f'{recipe}\ndescriptors = ["solid"]\nfeatures = ["guess"]')
    assert run("train", table, "--recipe", recipe, "--jobs", 1, "-o", tmp_path / "m.solvus")[0] == 0
    assert run("explain", tmp_path / "m.solvus", "-o", tmp_path / "e")[0] == 0
    assert pl.read_csv(tmp_path / "e/importance.csv")["feature"][0] == "guess"
    assert len(pictures((tmp_path / "e/report.html").read_text(encoding="utf-8"))) == 5


def test_a_table_projected_into_its_own_space_lands_on_itself(run, table, tmp_path):
    run("train", table, "--recipe", "gp", "-o", tmp_path / "m.solvus")
    run("explain", tmp_path / "m.solvus", "--reference", table, "-o", tmp_path / "e")
    reference, ours = pl.read_csv(tmp_path / "e/projection.csv").partition_by(
        "set", include_key=False
    )
    assert ours.to_numpy() == pytest.approx(reference.to_numpy(), abs=0.02)


def test_an_input_inside_the_output_folder_is_not_overwritten(run, table, tmp_path):
    inside = table.rename(tmp_path / "predictions.csv")
    status, _, err = run("validate", inside, "-o", tmp_path)
    assert status == 1 and "also an input" in err
