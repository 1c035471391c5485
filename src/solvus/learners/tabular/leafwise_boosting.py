"""LightGBM, with random thresholds and few features a tree, which suits wide and noisy tables."""

from typing import Any

import lightgbm

from solvus.arrays import Floats
from solvus.learners.lessons import Lesson
from solvus.storage.forests import Forest, Fork

_MOST_ROUNDS = 800
_PATIENCE = 60


def fit(table: Floats, lesson: Lesson) -> Forest:
    settings = {
        "learning_rate": 0.04,
        "num_leaves": 40,
        "max_depth": 14,
        "min_data_in_leaf": min(max(len(table) // 600, 3), 60),
        "min_data_in_bin": 1,
        "feature_fraction": min(max(0.12, 8 / table.shape[1]), 1.0),
        "extra_trees": True,
        "max_bin": 63,
        "use_missing": False,
        "force_col_wise": True,
        "deterministic": True,
        "num_threads": 1,
        "seed": lesson.seed,
        "verbose": -1,
    }
    rows = lightgbm.Dataset(table, lesson.values, weight=lesson.weights, params=settings)
    fitted, watched = (rows.subset(part.tolist()) for part in lesson.parts)
    stop = lightgbm.early_stopping(_PATIENCE, verbose=False)
    trial = lightgbm.train(settings, fitted, _MOST_ROUNDS, [watched], callbacks=[stop])
    trees = lightgbm.train(settings, rows, trial.best_iteration).dump_model()["tree_info"]
    return Forest.summing([tree["tree_structure"] for tree in trees], _read)


def _read(node: dict[str, Any]) -> Fork | float:
    if "leaf_value" in node:
        return float(node["leaf_value"])
    return Fork(node["split_feature"], node["threshold"], node["left_child"], node["right_child"])
