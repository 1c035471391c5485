"""LightGBM, with random thresholds and few features a tree, which suits wide and noisy tables."""

from dataclasses import dataclass
from typing import Any

import numpy as np

from solvus.arrays import Floats
from solvus.learners.lessons import Lesson
from solvus.storage.forests import Forest, Fork

_MOST_ROUNDS = 800
_PATIENCE = 60
_FEATURES_A_TREE = (8, 160)


@dataclass(frozen=True)
class LogisticForest:
    """Trees that add up to the log odds of the highest class against the lowest."""

    forest: Forest
    lowest: float
    span: float

    def predict(self, table: Floats) -> Floats:
        return self.lowest + self.span / (1 + np.exp(-self.forest.predict(table)))


def fit(table: Floats, lesson: Lesson) -> Forest | LogisticForest:
    rows, features = table.shape
    settings = {
        "learning_rate": 0.04,
        "num_leaves": min(max(rows // 200, 40), 255),
        "max_depth": 20,
        "min_data_in_leaf": min(max(rows // 600, 3), 10),
        "lambda_l2": rows / 1600,
        "feature_fraction": min(np.clip(0.25 * features, *_FEATURES_A_TREE) / features, 1.0),
    }
    if not lesson.has_classes:
        return _boost(table, lesson.values, lesson, settings)
    # Where one class is rare, effects multiply its odds, and squared error learns them slowly.
    lowest, span = float(lesson.values.min()), float(np.ptp(lesson.values)) or 1.0
    shares = ((lesson.values - lowest) / span).clip(0, 1)
    settings |= {"objective": "cross_entropy", "learning_rate": 0.03}
    return LogisticForest(_boost(table, shares, lesson, settings), lowest, span)


def _boost(table: Floats, labels: Floats, lesson: Lesson, settings: dict[str, Any]) -> Forest:
    """The watched rows choose the number of rounds; then all rows are fitted."""
    import lightgbm

    settings = settings | {
        "extra_trees": True,
        "max_bin": 63,
        "min_data_in_bin": 1,
        "use_missing": False,
        "force_col_wise": True,
        "deterministic": True,
        "num_threads": 1,
        "seed": lesson.seed,
        "verbose": -1,
    }
    rows = lightgbm.Dataset(table, labels, weight=lesson.weights, params=settings)
    fitted, watched = (rows.subset(part.tolist()) for part in lesson.parts)
    stop = lightgbm.early_stopping(_PATIENCE, verbose=False)
    trial = lightgbm.train(settings, fitted, _MOST_ROUNDS, [watched], callbacks=[stop])
    trees = lightgbm.train(settings, rows, trial.best_iteration).dump_model()["tree_info"]
    return Forest.summing([tree["tree_structure"] for tree in trees], _read)


def _read(node: dict[str, Any]) -> Fork | float:
    if "leaf_value" in node:
        return float(node["leaf_value"])
    return Fork(node["split_feature"], node["threshold"], node["left_child"], node["right_child"])
