"""Support vector regression: exact, or linear in the landmarks' features for a large table."""

import numpy as np
from sklearn.svm import SVR, LinearSVR

from solvus.arrays import Floats
from solvus.learners.lessons import Lesson
from solvus.learners.tabular.kernel import (
    MOST_EXACT_ROWS,
    KernelSum,
    landmarks,
    reach_of,
    similarity,
)

_COST = 4.0
_TUBE = 0.1


def fit(table: Floats, lesson: Lesson) -> KernelSum:
    if len(table) > MOST_EXACT_ROWS:
        return _on_landmarks(table, lesson)
    points, reach = table.astype(np.float16), reach_of(table)
    machine = SVR(kernel="precomputed", C=_COST, epsilon=_TUBE)
    machine.fit(similarity(points, points, reach), lesson.values, lesson.weights)
    return KernelSum(points[machine.support_], reach, machine.dual_coef_[0], machine.intercept_[0])


def _on_landmarks(table: Floats, lesson: Lesson) -> KernelSum:
    points, reach, whiten = landmarks(table, lesson.seed, count=1000)
    # The squared loss has a primal solver, which is quick where the dual one crawls.
    machine = LinearSVR(C=_COST / 2, epsilon=_TUBE, loss="squared_epsilon_insensitive", dual=False)
    machine.fit(similarity(table, points, reach) @ whiten, lesson.values, lesson.weights)
    return KernelSum(points, reach, whiten @ machine.coef_, machine.intercept_[0])
