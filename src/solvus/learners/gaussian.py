"""The algebra that every Gaussian process here shares.

Kernels are written once, for NumPy. To learn their settings, autograd's arrays pass through them.
"""

from collections.abc import Callable, Iterable, Mapping, Sequence
from types import ModuleType
from typing import Any, TypeVar

import numpy as np

from solvus.arrays import Floats, Indices

Settings = dict[str, Floats]
Block = TypeVar("Block")


def array_module(array: Any) -> ModuleType:
    """NumPy, or autograd's wrapper of it for an array whose gradient is being traced."""
    if isinstance(array, np.ndarray | np.generic):
        return np
    import autograd.numpy

    return autograd.numpy


def squared_distances(left: Floats, right: Floats) -> Floats:
    """Between rows: (m, k), (n, k) to (m, n)."""
    products = array_module(left).dot(left, -2 * right.T)
    return products + (left**2).sum(axis=1)[:, None] + (right**2).sum(axis=1)


def matern(left: Floats, right: Floats) -> Floats:
    """Matérn 3/2 kernel (1 + √3 d) exp(-√3 d) between rows: (m, k), (n, k) to (m, n)."""
    xp = array_module(left)
    # The gradient of a root is infinite at zero, and rounding can take a distance below it.
    distance = xp.sqrt(xp.abs(3 * squared_distances(left, right) + 1e-9))
    return (1 + distance) * xp.exp(-distance)


def invert(covariance: Floats) -> tuple[Floats, float]:
    """The inverse and log determinant of a covariance matrix, or of a stack of them."""
    if covariance.ndim > 2:
        return np.linalg.inv(covariance), float(np.linalg.slogdet(covariance)[1].sum())
    from scipy.linalg import cholesky, lapack

    factor = cholesky(covariance, lower=True, check_finite=False)
    log_determinant = 2 * float(np.log(factor.diagonal()).sum())
    lower, _ = lapack.dpotri(factor, lower=True, overwrite_c=True)
    return lower + np.tril(lower, -1).T, log_determinant


def learn_settings(
    covariance: Callable[[Settings, Block], Floats],
    blocks: Sequence[tuple[Block, Floats]],
    start: Settings,
    doubt: Mapping[str, float],
    steps: int = 40,
) -> Settings:
    """The most probable settings, given independent blocks of zero-mean targets.

    Args:
        covariance: A block's covariance matrix, (..., n, n), for some settings.
        blocks: What `covariance` needs to know of each block, and its targets, (..., n).
        start: The prior's centre.
        doubt: The prior's standard deviation, for each setting.
    """
    from autograd import make_vjp
    from autograd.misc import flatten
    from scipy.optimize import minimize

    centre, unflatten = flatten(start)
    width, _ = flatten({name: np.full_like(value, doubt[name]) for name, value in start.items()})
    count = sum(targets.size for _, targets in blocks)

    def loss(offset: Floats) -> tuple[float, Floats]:
        value, gradient = 0.5 * float(offset @ offset), offset.copy()
        for block, targets in blocks:
            pull_back, matrix = make_vjp(
                lambda at, block=block: covariance(unflatten(centre + width * at), block)
            )(offset)
            precision, log_determinant = invert(matrix)
            weights = precision @ targets[..., None]
            value += 0.5 * (np.vdot(weights, targets) + log_determinant)
            gradient += pull_back(0.5 * (precision - weights * np.swapaxes(weights, -1, -2)))
        return value / count, gradient / count

    best = minimize(
        loss,
        np.zeros_like(centre),
        jac=True,
        method="L-BFGS-B",
        bounds=[(-5, 5)] * len(centre),
        options={"maxiter": steps, "ftol": 1e-6, "maxcor": 30},
    )
    return {name: np.array(value) for name, value in unflatten(centre + width * best.x).items()}


def held_out(
    precision: Floats, weights: Floats, groups: Iterable[Indices]
) -> list[tuple[Floats, Floats]]:
    """Each group's residuals and their covariance, had it been left out of the training rows.

    With P the inverse of the kernel matrix and w = P y, the covariance of the rows I given all the
    others is C = inv(P[I, I]), and their residuals are C w[I]. Nothing is refitted.
    """
    covariances = [(rows, np.linalg.inv(precision[np.ix_(rows, rows)])) for rows in groups]
    return [(covariance @ weights[rows], covariance) for rows, covariance in covariances]


def leave_out(
    covariance: Floats, targets: Floats, groups: Iterable[Indices]
) -> tuple[Floats, Floats]:
    """The kernel weights, and each target as predicted without its group.

    As `held_out`, but with P = R'R for a triangular R, of which a large table needs no more.
    """
    from scipy.linalg import cholesky, lapack

    factor = cholesky(covariance.T, lower=True, check_finite=False)
    root, _ = lapack.dtrtri(factor, lower=True, overwrite_c=True)
    weights, unseen = root.T @ (root @ targets), targets.copy()
    for rows in groups:
        columns = root[rows.min() :, rows]
        unseen[rows] -= np.linalg.solve(columns.T @ columns, weights[rows])
    return weights, unseen
