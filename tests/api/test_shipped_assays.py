import pytest

import solvus

POLAR = "CN1CCN(C(=O)COc2cccnc2)CC1"
FLAT = "O=C(Nc1nc(-c2ccc(Cl)cc2)cs1)c1ccc2ccccc2c1"


@pytest.mark.parametrize("name", ["kinetic", "euos"])
def test_each_says_what_it_predicts_and_ranks_a_polar_compound_above_a_flat_one(name):
    model = solvus.load_model(name)
    assert "kinetic solubility" in model.endpoint.name and model.plates is None
    result = solvus.predict([POLAR, FLAT], model=name)
    assert result["predicted"][0] > result["predicted"][1]
    with pytest.raises(solvus.SolvusError, match="default model"):
        solvus.predict([POLAR], model=name, solvent="ethanol")
