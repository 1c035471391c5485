import math
from dataclasses import replace

import numpy as np
import polars as pl
import pytest
from hypothesis import given
from hypothesis import strategies as st
from sklearn.base import BaseEstimator, RegressorMixin

import solvus
from solvus.errors import SolvusError
from solvus.models.inputs import Inputs
from solvus.models.recipes import find_recipe
from solvus.models.training import fit_gaussian
from solvus.sampling.splits import subsets
from solvus.validation import retraining
from solvus.validation.feeding import Feed, condition
from tests.synthetic import SOLUTES, SOLVENTS, synthetic_dataset, synthetic_table

TABLE = synthetic_table().head(12 * len(SOLVENTS))
FOREST = solvus.Recipe(learner="rf", descriptors=["intensive"], trees=5)


@pytest.mark.parametrize("name", ["gp", "default"])
def test_the_closed_form_equals_refitting(name):
    data = synthetic_dataset((298.15, 313.15))
    inputs = Inputs(["intensive"], [], [], [], None, [False, False])
    prior, process = fit_gaussian(find_recipe(name), inputs, data)
    feed = Feed(np.flatnonzero(data.conditions.solute == 3), np.array([[0, 1, 6], [2, 9, 13]]))
    quick = condition(process.unseen_forecast(data), data, feed)
    for draw, is_given in enumerate(feed.is_given):
        hidden = feed.rows[~is_given]
        train, test = data.take(np.setdiff1d(np.arange(len(data)), hidden)), data.take(hidden)
        refitted = process.given(train, prior.predict(train.conditions))
        slow = refitted.forecast(test.conditions, prior.predict(test.conditions)).mean
        is_other = ~np.isin(
            data.conditions.solvent[hidden], data.conditions.solvent[feed.rows[is_given]]
        )
        assert quick[draw, ~is_given][is_other] == pytest.approx(slow[is_other], abs=1e-7)


@pytest.mark.parametrize("recipe", ["gp", "default", FOREST], ids=["gp", "default", "rf"])
@pytest.mark.parametrize("scheme", ["kfold", "solute", "dripfeed"])
def test_no_scheme_lets_a_value_into_its_own_prediction(recipe, scheme):
    # The first solute is also written as a salt, and must be held out with it.
    salt = TABLE.head(2).with_columns(pl.col("smiles") + ".[Na]")
    table = pl.concat([TABLE, salt])
    lines = [1] if scheme != "solute" else [*range(1, 8), table.height - 1, table.height]
    is_spoilt = (pl.int_range(pl.len()) + 1).is_in(lines)
    spoilt = table.with_columns(
        pl.col("mole_fraction") * pl.when(is_spoilt).then(0.001).otherwise(1)
    )
    before, after = (
        solvus.validate(each, recipe=recipe, scheme=scheme, folds=3, draws=1, jobs=1).predictions
        for each in (table, spoilt)
    )
    moved = (after["predicted"] - before["predicted"]).abs()
    is_own = before["line"].is_in(lines)
    assert is_own.any() and moved.filter(is_own).max() < 1e-7
    assert moved.filter(~is_own).max() > 0.01


def test_k_fold_keeps_a_pairs_temperatures_together():
    class Memory(RegressorMixin, BaseEstimator):
        """Refuses to predict a pair that it was trained on."""

        def fit(self, table, targets):
            self.pairs_ = {row[:-1].tobytes() for row in table}
            return self

        def predict(self, table):
            assert not self.pairs_ & {row[:-1].tobytes() for row in table}
            return np.zeros(len(table))

    table = synthetic_table((283.15, 313.15))
    recipe = solvus.Recipe(learner=Memory(), descriptors=["physchem"])
    assert (
        solvus.validate(table, recipe=recipe, scheme="kfold", jobs=1).metrics["n"][0]
        == table.height
    )


