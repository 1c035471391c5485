from dataclasses import replace
from pathlib import Path

import numpy as np
import polars as pl
import pytest
from sklearn.dummy import DummyRegressor
from sklearn.linear_model import Ridge

import solvus
from solvus.errors import SolvusError
from solvus.learners import catalogue
from solvus.learners.tabular.ridge import Linear
from solvus.models.assay import trials
from solvus.models.assay.members import Member
from solvus.models.assay.recipes import MEMBERS
from tests.synthetic import synthetic_assay

TABLE = synthetic_assay()
VALUE = "solubility (uM)"
TRAIN, TEST = TABLE.filter(pl.col("plate") != "P0"), TABLE.filter(plate="P0")
SMALL = solvus.Recipe(members=["linear:physchem", "gp:intensive"])
CLASSES = {"target": "grade", "classes": "low,medium,high"}


def train(table=TRAIN, recipe=SMALL, **options):
    return solvus.train(table, recipe=recipe, jobs=1, **options)


@pytest.fixture(scope="module")
def model():
    return train()


def test_the_quick_recipe_makes_a_file_that_predicts_in_the_assays_unit(tmp_path):
    trained = train(recipe="consensus-quick", output=tmp_path / "m.solvus")
    assert len(trained.members) == len(MEMBERS["consensus-quick"])
    result = solvus.predict(TEST, model=tmp_path / "m.solvus")
    assert result.equals(solvus.predict(TEST, model=trained))
    assert set(result["unit"]) == {"uM"} and (result["spread"] > 0).all()
    assert np.log10(result["predicted"] / result[VALUE]).abs().mean() < 0.4
    assert result[VALUE].is_between(result["lower"], result["upper"]).mean() >= 0.75
    alone = solvus.predict(TEST[3], model=trained)
    assert alone["predicted"][0] == pytest.approx(result["predicted"][3], rel=1e-5)


@pytest.mark.parametrize(("unit", "factor"), [("mM", 1e-3), ("ug/mL", 0.09214), ("x", 1.807e-8)])
def test_other_units_are_converted(model, unit, factor):
    own, other = (solvus.predict(["Cc1ccccc1"], model=model, unit=each) for each in (None, unit))
    assert other["predicted"][0] == pytest.approx(factor * own["predicted"][0], rel=0.01)


def test_rows_in_other_units_train_the_same_model(model):
    is_other = pl.int_range(pl.len()) % 3 == 0
    mixed = TRAIN.select(
        "smiles",
        solubility=pl.when(is_other).then(pl.col(VALUE) / 1000).otherwise(VALUE),
        unit=pl.when(is_other).then(pl.lit("mM")).otherwise(pl.lit("µM")),
    )
    ours, theirs = (solvus.predict(TEST, model=each)["predicted"] for each in (train(mixed), model))
    assert ours.to_numpy() == pytest.approx(theirs.to_numpy(), rel=1e-3)


def test_an_assay_model_keeps_to_its_endpoint(model, tmp_path):
    for options in ({"solvent": "ethanol"}, {"temperature": 70}, {"measured": TRAIN}):
        with pytest.raises(SolvusError, match="default model"):
            solvus.predict(TEST, model=model, **options)
    rows = solvus.predict(
        {
            "smiles": ["CCO", "c1ccnc1", "CCN", "CCC"],
            "solvent": ["PBS", "water", "ethanol", "water"],
        },
        model=model,
    )
    assert rows["predicted"].is_null().to_list() == [False, True, True, False]
    assert solvus.screen("toluene", model=model)["solvent"].to_list() == ["water"]
    with pytest.raises(SolvusError, match="not in acetone"):
        solvus.screen("toluene", model=model, solvents="acetone")
    with pytest.raises(SolvusError, match="no report"):
        solvus.screen("toluene", model=model, output=tmp_path / "screen.html")


