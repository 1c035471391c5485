import numpy as np
import polars as pl
import pytest

import solvus
from solvus.errors import SolvusError
from tests.synthetic import synthetic_table

LOG_X = pl.col("mole_fraction").log10()
TABLE = synthetic_table().with_columns(
    estimate=LOG_X + np.random.default_rng(1).normal(0, 0.3, 168)
)
TABLE = TABLE.with_columns(miss=pl.col("estimate") - LOG_X, percent=100 * pl.col("mole_fraction"))


@pytest.mark.parametrize(
    "features", [["percent"], ["miss"], ["estimate", "miss"], ["mole_fraction"]]
)
def test_the_target_in_disguise_is_refused(features):
    with pytest.raises(SolvusError, match="target in disguise"):
        solvus.train(TABLE, recipe="gp", feature=features)


def test_a_fair_prediction_is_a_welcome_feature():
    plain, helped = (
        solvus.validate(TABLE, recipe="gp", feature=each).metrics["rmse"][0]
        for each in ([], "estimate")
    )
    assert helped < 0.85 * plain


def test_faults_of_a_table_are_named_by_row():
    table = {
        "smiles": ["urea", "urea", "urea", "testosterone", "aspirin"],
        "solvent": ["ethanol", "EtOH", "water", "ethanol", "ethanol"],
        "temperature_C": [25] * 5,
        "solubility (x)": [0.04, 0.004, 0.2, 0.03, 1.5],
        "melting_point_C": [133, 133, 160, 426, 135],
    }
    notes = solvus.check(table).rows["note"]
    assert "factor of 10" in notes[1] and "133 to 160" in notes[0] and not notes[2]
    assert "kelvin" in notes[3] and "not possible" in notes[4]
