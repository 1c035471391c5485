from importlib.util import find_spec

import numpy as np
import pytest
from sklearn.cross_decomposition import PLSRegression

from solvus.learners.catalogue import LEARNERS
from solvus.learners.lessons import Lesson
from solvus.learners.tabular import kernel, support_vectors
from solvus.models.saving import class_named
from solvus.storage.parts import put_together, take_apart

TABULAR = [name for name, learner in LEARNERS.items() if not learner.structures]
RANDOM = np.random.default_rng(0)
TABLE, NEW = (RANDOM.normal(size=(rows, 5)).round(1).astype(np.float32) for rows in (600, 300))


def truth(table):
    return 0.8 * table[:, 0] - 0.5 * table[:, 1] + 0.3 * np.abs(table[:, 2]) - 0.24


def lesson(values=None, weights=None):
    values = (
        truth(TABLE) + np.random.default_rng(1).normal(0, 0.1, 600) if values is None else values
    )
    return Lesson(
        values, np.ones(600) if weights is None else weights, np.arange(600) % 10 == 0, epochs=20
    )


def fit(name, taught):
    if not all(map(find_spec, LEARNERS[name].libraries)):
        pytest.skip("needs the extra deep")
    return LEARNERS[name].fit(TABLE, taught)


def explained(predictor):
    return 1 - np.mean((np.ravel(predictor.predict(NEW)) - truth(NEW)) ** 2) / truth(NEW).var()


@pytest.mark.parametrize("name", TABULAR)
def test_each_learns_and_predicts_the_same_once_stored_and_alone(name):
    predictor = fit(name, lesson())
    assert explained(predictor) > 0.75
    members = {}
    stored = put_together(take_apart(predictor, members, "part"), members, class_named)
    assert np.ravel(stored.predict(NEW[7:8])) == pytest.approx(
        np.ravel(predictor.predict(NEW))[7], abs=1e-5
    )


@pytest.mark.parametrize("name", ["linear", "gp", "svm", "lightgbm", "rf", "knn"])
def test_rows_without_weight_are_not_learned(name):
    is_wrong = np.arange(600) % 3 == 1
    taught = lesson(truth(TABLE) + 5 * is_wrong, np.where(is_wrong, 1e-4, 1.5))
    assert abs(np.median(fit(name, taught).predict(NEW) - truth(NEW))) < 0.2


@pytest.mark.parametrize(("name", "module"), [("gp", kernel), ("svm", support_vectors)])
def test_landmarks_do_as_well_as_the_exact_method(name, module, monkeypatch):
    exact = explained(fit(name, lesson()))
    monkeypatch.setattr(module, "MOST_EXACT_ROWS", 100)
    assert explained(fit(name, lesson())) == pytest.approx(exact, abs=0.02)


@pytest.mark.parametrize(
    ("name", "library", "method"),
    [
        ("lightgbm", "lightgbm", "train"),
        ("xgboost", "xgboost", "train"),
        ("catboost", "catboost", "CatBoostRegressor"),
    ],
)
def test_stored_trees_equal_the_librarys_own(name, library, method, monkeypatch):
    module, made = pytest.importorskip(library), []
    make = getattr(module, method)
    monkeypatch.setattr(
        module, method, lambda *args, **kwargs: made.append(make(*args, **kwargs)) or made[-1]
    )
    ours, theirs = fit(name, lesson()).predict(NEW), made[-1]
    if name == "xgboost":
        expected = theirs.predict(
            module.DMatrix(NEW), iteration_range=(0, theirs.best_iteration + 1)
        )
    else:
        expected = theirs.predict(NEW)
    assert ours == pytest.approx(expected, abs=1e-4)


def test_pls_equals_scikit_learns_at_the_chosen_size():
    taught = lesson()
    ours, rows = fit("pls", taught).predict(NEW), taught.parts[0]
    sizes = (
        PLSRegression(count, scale=False).fit(TABLE[rows], taught.values[rows])
        for count in range(1, 6)
    )
    assert any(np.allclose(ours, each.predict(NEW), atol=1e-4) for each in sizes)


def test_the_ridge_shrinks_to_the_mean_on_noise():
    noise = np.random.default_rng(3).normal(size=600)
    assert fit("linear", lesson(noise)).predict(NEW).std() < 0.08
