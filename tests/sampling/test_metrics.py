import hashlib

import numpy as np
import pytest

from solvus.sampling.folds import fold_of
from solvus.sampling.metrics import rmse_difference, rmse_estimate


def test_the_fold_is_the_hash_modulo_five():
    assert fold_of("RZVAJINKPMORJF") == int(hashlib.sha256(b"RZVAJINKPMORJF").hexdigest(), 16) % 5


def test_repeating_a_solutes_rows_does_not_narrow_the_interval():
    errors, solutes = np.random.default_rng(0).normal(size=30), np.arange(30)
    once = rmse_estimate(errors, solutes)
    assert once.lower < once.value == pytest.approx(np.sqrt(np.mean(errors**2)))
    assert rmse_estimate(errors.repeat(20), solutes.repeat(20)) == pytest.approx(once)


def test_pairing_finds_a_small_steady_gain():
    errors = np.random.default_rng(0).normal(size=30)
    assert rmse_difference(0.98 * errors, errors, np.arange(30)).upper < 0
