import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from scipy.integrate import quad
from scipy.optimize import fsolve

from solvus.cosmo import (
    CONSTANT_SETS,
    activity_coefficients,
    equilibrium,
    ln_ideal_solubility,
    solid_liquid_equilibrium,
)
from solvus.cosmo.constants import GAS_CONSTANT, constants_named
from solvus.errors import SolvusError
from tests.cosmo.reference import DFT, INDEX

a_molecule = st.sampled_from(list(INDEX.values()))
HEXANE, METHANOL, WATER = INDEX["hexane"], INDEX["methanol"], INDEX["water"]
PARACETAMOL, ETHANOL = INDEX["paracetamol"], INDEX["ethanol"]


def ln_activities(pair, x, kelvins, constants):
    fractions = np.column_stack([x, 1 - np.asarray(x)])
    ln_gamma = activity_coefficients(DFT, pair, fractions, kelvins, constants).ln_gamma
    return np.log(fractions) + ln_gamma


def test_a_solute_in_its_own_melt_has_the_ideal_solubility():
    result = solid_liquid_equilibrium(DFT, 0, 0, 298.15, 353.4, 19_000, "published")
    expected = np.exp(-19_000 / GAS_CONSTANT * (1 / 298.15 - 1 / 353.4))
    assert result.mole_fractions[0] == pytest.approx(expected, rel=1e-6)


def test_the_heat_capacity_term_integrates_van_t_hoff():
    heat_capacity = 0.7 * 27_000 / 442
    integral, _ = quad(lambda t: (27_000 + heat_capacity * (t - 442)) / t**2, 442, 298)
    assert ln_ideal_solubility(298.0, 442.0, 27_000.0, 0.7) == pytest.approx(
        integral / GAS_CONSTANT
    )


@settings(deadline=None, derandomize=True, max_examples=80)
@given(a_molecule, a_molecule, st.floats(305, 520), st.sampled_from(CONSTANT_SETS))
def test_the_solution_is_saturated_and_stable(solute, solvent, melting_point, constants):
    crystal = (melting_point, 56.5 * melting_point)
    result = solid_liquid_equilibrium(DFT, solute, solvent, 300, *crystal, constants)
    assert result.converged[0]
    saturated = ln_activities([solute, solvent], result.mole_fractions, 300, constants)[0]
    ideal = ln_ideal_solubility(300.0, *crystal, constants_named(constants).heat_capacity_ratio)
    if result.splits[0]:
        assert saturated[0] < ideal + 1e-2
    else:
        assert saturated[0] == pytest.approx(ideal, abs=1e-4)
    x = np.linspace(0.01, 0.99, 40)
    others = ln_activities([solute, solvent], x, 300, constants)
    above_tangent = (np.column_stack([x, 1 - x]) * (others - saturated)).sum(axis=1)
    assert above_tangent.min() > -2e-3


def test_solubility_rises_to_one_at_the_melting_point():
    kelvins = [280, 320, 360, 400, 430, 441.9, 442, 460]
    result = solid_liquid_equilibrium(DFT, PARACETAMOL, ETHANOL, kelvins, 442, 27_000)
    assert (np.diff(result.mole_fractions[:7]) > 0).all()
    assert 0.99 < result.mole_fractions[5] < 1
    assert result.mole_fractions[6:].tolist() == [1, 1]
    assert result.molten.tolist() == [False] * 6 + [True] * 2
    assert not result.splits.any()


@pytest.mark.parametrize(("solvent", "guess"), [(WATER, [-9, 8]), (METHANOL, [-3, 4])])
def test_an_immiscible_melt_dissolves_up_to_the_binodal(solvent, guess):
    def mismatch(logits):
        lean, rich = ln_activities([HEXANE, solvent], 1 / (1 + np.exp(-logits)), 270, "published")
        return lean - rich

    lean, rich = 1 / (1 + np.exp(-fsolve(mismatch, guess, epsfcn=1e-8, xtol=1e-6)))
    assert rich - lean > 0.3
    result = solid_liquid_equilibrium(DFT, HEXANE, solvent, 270, 178, 13_000, "published")
    assert result.splits[0] and result.molten[0]
    assert result.mole_fractions[0] == pytest.approx(lean, rel=5e-3)


def test_oiling_out_caps_the_solubility_below_the_melting_point():
    melting_points = [200, 270.2, 400]
    result = solid_liquid_equilibrium(
        DFT, HEXANE, METHANOL, 270, melting_points, 13_000, "published"
    )
    assert result.splits.tolist() == [True, True, False]
    assert result.molten.tolist() == [True, False, False]
    assert result.mole_fractions[1] == pytest.approx(result.mole_fractions[0])
    assert result.mole_fractions[2] < result.mole_fractions[1] / 2


def test_bisection_takes_over_when_the_fast_iteration_fails(monkeypatch):
    problem = (DFT, PARACETAMOL, [ETHANOL, WATER, HEXANE], 298, 442, 27_000)
    expected = solid_liquid_equilibrium(*problem).mole_fractions
    monkeypatch.setattr(equilibrium, "fixed_point", lambda _, __, start: start * np.nan)
    np.testing.assert_allclose(solid_liquid_equilibrium(*problem).mole_fractions, expected, 1e-5)


def test_a_row_does_not_depend_on_its_batch():
    random = np.random.default_rng(0)
    rows = (*random.integers(len(DFT), size=(2, 600)), random.choice([280, 330], 600))
    rows += (random.uniform(290, 480, 600), random.uniform(1e4, 4e4, 600))
    together = solid_liquid_equilibrium(DFT, *rows)
    assert together.converged.all()
    for row in [*range(0, 600, 60), *np.flatnonzero(together.splits)[:3]]:
        alone = solid_liquid_equilibrium(DFT, *(values[row] for values in rows))
        assert alone.mole_fractions[0] == pytest.approx(together.mole_fractions[row], rel=1e-7)


def test_an_unknown_melting_point_spoils_only_its_own_row():
    result = solid_liquid_equilibrium(DFT, PARACETAMOL, WATER, 298, [442, np.nan], 27_000)
    assert result.converged.tolist() == [True, False]


def test_no_rows_give_no_results():
    assert solid_liquid_equilibrium(DFT, [], [], [], [], []).mole_fractions.shape == (0,)


@pytest.mark.parametrize(("melting_point", "enthalpy"), [(-20, 27_000), (442, 0), (np.inf, 1e4)])
def test_an_impossible_crystal_is_refused(melting_point, enthalpy):
    with pytest.raises(SolvusError, match="must be"):
        solid_liquid_equilibrium(DFT, PARACETAMOL, WATER, 298, melting_point, enthalpy)
