"""A prior from any regressor on a table of descriptors."""

from dataclasses import dataclass
from typing import Any

import numpy as np

from solvus.arrays import Floats
from solvus.learners.forest import out_of_bag_importance, random_forest
from solvus.models.conditions import Conditions, Dataset
from solvus.models.inputs import Inputs
from solvus.models.recipes import Recipe
from solvus.storage.forests import Forest


@dataclass(frozen=True)
class RegressorPrior:
    """A fitted regressor, and the inputs that it sees.

    Attributes:
        regressor: A stored forest, or the user's own fitted regressor, which cannot be saved.
        importances: Of each input, found in training: a forest does not keep its rows.
    """

    inputs: Inputs
    regressor: Any
    importances: Floats

    def predict(self, conditions: Conditions) -> Floats:
        learned = np.ravel(self.regressor.predict(self.inputs.table(conditions)))
        return learned + self.inputs.offset(conditions)


def new_regressor(recipe: Recipe) -> Any:
    from sklearn.base import clone

    if isinstance(recipe.learner, str):
        return random_forest(recipe.trees, recipe.seed)
    return clone(recipe.learner)


def learning_table(inputs: Inputs, data: Dataset) -> tuple[Floats, Floats]:
    return inputs.table(data.conditions), data.values - inputs.offset(data.conditions)


def fit_and_predict(
    regressor: Any, table: Floats, targets: Floats, split: tuple[np.ndarray, np.ndarray]
) -> Floats:
    from sklearn.base import clone

    train, test = split
    return np.ravel(clone(regressor).fit(table[train], targets[train]).predict(table[test]))


def fit_regressor(
    recipe: Recipe, inputs: Inputs, data: Dataset, splits: list, jobs: int
) -> RegressorPrior:
    """`splits` serve to weigh the inputs of a regressor that has no out-of-bag rows."""
    from sklearn.ensemble import ExtraTreesRegressor, RandomForestRegressor
    from sklearn.inspection import permutation_importance

    table, targets = learning_table(inputs, data)
    regressor = new_regressor(recipe)
    is_forest = type(regressor) in (RandomForestRegressor, ExtraTreesRegressor)
    if is_forest:
        regressor.set_params(n_jobs=jobs)
    if is_forest and regressor.bootstrap:
        importances = out_of_bag_importance(regressor.fit(table, targets), table, targets)
    else:
        train, test = splits[0]
        regressor.fit(table[train], targets[train])
        error = np.mean((np.ravel(regressor.predict(table[test])) - targets[test]) ** 2)
        rises = permutation_importance(
            regressor,
            table[test],
            targets[test],
            scoring="neg_mean_squared_error",
            n_repeats=2,
            random_state=0,
        )
        importances = rises.importances_mean / max(error, 1e-12)
        regressor.fit(table, targets)
    fitted = Forest.from_sklearn(regressor.estimators_) if is_forest else regressor
    return RegressorPrior(inputs, fitted, importances)
