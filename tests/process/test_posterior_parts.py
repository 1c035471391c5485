from itertools import combinations

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

from solvus.api.case import read_case
from solvus.chemistry.solvents import match_solvent
from solvus.process.capacities import Capacities
from solvus.process.design import Design
from solvus.process.draws import kept_positive, standard_normals
from solvus.process.search import leaders


def design(covariance, noise=0.05):
    return Design(covariance, covariance + noise * np.eye(len(covariance)), covariance.diagonal())


def test_measurements_are_chosen_together():
    # Three near copies, each more telling than the loner. After one, the loner tells more.
    covariance = np.diag([0.01, 0.01, 0.01, 0.5])
    covariance[:3, :3] += 1
    first, second = design(covariance).choose(2)
    assert first < 3 and second == 3


@given(st.integers(0, 1000))
def test_the_choice_is_as_good_as_the_best_of_all_sets(seed):
    factors = np.random.default_rng(seed).normal(size=(8, 4))
    plan = design(factors @ factors.T)
    best = max(plan.removed(list(each)).sum() for each in combinations(range(8), 3))
    assert 0.98 * best <= plan.removed(plan.choose(3)).sum() <= plan.variances.sum()


def test_the_fixed_draws_are_independent_standard_normals():
    normals = standard_normals()
    np.testing.assert_allclose(np.cov(normals), np.eye(4), atol=0.02)
    assert np.mean((normals > 0.5).all(axis=0)) == pytest.approx(0.3085**4, abs=0.004)


def test_a_rise_stays_positive_with_its_median_and_spread():
    rise = 0.5 + 0.3 * kept_positive(standard_normals()[0], np.array([0.5]), np.array([0.3]))
    assert rise.min() > 0
    assert (np.median(rise), rise.std()) == pytest.approx((0.5, 0.3), abs=0.01)


def test_cooling_never_raises_the_solubility():
    covariance = np.array([[[0.5, 0.2, 0.2], [0.2, 0.5, 0.5], [0.2, 0.5, 0.5]]])
    hot, cold = Capacities(np.array([[-1.0, -1.3, -1.3]]), covariance).draws()
    assert (hot > cold).all()


def test_pairwise_correlations_agree_with_the_whole_matrix(examples):
    compound = read_case("paracetamol", examples / "paracetamol.csv", may_assume_room=True).compound
    names = ["ethanol", "ethanol", "acetone", "ethanol:water 1:1 v/v"]
    liquids = [match_solvent(name).solvent for name in names]
    belief = compound.belief(compound.conditions(liquids, [330, 280, 300, 280]))
    matrix = belief.measured_covariance(np.arange(4))
    whole = matrix / np.sqrt(np.outer(matrix.diagonal(), matrix.diagonal()))
    pairs = np.array(list(combinations(range(4), 2)))
    np.testing.assert_allclose(belief.correlation(pairs), whole[*pairs.T], atol=1e-6)


def test_benign_processes_lead_beside_the_best():
    ranked = [("a", False), ("a", False), ("a", True), ("a", True), ("b", True), ("b", False)]
    assert leaders(ranked, 1) == [0, 2, 4]
