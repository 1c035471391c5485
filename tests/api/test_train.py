from pathlib import Path

import numpy as np
import polars as pl
import pytest
from sklearn.ensemble import RandomForestRegressor
from sklearn.linear_model import Ridge
from sklearn.pipeline import make_pipeline
from sklearn.preprocessing import StandardScaler

import solvus
from solvus.errors import SolvusError
from solvus.models import table_process
from solvus.storage.forests import Forest
from tests.synthetic import SOLUTES, SOLVENTS, synthetic_table

TABLE = synthetic_table()
IS_NEW = pl.col("smiles").is_in(SOLUTES[::5])
TRAIN, TEST = TABLE.filter(~IS_NEW), TABLE.filter(IS_NEW)
RECIPES = {
    "default": "default",
    "gp": "gp",
    "gp-hybrid": "gp-hybrid",
    "rf": solvus.Recipe(learner="rf", trees=30),
    "rf-hybrid": solvus.Recipe(
        learner="rf", descriptors=["intensive"], mechanistic=["cosmo"], trees=30
    ),
}


def errors(model, table=TEST, **options):
    result = solvus.predict(table, model=model, unit="log10 x", **options)
    truth = np.log10(result["mole_fraction"])
    return (result["predicted"] - truth).to_numpy(), (result["lower"] < truth) & (
        truth < result["upper"]
    )


@pytest.mark.parametrize("name", RECIPES)
def test_a_saved_model_predicts_with_intervals_and_learns_from_measurements(name, tmp_path, caplog):
    model = solvus.train(TRAIN, recipe=RECIPES[name], output=tmp_path / "m.solvus", jobs=1)
    assert "Before you share it" in caplog.text
    before, is_covered = errors(tmp_path / "m.solvus")
    assert np.array_equal(before, errors(model)[0]) and is_covered.mean() > 0.7
    assert np.sqrt(np.mean(before**2)) < 0.9 * np.log10(TEST["mole_fraction"]).std()
    is_given = TEST["solvent"].is_in(["ethanol", "toluene"])
    after, _ = errors(model, measured=TEST.filter(is_given))
    assert np.mean(after[~is_given] ** 2) < 0.8 * np.mean(before[~is_given] ** 2)
    cold, hot = (
        solvus.screen("aspirin", model=model, solvents="ethanol", temperature=t) for t in (5, 50)
    )
    assert hot["predicted"][0] > 2 * cold["predicted"][0]
    # Only the adapted model has seen more than the table's one temperature.
    assert ("temperature" in hot["note"][0]) == (name != "default")


def test_adapting_learns_the_tables_bias_and_keeps_the_public_knowledge():
    library = TABLE.select("smiles", "solvent", "temperature_K")
    public = solvus.predict(library, unit="g/kg")
    shifted = library.with_columns((public["predicted"] / 10).alias("solubility (g/kg)"))
    model = solvus.train(shifted.filter(~IS_NEW))
    ours, theirs = (
        solvus.screen(SOLUTES[0], model=each, unit="log10 g/kg").sort("solvent")
        for each in (model, "default")
    )
    gaps = (ours["predicted"] - theirs["predicted"]).to_numpy()
    assert gaps.mean() == pytest.approx(-1, abs=0.25) and gaps.std() < 0.25


def test_any_regressor_can_be_the_learner_but_only_forests_are_saved(tmp_path):
    recipe = solvus.Recipe(
        learner=make_pipeline(StandardScaler(), Ridge()), descriptors=["intensive"]
    )
    model = solvus.train(TRAIN, recipe=recipe, jobs=1)
    assert solvus.screen("aspirin", model=model, solvents=SOLVENTS)["predicted"].min() > 0
    with pytest.raises(SolvusError, match="Pipeline cannot be saved"):
        solvus.save_model(model, tmp_path / "m.solvus")
    assert not list(tmp_path.iterdir())


def test_a_stored_forest_equals_scikit_learns():
    random = np.random.default_rng(0)
    table, new = random.normal(size=(200, 6)), random.normal(size=(600, 6))
    forest = RandomForestRegressor(20, random_state=0).fit(table, table[:, 0] * table[:, 1])
    assert Forest.from_sklearn(forest.estimators_).predict(new) == pytest.approx(
        forest.predict(new), abs=1e-6
    )


