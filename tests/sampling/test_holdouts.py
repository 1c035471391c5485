import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st
from sklearn.metrics import cohen_kappa_score

from solvus.errors import SolvusError
from solvus.sampling.holdouts import batch_folds, scaffold_folds, time_split
from solvus.sampling.metrics import qwk, qwk_estimate


@given(st.integers(0, 1000))
def test_no_scheme_lets_a_tested_compound_train(seed):
    random = np.random.default_rng(seed)
    identities, batches, times = (random.integers(count, size=200) for count in (120, 8, 30))
    scaffolds = identities // 7
    by_scheme = {
        "scaffold": (scaffold_folds(scaffolds, identities, 5, seed), scaffolds),
        "group": (batch_folds(batches, identities, 5, seed), batches),
        "time": (time_split(times.astype(float), identities), times),
    }
    for name, (splits, kept_whole) in by_scheme.items():
        for train, test in splits:
            assert len(train) and len(test)
            assert not set(identities[train]) & set(identities[test])
            assert not set(kept_whole[train]) & set(kept_whole[test])
        tested = np.sort(np.concatenate([test for _, test in splits]))
        assert (
            times[train].max() < times[test].min()
            if name == "time"
            else tested.tolist() == list(range(200))
        )


def test_one_series_is_split_by_compound(caplog):
    assert len(scaffold_folds(np.zeros(30, int), np.arange(30), 5, 0)) == 5
    assert "too few scaffolds" in caplog.text


def test_one_moment_or_one_batch_is_refused():
    with pytest.raises(SolvusError, match="time split"):
        time_split(np.zeros(9), np.arange(9))
    with pytest.raises(SolvusError, match="one batch"):
        batch_folds(np.zeros(9, int), np.arange(9), 5, 0)


@given(st.integers(0, 1000))
def test_qwk_equals_scikit_learns(seed):
    random = np.random.default_rng(seed)
    measured = np.r_[0:3, random.integers(3, size=60)]
    predicted = np.where(random.random(63) < 0.5, measured, random.integers(3, size=63))
    expected = cohen_kappa_score(predicted, measured, weights="quadratic")
    assert qwk(predicted, measured) == pytest.approx(expected)
    assert qwk_estimate(predicted, measured, np.arange(63)).value == pytest.approx(expected)