def test_classes_keep_their_shares_and_do_not_depend_on_the_batch():
    model = train(**CLASSES)
    result = solvus.predict(TABLE, model=model)
    assert (result["predicted_class"] == result["grade"]).mean() > 0.7
    shares = [(result[side] == "low").mean() for side in ("predicted_class", "grade")]
    assert shares[0] == pytest.approx(shares[1], abs=0.08)
    assert result["predicted"].is_between(result["lower"], result["upper"]).all()
    lowest = TABLE.sort(VALUE).head(12)
    assert set(solvus.predict(lowest, model=model)["predicted_class"]) == {"low"}
    assert "high" in solvus.predict(lowest, model=model, rank_batch=True)["predicted_class"]
    with pytest.raises(SolvusError, match="no --unit"):
        solvus.predict(lowest, model=model, unit="mM")


def test_a_bad_row_is_reported_and_a_class_may_be_typed_in_any_case(write, caplog):
    rows = [
        f"{smiles};{grade.title()} " for smiles, grade in TRAIN.select("smiles", "grade").rows()
    ]
    rows[5:5] = ["c1ccnc1;low", "CCO;n.d."]
    model = train(write("assay.csv", "\n".join(["Results", "", "SMILES;Grade", *rows])), **CLASSES)
    assert model.about["rows"] == TRAIN.height
    assert "line 9: not used" in caplog.text and "line 10: not used: 'n.d.'" in caplog.text


def test_a_pile_up_is_found_and_bounds_are_used(caplog):
    cap = TABLE[VALUE].quantile(0.7)
    capped = train(TRAIN.with_columns(pl.col(VALUE).clip(upper_bound=cap)))
    assert "pile up" in caplog.text and 10**capped.endpoint.upper_limit == pytest.approx(cap)
    result = solvus.predict(TEST.sort(VALUE), model=capped)
    assert result["upper"].max() == pytest.approx(cap, rel=1e-5) and "limit" in result["note"][-1]
    marked = (
        pl.when(pl.col(VALUE) > cap)
        .then(pl.lit(f">{cap}"))
        .otherwise(pl.col(VALUE).cast(pl.String))
    )
    bounded = train(TRAIN.with_columns(marked.alias(VALUE)))
    assert bounded.about["rows"] == TRAIN.height
    assert solvus.predict(TEST, model=bounded)["predicted"].max() > 3 * cap


def test_members_that_fail_or_say_nothing_are_named_and_left_out(monkeypatch, caplog):
    def broken(table, lesson):
        raise MemoryError("no room")

    monkeypatch.setitem(catalogue.LEARNERS, "svm", catalogue.Learner(broken))
    monkeypatch.setitem(
        catalogue.LEARNERS,
        "pls",
        catalogue.Learner(lambda table, _: Linear(np.zeros(table.shape[1]), 0.0)),
    )
    recipe = solvus.Recipe(members=["svm:physchem", "linear:physchem", "pls:physchem"])
    assert [each.member.name for each in train(recipe=recipe).members] == ["linear:physchem"]
    assert "svm:physchem failed (MemoryError: no room)" in caplog.text
    assert "pls:physchem predicts a constant" in caplog.text
    with pytest.raises(SolvusError, match="left out"):
        train(recipe=recipe, strict=True)
    with pytest.raises(SolvusError, match="no member"):
        train(recipe=DummyRegressor(), **CLASSES)


def test_a_missing_library_is_refused_before_any_work(monkeypatch):
    absent = replace(catalogue.LEARNERS["dnn"], libraries=("no_such_library",))
    monkeypatch.setitem(catalogue.LEARNERS, "dnn", absent)
    with pytest.raises(SolvusError, match=r"'dnn:estate' would be missing.*\[deep\]"):
        train("no file.csv", solvus.Recipe(members=["dnn:estate"]))


def test_a_second_run_fits_only_its_new_member_and_new_labels_refit(tmp_path, monkeypatch):
    fitted, fit = [], trials._fit
    monkeypatch.setattr(
        trials, "_fit", lambda task, key: fitted.append(task.member.name) or fit(task, key)
    )
    train(output=tmp_path / "a.solvus")
    fitted.clear()
    larger = replace(SMALL, members=[*SMALL.members, "knn:intensive"])
    resumed = train(recipe=larger, output=tmp_path / "b.solvus")
    solvus.validate(TRAIN, recipe=larger, output=tmp_path / "study", jobs=1)
    assert fitted == ["knn:intensive"] * 6
    assert solvus.predict(TEST, model=resumed).equals(
        solvus.predict(TEST, model=train(recipe=larger))
    )
    fitted.clear()
    train(TRAIN.with_columns(pl.col(VALUE) * 2), output=tmp_path / "c.solvus")
    assert len(fitted) == 12


