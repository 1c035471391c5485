"""Every learner that a member of a consensus can have. Each is imported when it is first used."""

import importlib
from collections.abc import Callable
from dataclasses import dataclass
from functools import partial
from typing import Any

from solvus.arrays import Floats
from solvus.learners.lessons import Lesson
from solvus.learners.networks import NETWORKS, fit_network

_TORCH = ("torch", "onnx")


@dataclass(frozen=True)
class Learner:
    """How to train a learner, and what it needs.

    Attributes:
        fit: From its inputs and a lesson to something that can `predict` from such inputs.
        structures: The kind of structure that is its first input, if any.
        libraries: Those of the extra `deep` that it trains with.
        keeps_rows: Whether the fitted learner holds descriptors of each training molecule.
        rows_to_see: By a network in all its epochs, so that a large table takes fewer.
    """

    fit: Callable[..., Any]
    structures: str = ""
    takes_table: bool = True
    is_scaled: bool = True
    libraries: tuple[str, ...] = ()
    keeps_rows: bool = False
    rows_to_see: int = 800_000

    def usual_epochs(self, rows: int) -> int:
        return min(max(round(self.rows_to_see / rows), 3), 40)


def _fit_of(module: str, **options: object) -> Callable[..., Any]:
    def fit(*inputs: Any) -> Any:
        return importlib.import_module(f"solvus.learners.{module}").fit(*inputs, **options)

    return fit


def _fit_network(name: str, structures: Any, lesson: Lesson) -> Any:
    return fit_network(
        name,
        structures,
        lesson.values,
        lesson.weights,
        lesson.is_watched,
        epochs=lesson.epochs,
        patience=lesson.patience,
        seed=lesson.seed,
        device=lesson.device,
        checkpoint=lesson.checkpoint,
    )


LEARNERS = {
    "dnn": Learner(_fit_of("tabular.dense"), libraries=_TORCH),
    "catboost": Learner(
        _fit_of("tabular.oblivious_boosting", depth=6), is_scaled=False, libraries=("catboost",)
    ),
    "catboost10": Learner(
        _fit_of("tabular.oblivious_boosting", depth=10), is_scaled=False, libraries=("catboost",)
    ),
    "asnn": Learner(_fit_of("tabular.associative"), libraries=_TORCH, keeps_rows=True),
    "rf": Learner(_fit_of("tabular.bagging"), is_scaled=False),
    "xgboost": Learner(
        _fit_of("tabular.depthwise_boosting"), is_scaled=False, libraries=("xgboost",)
    ),
    "svm": Learner(_fit_of("tabular.support_vectors"), keeps_rows=True),
    "pls": Learner(_fit_of("tabular.partial_least_squares")),
    "knn": Learner(_fit_of("tabular.neighbours"), keeps_rows=True),
    "linear": Learner(_fit_of("tabular.ridge")),
    "lightgbm": Learner(_fit_of("tabular.leafwise_boosting"), is_scaled=False),
    "gp": Learner(_fit_of("tabular.kernel"), keeps_rows=True),
    "tuned": Learner(_fit_of("tuned"), "graph", libraries=_TORCH, rows_to_see=130_000),
} | {
    name: Learner(
        partial(_fit_network, name),
        kind,
        False,
        libraries=(*_TORCH, "torch_geometric"),
        rows_to_see=400_000,
    )
    for name, kind in NETWORKS.items()
}


def learner_around(regressor: Any) -> Learner:
    """The user's own scikit-learn regressor."""

    def fit(table: Floats, lesson: Lesson) -> Any:
        from sklearn.base import clone
        from sklearn.utils.validation import has_fit_parameter

        weighted = has_fit_parameter(regressor, "sample_weight")
        return clone(regressor).fit(
            table, lesson.values, **({"sample_weight": lesson.weights} if weighted else {})
        )

    return Learner(fit, is_scaled=False)
