"""The random forest of Vassileiou et al., and its out-of-bag permutation importance."""

from typing import Any

import numpy as np

from solvus.arrays import Floats


def random_forest(trees: int, seed: int) -> Any:
    """R's `randomForest` defaults: a third of the features a split, and no split of five rows."""
    from sklearn.ensemble import RandomForestRegressor

    return RandomForestRegressor(trees, max_features=1 / 3, min_samples_split=6, random_state=seed)


def out_of_bag_importance(forest: Any, table: Floats, targets: Floats) -> Floats:
    """The relative rise in a tree's out-of-bag squared error when each feature is shuffled."""
    random = np.random.default_rng(0)
    features = table.astype(np.float32)
    rises, error = np.zeros(table.shape[1]), 0.0
    for tree, in_bag in zip(forest.estimators_, forest.estimators_samples_, strict=True):
        rows = random.permutation(np.setdiff1d(np.arange(len(table)), in_bag))[:500]
        if not len(rows):
            continue
        held, truth = features[rows], targets[rows]
        base = np.mean((tree.predict(held, check_input=False) - truth) ** 2)
        error += base
        for feature in np.unique(tree.tree_.feature[tree.tree_.feature >= 0]):
            held[:, feature] = np.roll(held[:, feature], 1)
            errors = tree.tree_.predict(held).ravel() - truth
            rises[feature] += errors @ errors / len(rows) - base
            held[:, feature] = np.roll(held[:, feature], -1)
    return rises / max(error, 1e-12)
