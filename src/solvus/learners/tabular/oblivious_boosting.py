"""CatBoost, stopped by the watched rows."""

import json
import tempfile
from pathlib import Path
from typing import Any

import catboost

from solvus.arrays import Floats
from solvus.learners.lessons import Lesson
from solvus.storage.forests import Forest, Fork


def fit(table: Floats, lesson: Lesson, depth: int) -> Forest:
    fitted, watched = (
        catboost.Pool(table[rows], lesson.values[rows], weight=lesson.weights[rows], thread_count=1)
        for rows in lesson.parts
    )
    model = catboost.CatBoostRegressor(
        iterations=1000,
        learning_rate=0.06,
        depth=depth,
        border_count=32,
        rsm=0.3,
        boost_from_average=False,
        early_stopping_rounds=50,
        random_seed=lesson.seed % 2**31,
        thread_count=1,
        allow_writing_files=False,
        verbose=False,
    ).fit(fitted, eval_set=watched)
    with tempfile.TemporaryDirectory() as folder:
        model.save_model(str(path := Path(folder, "trees.json")), format="json")
        trees = json.loads(path.read_text())["oblivious_trees"]
    return Forest.summing([(tree["splits"] or [], tree["leaf_values"]) for tree in trees], _read)


def _read(node: tuple[list[dict[str, Any]], list[float]]) -> Fork | float:
    """A tree's last split sets the highest bit of the leaf's number, so it halves the leaves."""
    splits, leaves = node
    if not splits:
        return leaves[0]
    *others, last = splits
    low, high = leaves[: len(leaves) // 2], leaves[len(leaves) // 2 :]
    return Fork(last["float_feature_index"], last["border"], (others, low), (others, high))