def test_drip_feeding_is_exhaustive_and_each_measurement_helps():
    result = solvus.validate(synthetic_table(), recipe="gp", scheme="dripfeed")
    assert result.metrics["r"].to_list() == [0, 1, 2, 3, 4]
    assert result.metrics["rmse_per_draw"].is_sorted(descending=True)
    assert (result.metrics["rmse"] <= result.metrics["rmse_per_draw"] + 1e-12).all()
    draws = dict(result.predictions.select("r", "draws").unique().rows())
    assert draws == {r: math.comb(len(SOLVENTS) - 1, r) for r in range(5)}
    assert result.metrics["solutes"][0] == len(SOLUTES)


@given(st.integers(5, 12), st.integers(0, 4), st.integers(1, 40))
def test_sampled_subsets_are_distinct_and_as_many_as_asked(size, chosen, most):
    drawn = subsets(size, chosen, most, np.random.default_rng(0))
    assert (
        len({frozenset(each) for each in drawn}) == len(drawn) == min(most, math.comb(size, chosen))
    )
    assert all(len(set(each)) == chosen for each in drawn)


def test_a_stopped_run_resumes_with_the_same_result(tmp_path, monkeypatch, caplog):
    whole = solvus.validate(TABLE, recipe=FOREST, jobs=1)
    fits, real = [], retraining.fit_and_predict

    def interrupted(*arguments):
        fits.append(1)
        if len(fits) == 5:
            raise KeyboardInterrupt
        return real(*arguments)

    monkeypatch.setattr(retraining, "fit_and_predict", interrupted)
    with pytest.raises(KeyboardInterrupt):
        solvus.validate(TABLE, recipe=FOREST, jobs=1, output=tmp_path)
    assert not list(tmp_path.glob("*.csv"))
    resumed = solvus.validate(TABLE, recipe=FOREST, jobs=1, output=tmp_path)
    assert (
        len(fits) == 12 + 1
        and "4 from an earlier run" in caplog.text
        and "will take" in caplog.text
    )
    assert resumed.predictions.equals(whole.predictions)
    reseeded = solvus.validate(TABLE, recipe=replace(FOREST, seed=1), jobs=1, output=tmp_path)
    assert not reseeded.predictions.equals(whole.predictions)


def test_processes_give_the_same_result(monkeypatch):
    monkeypatch.setattr(retraining, "_WORTH_A_POOL_SECONDS", 0)
    one, two = (solvus.validate(TABLE, recipe=FOREST, jobs=jobs).predictions for jobs in (1, 2))
    assert one.equals(two)


def test_a_test_table_is_scored_and_its_overlap_reported(caplog):
    result = solvus.validate(TABLE, recipe="gp", test=synthetic_table().tail(-10 * len(SOLVENTS)))
    assert result.metrics.select("scheme", "n").row(0) == ("test", 14 * len(SOLVENTS))
    assert "2 of the 14 test solutes" in caplog.text


@pytest.mark.parametrize(
    ("options", "cause"),
    [
        ({"scheme": "dripfed"}, "did you mean 'dripfeed'"),
        ({"draws": "some"}, "--draws"),
        ({"scheme": "dripfeed", "follow": "urea"}, "no rows of 'urea'"),
        ({"scheme": "dripfeed", "order": ["DMSO"]}, "no row in dimethyl sulfoxide"),
        ({"baseline": "solvent"}, "holds no predictions"),
    ],
)
def test_bad_options_are_refused(options, cause):
    with pytest.raises(SolvusError, match=cause):
        solvus.validate(TABLE, recipe="gp", **options)


@pytest.mark.parametrize("recipe", ["gp", FOREST], ids=["gp", "rf"])
def test_mixtures_are_scored_as_a_model_of_pure_solvents_predicts_them(recipe):
    test = TABLE.head(2).with_columns(
        smiles=pl.lit(SOLUTES[-1]), solvent=pl.Series(["ethanol:water 70:30 v/v", "toluene"])
    )
    scored = solvus.validate(TABLE, recipe=recipe, test=test, jobs=1).predictions
    model = solvus.train(TABLE, recipe=recipe, jobs=1)
    expected = solvus.predict(test, model=model, unit="log10 x")["predicted"]
    assert scored["predicted"].to_numpy() == pytest.approx(expected.to_numpy(), abs=1e-4)
