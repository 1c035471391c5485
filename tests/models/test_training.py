import numpy as np
import pytest

from solvus.models.default_prior import fit_default_prior
from solvus.models.saving import load_model, save_model
from solvus.sampling.metrics import rmse
from tests.synthetic import SLOPE, synthetic_dataset, synthetic_table
from training.bigsoldb import load_bigsoldb
from training.default_model import train_default

KELVINS = (283.15, 298.15, 323.15)
DATA = synthetic_dataset(KELVINS)


def test_the_prior_learns_levels_and_slopes_of_unseen_solutes():
    _, unseen = fit_default_prior(DATA)
    is_organic = ~DATA.conditions.is_water  # water follows real data, which these are not
    assert rmse((unseen - DATA.values)[is_organic]) < 0.75 * DATA.values.std()
    slopes = np.diff(unseen.reshape(-1, 3)) / np.diff(10 * np.log(KELVINS))
    assert slopes == pytest.approx(SLOPE, rel=0.01)


def test_an_unseen_prediction_ignores_the_solutes_own_values():
    is_own = DATA.conditions.solute == 0
    changed = type(DATA)(DATA.conditions, DATA.values + 3 * is_own, DATA.series)
    moved = fit_default_prior(changed)[1] - fit_default_prior(DATA)[1]
    assert np.abs(moved[is_own]).max() < 1e-8 and np.abs(moved[~is_own]).max() > 0.02


def test_the_training_script_makes_a_calibrated_model_that_survives_its_file(tmp_path):
    synthetic_table(KELVINS).with_columns(doi=None).write_csv(tmp_path / "table.csv")
    model = train_default(load_bigsoldb(tmp_path / "table.csv"))
    assert 1.2 < model.interval_factor < 2.1
    save_model(model, tmp_path / "m.solvus")
    before, after = (
        each.forecast(DATA.conditions) for each in (model, load_model(tmp_path / "m.solvus"))
    )
    assert np.array_equal(before.mean, after.mean)
    assert np.array_equal(before.variance, after.variance)
