import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

from solvus.models.forecast import Forecast, Noise
from solvus.models.refinement import Evidence, refine

# Six solvents that share an offset of variance 1, each with 0.1 of its own, and 0.01 of noise.
KERNEL = np.ones((6, 6)) + 0.1 * np.eye(6)
FORECAST = Forecast(
    np.zeros(6),
    KERNEL.diagonal(),
    lambda left, right: KERNEL[np.ix_(left, right)],
    Noise(0.01),
    np.arange(6),
    np.zeros(6),
)
LAST = np.array([5])


def posterior(values, bounds=None):
    count = len(values)
    bounds = np.array(bounds or [0] * count)
    return refine(
        FORECAST,
        Evidence(
            np.arange(count), np.array(values, float), np.zeros(count, int), bounds, np.zeros(count)
        ),
    )


def test_one_measurement_by_hand():
    assert np.ravel(posterior([0.5]).at(LAST)) == pytest.approx([0.5 / 1.11, 1.1 - 1 / 1.11])


@pytest.mark.parametrize(
    ("values", "bounds"), [([-0.5], [-1]), ([0.2, 0.4, 0.9], [1, 0, -1]), ([0.3, 0.1], [1, 1])]
)
def test_bounds_match_rejection_sampling(values, bounds):
    noisy = KERNEL + np.diag([0.01] * 5 + [0])
    draws = np.random.default_rng(0).multivariate_normal(np.zeros(6), noisy, 2_000_000)
    for row, (value, bound) in enumerate(zip(values, bounds, strict=True)):
        draws = draws[
            bound * (draws[:, row] - value) > 0 if bound else abs(draws[:, row] - value) < 0.02
        ]
    mean, variance = posterior(values, bounds).at(LAST)
    assert mean[0] == pytest.approx(draws[:, 5].mean(), abs=0.02)
    assert variance[0] == pytest.approx(draws[:, 5].var(), rel=0.15)


def test_a_bound_that_is_surely_met_says_nothing():
    assert np.ravel(posterior([0.5, 40], [0, -1]).at(LAST)) == pytest.approx(
        np.ravel(posterior([0.5]).at(LAST))
    )


@pytest.mark.parametrize("bound", [0, 1])
def test_a_contradiction_is_flagged_and_does_not_drag(bound):
    found = posterior([0.4, 0.5, 0.6, 3.5], [0, 0, 0, bound])
    assert (found.contradictions != 0).tolist() == [False, False, False, True]
    assert found.at(LAST)[0] == pytest.approx(posterior([0.4, 0.5, 0.6]).at(LAST)[0], abs=0.02)


def test_measurements_that_agree_are_believed_against_the_prior():
    found = posterior([4.0, 4.2])
    assert not found.contradictions.any()
    assert found.at(LAST)[0] > 3.7


@given(st.lists(st.tuples(st.floats(-20, 20), st.sampled_from([-1, 0, 1])), min_size=1, max_size=5))
def test_any_evidence_gives_a_finite_belief_no_wider_than_the_prior(measurements):
    values, bounds = zip(*measurements, strict=True)
    mean, variance = posterior(values, list(bounds)).at(LAST)
    assert np.isfinite(mean).all()
    assert 0.1 <= variance[0] <= 1.1 + 1e-9
