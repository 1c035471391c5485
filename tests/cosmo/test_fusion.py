import numpy as np
import pytest

from solvus.cosmo import fusion_properties
from solvus.errors import SolvusError
from tests.cosmo.reference import molecules

NAPHTHALENE, PARACETAMOL = "c1ccc2ccccc2c1", "CC(=O)Nc1ccc(O)cc1"


def test_learned_values_are_near_measured_ones():
    fusion = fusion_properties(molecules("CCCCCCCC", NAPHTHALENE, PARACETAMOL))
    np.testing.assert_allclose(fusion.melting_points, [216, 353, 442], atol=60)
    np.testing.assert_allclose(fusion.enthalpies, [20_700, 19_000, 27_000], rtol=0.4)
    assert not fusion.melting_point_given.any() and not fusion.enthalpy_given.any()


def test_given_values_win_and_are_marked():
    fusion = fusion_properties(
        molecules(*[PARACETAMOL] * 4), [np.nan, 500, np.nan, 400], [np.nan, np.nan, 9e3, 8e3]
    )
    learned = fusion.melting_points[0]
    assert fusion.melting_points == pytest.approx([learned, 500, learned, 400])
    assert fusion.enthalpies[1:] == pytest.approx([fusion.enthalpies[0] * 500 / learned, 9e3, 8e3])
    assert fusion.melting_point_given.tolist() == [False, True, False, True]
    assert fusion.enthalpy_given.tolist() == [False, False, True, True]


def test_a_value_does_not_depend_on_its_batch():
    smiles = ["O", PARACETAMOL, "C" * 200, "C[Se]C"]
    together = fusion_properties(molecules(*smiles * 10))
    for row, text in enumerate(smiles):
        alone = fusion_properties(molecules(text))
        assert alone.melting_points[0] == pytest.approx(together.melting_points[row], rel=1e-5)
        assert alone.enthalpies[0] == pytest.approx(together.enthalpies[row + 36], rel=1e-5)


def test_an_impossible_value_is_refused():
    with pytest.raises(SolvusError, match="enthalpy of fusion"):
        fusion_properties(molecules(PARACETAMOL), 442, -1)
