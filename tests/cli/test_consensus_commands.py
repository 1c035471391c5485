import polars as pl

from tests.synthetic import synthetic_assay


def test_classes_go_from_a_table_to_a_report_and_a_model(run, write, tmp_path):
    synthetic_assay().write_csv(table := tmp_path / "assay.csv")
    recipe = write("r.toml", 'members = ["linear:physchem", "gp:intensive"]')
    common = "--target", "grade", "--classes", "low,medium,high", "--recipe", recipe, "--jobs", 1

    status, out, _ = run("validate", table, *common, "--group", "plate", "-o", tmp_path / "study")
    metrics = pl.read_csv(tmp_path / "study/metrics.csv")
    assert status == 0 and "qwk" in out.lower()
    assert metrics["scheme"].to_list() == ["scaffold", "group"] and metrics["qwk"].min() > 0.6

    assert run("train", table, *common, "-o", tmp_path / "m.solvus")[0] == 0
    status, *_ = run("predict", table, "--model", tmp_path / "m.solvus", "-o", tmp_path / "out.csv")
    result = pl.read_csv(tmp_path / "out.csv")
    assert status == 0 and (result["predicted_class"] == result["grade"]).mean() > 0.7
