"""The activity of surface segments in a liquid: the self-consistent core of COSMO-SAC."""

from collections.abc import Iterator
from dataclasses import dataclass
from functools import cached_property

import numpy as np
from numpy.typing import NDArray

from solvus.cosmo.constants import Constants
from solvus.cosmo.fixed_point import fixed_point

_BLOCK = 512  # rows solved together, few enough for the solver's history to stay in the cache


@dataclass(frozen=True)
class Kernels:
    """The matrix K = exp(-W/RT) of each row. Rows of one temperature share theirs."""

    matrices: NDArray  # [temperatures, segments, segments]
    index: NDArray  # [rows] into `matrices`; runs of equal values make `apply` fast

    @staticmethod
    def at(temperatures: NDArray, constants: Constants) -> "Kernels":
        distinct, index = np.unique(temperatures, return_inverse=True)
        return Kernels(constants.boltzmann_factors(distinct), index)

    def take(self, rows: NDArray) -> "Kernels":
        return Kernels(self.matrices, self.index[rows])

    def apply(self, vectors: NDArray) -> NDArray:
        products = np.empty_like(vectors)
        for run in self._runs:
            np.matmul(vectors[run], self.matrices[self.index[run.start]], out=products[run])
        return products

    @cached_property
    def _runs(self) -> list[slice]:
        edges = np.flatnonzero(np.diff(self.index, prepend=-1, append=-1)).tolist()
        return list(map(slice, edges, edges[1:]))


@dataclass(frozen=True)
class Liquids:
    """Liquids as their segments see them."""

    shares: NDArray  # [rows, segments] p, adding up to one
    kernels: Kernels

    def take(self, rows: NDArray) -> "Liquids":
        return Liquids(self.shares[rows], self.kernels.take(rows))

    def update(self, ln_segments: NDArray) -> NDArray:
        """One step of Gamma_m = 1 / sum_n K_mn p_n Gamma_n, in ln Gamma [rows, segments].

        The bare equation flips an error in the common scale of all Gamma back and forth. The
        scale is set here instead from sum_mn p_m Gamma_m K_mn p_n Gamma_n = 1.
        """
        weights = np.exp(ln_segments)
        weights *= self.shares
        sums = self.kernels.apply(weights)
        scales = np.sqrt(np.vecdot(weights, sums))
        return np.log(np.divide(scales[:, None], sums, out=sums), out=sums)

    def solve(self, start: NDArray) -> NDArray:
        """ln Gamma [rows, segments], or NaN in a row that did not converge."""
        return fixed_point(Liquids.update, self, start)


def blocks_by_temperature(rows: NDArray, temperatures: NDArray) -> Iterator[NDArray]:
    """Some rows, in portions that hold as few distinct temperatures as they can."""
    ordered = rows[np.argsort(temperatures[rows], kind="stable")]
    return (ordered[start : start + _BLOCK] for start in range(0, len(ordered), _BLOCK))
