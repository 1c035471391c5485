"""Many independent fixed-point problems, solved side by side by Anderson acceleration."""

from collections.abc import Callable
from typing import Protocol, Self, TypeVar

import numpy as np
from numpy.typing import NDArray

TOLERANCE = 1e-7
MAX_ITERATIONS = 200
_MEMORY = 5


class Rows(Protocol):
    def take(self, rows: NDArray) -> Self: ...


Problems = TypeVar("Problems", bound=Rows)


def fixed_point(
    update: Callable[[Problems, NDArray], NDArray], problems: Problems, start: NDArray
) -> NDArray:
    """Solve z = update(problems, z) for each row of `start` [rows, unknowns].

    Each step takes the mix of the last few updates whose residuals best cancel (Walker and Ni,
    SIAM J. Numer. Anal. 49 (2011) 1715). A row's answer is fixed once its residual has a norm
    below TOLERANCE, so it does not depend on the other rows.

    Returns the solutions, with NaN in each row that did not converge.
    """
    solutions = np.full_like(start, np.nan)
    rows, pending = np.arange(len(start)), np.ones(len(start), bool)
    updates = np.zeros((len(start), _MEMORY, start.shape[1]))
    residuals = np.zeros_like(updates)
    products = np.zeros((len(start), _MEMORY, _MEMORY))
    state = start
    with np.errstate(all="ignore"):  # a row that overflows ends as not converged
        for iteration in range(MAX_ITERATIONS):
            slot, filled = iteration % _MEMORY, min(iteration + 1, _MEMORY)
            updates[:, slot] = updated = update(problems, state)
            residuals[:, slot] = residual = updated - state
            products[:, slot] = products[:, :, slot] = np.vecdot(residuals, residual[:, None])
            squared_norms = products[:, slot, slot]
            solved = pending & (squared_norms < TOLERANCE**2)
            solutions[rows[solved]] = updated[solved]
            pending &= ~solved & np.isfinite(squared_norms)
            if not pending.any():
                break
            if pending.mean() < 0.7:  # dropping rows copies the history, so it waits for many
                kept = np.flatnonzero(pending)
                problems, rows, pending = problems.take(kept), rows[kept], pending[kept]
                updates, residuals, products = updates[kept], residuals[kept], products[kept]
            weights = _cancelling_weights(products[:, :filled, :filled])
            state = (weights[:, None] @ updates[:, :filled])[:, 0]
    return solutions


def _cancelling_weights(products: NDArray) -> NDArray:
    """The weights, adding up to one, that minimise w.G.w for each Gram matrix G."""
    identity = np.eye(products.shape[1])
    regular = products * (1 + 1e-10 * identity) + 1e-60 * identity
    weights = np.linalg.solve(regular, np.ones(len(identity)))
    return weights / weights.sum(axis=1, keepdims=True)