@pytest.mark.parametrize("learner", ["gp", "rf"])
def test_ready_made_columns_replace_our_descriptors(write, learner):
    table = TABLE.with_columns(
        solute_length=pl.col("smiles").str.len_chars(),
        solute_id=pl.int_range(pl.len()),
        solvent_rank=pl.col("solvent").replace_strict(SOLVENTS, range(7)),
    )
    recipe = write(
        "own.toml",
        f'learner = "{learner}"\nsolute_columns = ["solute_*"]\n'
        'solvent_columns = ["solvent_*"]\ntrees = 10',
    )
    model = solvus.train(table, recipe=recipe, jobs=1)
    assert set(solvus.explain(model).importance["feature"]) == {
        "solute_length",
        "solvent_rank",
        "temperature",
    }
    gappy = table.head(2).with_columns(solvent_rank=pl.Series([0, None]))
    assert solvus.predict(gappy, model=model)["predicted"].is_null().to_list() == [False, True]
    for use in (
        lambda: solvus.predict(TABLE, model=model),
        lambda: solvus.screen("urea", model=model),
    ):
        with pytest.raises(SolvusError, match="needs the columns 'solute_length'"):
            use()


@pytest.mark.parametrize(
    ("text", "cause"),
    [
        ('lerner = "rf"', "options are name, learner.*did you mean 'learner'"),
        ('learner = "forest"', "options are rf, gp, default"),
        ('descriptors = "rdkit"', "list of names"),
        ('descriptors = ["mordred"]', "options are physchem"),
        ("", "empty"),
        ("trees = 0", "whole number"),
        ("learner = rf", "line 1"),
    ],
)
def test_a_faulty_recipe_is_refused_before_the_table_is_read(write, text, cause):
    with pytest.raises(SolvusError, match=f"r.toml: .*{cause}"):
        solvus.train("absent.csv", recipe=write("r.toml", text))


def test_tables_too_small_or_too_large_are_refused(monkeypatch):
    with pytest.raises(SolvusError, match="at least 3 solutes"):
        solvus.train(TABLE.head(14))
    monkeypatch.setattr(table_process, "MAX_ROWS", 100)
    with pytest.raises(SolvusError, match="at most 100 rows"):
        solvus.train(TABLE)


@pytest.mark.parametrize("name", RECIPES)
def test_the_smallest_table_trains_and_validates(name):
    table = TABLE.filter(solvent="ethanol").head(3)
    model = solvus.train(table, recipe=RECIPES[name], jobs=1)
    assert solvus.screen("aspirin", model=model)["upper"].is_finite().all()
    assert solvus.validate(table, recipe=RECIPES[name], jobs=1).metrics["n"][0] == 3


def test_rows_that_cannot_train_are_reported(caplog):
    values = TABLE["mole_fraction"].cast(pl.String).scatter([0, 1], ["<0.001", "n.d."])
    assert solvus.train(TABLE.with_columns(values), recipe="gp").about["rows"] == TABLE.height - 2
    assert "row 1: not used" in caplog.text and "row 2: not used" in caplog.text


@pytest.mark.parametrize(
    "path", sorted(Path(__file__).parent.glob("stored/*.solvus")), ids=lambda path: path.stem
)
def test_stored_model_files_keep_their_predictions(path):
    expected = pl.read_csv(path.with_suffix(".csv"))
    measured = {"solvent": ["acetone"], "temperature_C": [20], "solubility (mg/mL)": [150]}
    found = solvus.screen(
        "aspirin", model=path, measured=measured, solvents=expected["solvent"].to_list()
    )
    columns = ["predicted", "lower", "upper"]
    assert found.select(columns).to_numpy() == pytest.approx(
        expected.select(columns).to_numpy(), rel=0.01
    )


@pytest.mark.parametrize(("kind", "solutes"), [("curves", 24), ("adapted", 10), ("rf-hybrid", 10)])
def test_explain_shows_a_models_own_solutes(kind, solutes):
    result = solvus.explain(Path(__file__).parent / f"stored/format1-{kind}.solvus")
    assert result.projection.filter(set="training solutes").height == solutes
    assert result.importance["mse_increase_percent"][0] > 0