def test_a_feature_is_used_needed_and_never_the_target():
    noise = np.random.default_rng(0).normal(size=TABLE.height)
    table = TABLE.with_columns((pl.col(VALUE) * 10**noise).alias(VALUE), extra=noise)
    with_it, without = train(table, feature="extra"), train(table)
    assert with_it.about["rmse"] < 0.5 * without.about["rmse"]
    with pytest.raises(SolvusError, match="needs the columns 'extra'"):
        solvus.predict(TEST, model=with_it)
    with pytest.raises(SolvusError, match="disguise"):
        train(TABLE.with_columns(copy=pl.col(VALUE).log10()), feature="copy")


def test_any_regressor_learns_classes_and_a_pool_changes_nothing():
    assert (
        train(recipe=solvus.Recipe(learner=Ridge(), descriptors=["intensive"]), **CLASSES).about[
            "qwk"
        ]
        > 0.7
    )
    assert solvus.train(TRAIN, recipe=SMALL, jobs=2).about["rmse"] == pytest.approx(
        train().about["rmse"]
    )


def test_explain_says_what_each_member_adds(model, tmp_path):
    result = solvus.explain(model, output=tmp_path)
    assert set(result.importance["feature"]) == set(SMALL.members)
    assert "What each member adds" in (tmp_path / "report.html").read_text()


def test_the_papers_recipe_has_its_28_members():
    assert len({Member.parse(text).name for text in MEMBERS["consensus-paper"]}) == 28


@pytest.mark.parametrize(
    ("table", "options", "message"),
    [
        (TRAIN, {"target": "grade"}, "give their order"),
        (TRAIN, {"target": "grade", "classes": "low,medium,high,top"}, "has the class 'top'"),
        (TRAIN, {"target": "grade", "classes": "low,Low"}, "different classes"),
        (TRAIN.head(10), {}, "at least 20 compounds"),
        (TRAIN.with_columns(pl.lit(5.0).alias(VALUE)), {}, "same value"),
        (TRAIN.rename({VALUE: "solubility"}), {}, "no unit"),
        (TRAIN.with_columns(solvent=pl.Series(["water", "ethanol"] * 50)), {}, "several solvents"),
        (TRAIN.with_columns(medium=pl.Series(["PBS", "FaSSIF"] * 50)), {}, "several media"),
        (TRAIN.with_columns(pH=pl.Series([2.0, 7.4] * 50)), {}, "'pH' runs from 2 to 7.4"),
        (TRAIN, {"plate_features": True}, "--group"),
        (TRAIN, {"recipe": "default", **CLASSES}, "consensus-quick"),
        (TRAIN, {"recipe": "default"}, "no solvent column; for one assay use --recipe"),
        (TRAIN, {"cache": __file__}, "is a file"),
    ],
)
def test_a_table_or_option_that_cannot_work_is_refused(table, options, message):
    with pytest.raises(SolvusError, match=message):
        train(table, **options)


@pytest.mark.parametrize(
    ("options", "message"),
    [
        ('members = ["dnn"]', "needs descriptors"),
        ('members = ["gin:estate"]', "takes no descriptors"),
        ('members = ["catbost:estate"]', "did you mean 'catboost'"),
        ('members = ["rf:estate", "RF: estate"]', "listed twice"),
        ('members = ["rf:estate"]\nmechanistic = ["cosmo"]', "takes no mechanistic"),
        ('members = ["rf:estate"]\nepochs = 0', "epochs must be"),
    ],
)
def test_a_faulty_recipe_is_refused(write, options, message):
    with pytest.raises(SolvusError, match=message):
        train(recipe=write("recipe.toml", options))


@pytest.mark.parametrize(
    "path", sorted(Path(__file__).parent.glob("stored/assays/*.solvus")), ids=lambda path: path.stem
)
def test_stored_model_files_keep_their_predictions(path):
    result = solvus.predict(path.with_suffix(".csv"), model=path)
    for column in ("predicted", "lower", "upper"):
        expected = result[f"expected_{column}"].cast(pl.Float64).to_numpy()
        assert result[column].to_numpy() == pytest.approx(expected, rel=0.01)
