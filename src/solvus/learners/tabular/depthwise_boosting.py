"""XGBoost, stopped by the watched rows."""

import json
from typing import Any

import numpy as np
import xgboost

from solvus.arrays import Floats
from solvus.learners.lessons import Lesson
from solvus.storage.forests import Forest, Fork

_SETTINGS = {
    "eta": 0.05,
    "max_depth": 6,
    "subsample": 0.8,
    "colsample_bytree": 0.4,
    "max_bin": 64,
    "base_score": 0.0,
    "nthread": 1,
}


def fit(table: Floats, lesson: Lesson) -> Forest:
    fitted, watched = (
        xgboost.DMatrix(table[rows], lesson.values[rows], weight=lesson.weights[rows], nthread=1)
        for rows in lesson.parts
    )
    booster = xgboost.train(
        _SETTINGS | {"seed": lesson.seed},
        fitted,
        1000,
        evals=[(watched, "watched")],
        early_stopping_rounds=50,
        verbose_eval=False,
    )
    trees = booster[: booster.best_iteration + 1].get_dump(dump_format="json")
    return Forest.summing([json.loads(tree) for tree in trees], _read)


def _read(node: dict[str, Any]) -> Fork | float:
    if "leaf" in node:
        return float(node["leaf"])
    children = {child["nodeid"]: child for child in node["children"]}
    # XGBoost goes left below its threshold, and a Forest at or below.
    threshold = np.nextafter(np.float32(node["split_condition"]), np.float32(-np.inf))
    return Fork(
        int(node["split"][1:]), float(threshold), children[node["yes"]], children[node["no"]]
    )
