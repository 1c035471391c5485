import numpy as np
import polars as pl
import pytest
from sklearn.metrics import cohen_kappa_score

import solvus
from solvus.errors import SolvusError
from solvus.models.assay.members import Member
from solvus.models.assay.recipes import MEMBERS
from solvus.validation.consensus import subconsensuses
from tests.synthetic import synthetic_assay, synthetic_table

TABLE = synthetic_assay()
VALUE = "solubility (uM)"
SMALL = solvus.Recipe(members=["linear:physchem", "gp:intensive", "linear:intensive"])
SPOILED = TABLE.with_columns(
    pl.col(VALUE) * pl.when(pl.col("plate") < "P3").then(1000).otherwise(1)
)


def validate(table=TABLE, recipe=SMALL, **options):
    return solvus.validate(table, recipe=recipe, jobs=1, **options)


def test_classes_get_qwk_a_confusion_matrix_and_a_report(tmp_path):
    table = TABLE.with_columns(pl.col("grade").replace("low", "<script>"))
    result = validate(
        table,
        target="grade",
        classes=["<script>", "medium", "high"],
        group="plate",
        output=tmp_path / "out",
    )
    assert result.metrics["scheme"].to_list() == ["scaffold", "group"]
    rows = result.predictions.filter(scheme="scaffold")
    assert rows["measured_class"].to_list() == table["grade"].to_list()
    called = rows["predicted_class"].replace_strict({"<script>": 0, "medium": 1, "high": 2})
    assert result.metrics["qwk"][0] == pytest.approx(
        cohen_kappa_score(called, rows["measured"], weights="quadratic")
    )
    assert result.metrics["qwk_lower"][0] > 0.5
    assert result.confusion["count"].sum() == 2 * TABLE.height
    assert result.members.filter(scheme="scaffold")["rmse"].is_sorted()
    page = (tmp_path / "out" / "report.html").read_text()
    assert "<script>" not in page
    for heading in (
        "Confusion matrix",
        "Parts of the consensus",
        "errors correlate",
        "Batch effects",
    ):
        assert heading in page
    written = pl.read_csv(tmp_path / "out" / "metrics.csv").columns
    assert {"scheme", "r", "n", "rmse", "rmse_per_draw", "mae", "r2", "fi", "qwk"} <= set(written)


def test_shuffled_labels_score_nothing_even_with_replicates_and_plates():
    shuffled = TABLE.with_columns(pl.col(VALUE).shuffle(1))
    result = validate(pl.concat([shuffled] * 3), scheme="kfold", group="plate", plate_features=True)
    assert (result.metrics["r2"] < 0.05).all()
    assert not result.batch_effects.filter(factor="batch")["depends"].any()


def test_a_batch_effect_is_found_and_plate_features_exploit_it_only_within_plates(caplog):
    plain = validate(SPOILED, scheme="kfold", group="plate")
    found = plain.batch_effects.filter("depends", tested="residual")["factor"].to_list()
    assert "batch" in found and "well row" not in found and "Batch effect" in caplog.text
    assert plain.metrics["rmse"][0] > 1.3
    informed = validate(SPOILED, scheme="kfold", group="plate", plate_features=True).metrics
    assert informed["rmse"][0] < 0.6 < informed["rmse"][1]


def test_drift_along_the_rows_is_found():
    drifting = TABLE.sample(fraction=1, shuffle=True, seed=0).with_columns(
        pl.col(VALUE) * 1.1 ** pl.int_range(pl.len())
    )
    effects = validate(drifting, group="plate").batch_effects.filter("depends", tested="label")
    assert effects["factor"].to_list() == ["row order"]


def test_a_model_with_plate_features_needs_the_plate(tmp_path):
    solvus.train(
        SPOILED,
        recipe=SMALL,
        group="plate",
        plate_features=True,
        output=tmp_path / "m.solvus",
        jobs=1,
    )
    result = solvus.predict(
        {"smiles": ["Cc1ccccc1"] * 3, "plate": ["P1", "P4", "new"]}, model=tmp_path / "m.solvus"
    )
    assert (
        result["predicted"][0] > 50 * result["predicted"][1]
        and "not seen this plate" in result["note"][2]
    )
    with pytest.raises(SolvusError, match="no column 'plate'"):
        solvus.predict(["CCO"], model=tmp_path / "m.solvus")


@pytest.mark.parametrize("spelling", ["%Y-%m-%d", "%d.%m.%Y", "%m/%d/%y", "%d-%b-%Y 09:30"])
def test_a_time_split_tests_the_latest_compounds(spelling):
    days = pl.Series(np.random.default_rng(0).permutation(TABLE.height) + 19_700).cast(pl.Date)
    result = validate(
        TABLE.with_columns(days.cast(pl.Datetime).dt.strftime(spelling).alias("Assay date")),
        scheme="time",
    )
    assert set(result.predictions["line"] - 1) == set(days.arg_sort()[-24:])


def test_dates_that_could_be_read_two_ways_are_refused():
    dates = pl.Series(["01/02/2024", "02/01/2024", "03/03/2024"] * 40)
    with pytest.raises(SolvusError, match="day or the month first"):
        validate(TABLE.with_columns(date=dates), scheme="time")


def test_a_test_table_is_scored_in_the_training_unit_and_recipes_are_compared(caplog):
    test = TABLE.tail(30).select("smiles", (pl.col(VALUE) / 1000).alias("solubility (mM)"))
    blind = solvus.Recipe(name="blind", members=["knn:functional_groups"])
    result = validate(TABLE.head(100), [SMALL, blind], test=test)
    assert result.metrics["n"].to_list() == [30, 30] and result.metrics["rmse"][0] < 0.5
    assert result.comparisons["verdict"].to_list() == ["better"]
    assert "Overlap: 10 of the 30" in caplog.text


def test_the_papers_subconsensuses():
    groups = subconsensuses([Member.parse(text) for text in MEMBERS["consensus-paper"]])
    assert {name: len(members) for name, members in groups} == {
        "all members": 28,
        "descriptor models": 17,
        "dnn models": 9,
        "catboost models": 8,
        "representation learning": 11,
    }


@pytest.mark.parametrize("scheme", ["scaffold", "group", "time"])
def test_recipes_across_solvents_take_the_same_schemes(scheme, tmp_path):
    table = synthetic_table().with_columns(
        batch=pl.int_range(pl.len()) // 42, year=pl.int_range(pl.len()) // 7
    )
    recipe = solvus.Recipe(learner="rf", descriptors=["intensive"], trees=10)
    result = validate(table, recipe, scheme=scheme, group="batch", folds=2, output=tmp_path)
    assert result.metrics["scheme"].to_list() == list(dict.fromkeys([scheme, "group"]))
    assert result.metrics["n"][0] == (35 if scheme == "time" else table.height)
    assert "Batch effects" in (tmp_path / "report.html").read_text()
