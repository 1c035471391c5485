import numpy as np
import polars as pl
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from solvus.cosmo import CONSTANT_SETS, Profiles, activity_coefficients, fixed_point
from solvus.errors import SolvusError
from tests.cosmo.reference import DATA, DFT, INDEX

a_molecule = st.sampled_from(list(INDEX.values()))
a_temperature = st.floats(230, 450)
a_constant_set = st.sampled_from(CONSTANT_SETS)
property_test = settings(deadline=None, derandomize=True, max_examples=60)


def test_published_constants_match_the_nist_implementation():
    table = pl.read_csv(DATA / "reference_ln_gamma.csv")
    pairs = table.select(pl.col("comp1", "comp2").replace_strict(INDEX)).to_numpy()
    fractions = np.column_stack([table["x1"], 1 - table["x1"]])
    result = activity_coefficients(DFT, pairs, fractions, table["T_K"], "published")
    assert result.converged.all()
    np.testing.assert_allclose(result.ln_gamma, table.select("lng1", "lng2"), atol=1e-5)


@property_test
@given(st.lists(a_molecule, min_size=1, max_size=4), a_temperature, a_constant_set)
def test_a_pure_component_is_ideal(components, kelvins, constants):
    pure = np.eye(len(components))
    result = activity_coefficients(DFT, components, pure, kelvins, constants)
    np.testing.assert_allclose(result.ln_gamma.diagonal(), 0, atol=1e-5)


@property_test
@given(
    st.lists(st.tuples(a_molecule, st.floats(0.05, 1)), min_size=2, max_size=5),
    a_temperature,
    a_constant_set,
)
def test_gibbs_duhem(amounts, kelvins, constants):
    components, moles = map(np.array, zip(*amounts, strict=True))
    x = moles / moles.sum()
    step = 1e-3 * x[0] * (np.eye(len(x))[0] - x)
    result = activity_coefficients(DFT, components, [x + step, x - step], kelvins, constants)
    terms = x * (result.ln_gamma[0] - result.ln_gamma[1])
    assert abs(terms.sum()) <= 1e-3 * np.abs(terms).sum() + 1e-6


@pytest.mark.parametrize("constants", CONSTANT_SETS)
def test_a_blend_acts_on_a_solute_as_its_components_do(constants):
    solute, water, ethanol = INDEX["paracetamol"], INDEX["water"], INDEX["ethanol"]
    ternary = activity_coefficients(
        DFT, [solute, water, ethanol], [0.1, 0.63, 0.27], 310, constants
    )
    blended = Profiles.join([DFT.take([solute]), DFT.mix([[water, ethanol]], [[0.7, 0.3]])])
    binary = activity_coefficients(blended, [0, 1], [0.1, 0.9], 310, constants)
    assert binary.ln_gamma[0, 0] == pytest.approx(ternary.ln_gamma[0, 0], abs=1e-5)


def test_a_row_does_not_depend_on_its_batch():
    random = np.random.default_rng(0)
    pairs = random.integers(len(DFT), size=(700, 2))
    fractions, kelvins = random.dirichlet([1, 1], 700), random.choice([260, 298, 390.5], 700)
    together = activity_coefficients(DFT, pairs, fractions, kelvins).ln_gamma
    for row in range(0, 700, 50):
        alone = activity_coefficients(DFT, pairs[row], fractions[row], kelvins[row]).ln_gamma
        np.testing.assert_allclose(alone[0], together[row], atol=1e-8, equal_nan=False)


def test_the_solver_says_when_it_did_not_converge(monkeypatch):
    monkeypatch.setattr(fixed_point, "MAX_ITERATIONS", 2)
    result = activity_coefficients(DFT, [INDEX["water"], INDEX["ethanol"]], [0.5, 0.5], 298)
    assert not result.converged[0]
    assert np.isnan(result.ln_gamma).all()


def test_a_missing_profile_spoils_only_its_own_rows():
    profiles = Profiles.join([DFT.take([0, 1]), Profiles.missing(["charged"])])
    result = activity_coefficients(profiles, [[0, 1], [0, 2]], [0.5, 0.5], 298)
    assert result.converged.tolist() == [True, False]


@pytest.mark.parametrize(
    ("fractions", "kelvins", "constants", "message"),
    [
        ([0.5, 0.6], 298, "published", "add up to 1"),
        ([-0.5, 1.5], 298, "published", "0 or more"),
        ([0.5, 0.5], -5, "published", "absolute zero"),
        ([0.5, 0.5], np.nan, "published", "finite"),
        ([0.5, 0.5], 298, "publised", "did you mean 'published'"),
    ],
)
def test_bad_input_is_refused(fractions, kelvins, constants, message):
    with pytest.raises(SolvusError, match=message):
        activity_coefficients(DFT, [0, 1], fractions, kelvins, constants)
