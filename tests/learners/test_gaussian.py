import numpy as np
import pytest

from solvus.learners import pair_kernel
from solvus.learners.gaussian import held_out, invert, learn_settings
from solvus.learners.pair_kernel import Pairs

RANDOM = np.random.default_rng(0)
PAIRS = Pairs(
    RANDOM.normal(size=(8, 3)),
    RANDOM.normal(size=(5, 2)),
    np.arange(8),
    np.repeat(np.arange(8), 5),
    np.tile(np.arange(5), 8),
    np.ones((40, 1)),
)
SETTINGS = pair_kernel.starting_settings(PAIRS, 1.0)
TARGETS = RANDOM.normal(size=40)


def test_held_out_equals_refitting():
    full = pair_kernel.noisy_covariance(SETTINGS, PAIRS)
    precision, _ = invert(full)
    out, rest = np.arange(5), np.arange(5, 40)
    [(residuals, covariance)] = held_out(precision, precision @ TARGETS, [out])
    gain = full[np.ix_(out, rest)] @ np.linalg.inv(full[np.ix_(rest, rest)])
    assert residuals == pytest.approx(TARGETS[out] - gain @ TARGETS[rest])
    assert covariance == pytest.approx(full[np.ix_(out, out)] - gain @ full[np.ix_(rest, out)])


def test_the_quick_mean_equals_the_kernel_times_the_weights():
    known, new = PAIRS.take(np.arange(27)), PAIRS.take(np.arange(22, 40))
    weights = TARGETS[:27, None]
    expected = pair_kernel.covariance(SETTINGS, new, known) @ weights
    assert pair_kernel.posterior_mean(SETTINGS, known, weights, new) == pytest.approx(expected)


def test_learning_recovers_known_variances():
    from autograd.numpy import exp

    def covariance(settings, _):
        shared, own = exp(settings["variances"])
        return shared * np.ones((2000, 4, 4)) + own * np.eye(4)

    random = np.random.default_rng(1)
    targets = random.normal(0, 2, (2000, 1)) + random.normal(0, 0.5, (2000, 4))
    found = learn_settings(
        covariance, [(None, targets)], {"variances": np.zeros(2)}, {"variances": 2}
    )
    assert np.exp(found["variances"]) == pytest.approx([4, 0.25], rel=0.1)
