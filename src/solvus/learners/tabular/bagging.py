"""A random forest. On a large table each tree sees a sample, and leaves are larger."""

from solvus.arrays import Floats
from solvus.learners.forest import random_forest
from solvus.learners.lessons import Lesson
from solvus.storage.forests import Forest

_TREES = 200
_MOST_ROWS_A_TREE = 8000


def fit(table: Floats, lesson: Lesson) -> Forest:
    forest = random_forest(_TREES, lesson.seed)
    if len(table) > _MOST_ROWS_A_TREE:
        forest.set_params(max_samples=_MOST_ROWS_A_TREE, min_samples_leaf=5, max_depth=24)
    return Forest.from_sklearn(forest.fit(table, lesson.values, lesson.weights).estimators_)
