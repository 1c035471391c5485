"""Liquid mixtures of given molecules, as functions of their composition."""

from collections.abc import Iterator
from dataclasses import dataclass, replace

import numpy as np
from numpy.typing import NDArray

from solvus.cosmo.constants import Constants
from solvus.cosmo.profiles import Profiles
from solvus.cosmo.segments import Kernels, Liquids, blocks_by_temperature
from solvus.cosmo.surface import SIGMA, node_shares
from solvus.errors import SolvusError

_HALF_COORDINATION_PER_AREA = 5 / 79.53  # z/2 over q_0, in 1/Å²


@dataclass(frozen=True)
class Mixtures:
    """Rows of components at a temperature. Compositions x are [components, rows]."""

    constants: Constants
    kernels: Kernels
    temperatures: NDArray  # [rows] K
    segments: NDArray  # [components, rows, segments] area over a_eff
    pure: NDArray  # [components, rows, segments] ln Gamma in the pure liquid
    areas: NDArray  # [components, rows] Å²
    volumes: NDArray  # [components, rows] Å³
    contrasts: NDArray  # [components, components, rows] (c_i - c_j).Q.(c_i - c_j) in K/Å²

    def __len__(self) -> int:
        return len(self.temperatures)

    def take(self, rows: NDArray) -> "Mixtures":
        by_component = ("segments", "pure", "areas", "volumes")
        return replace(
            self,
            kernels=self.kernels.take(rows),
            temperatures=self.temperatures[rows],
            contrasts=self.contrasts.take(rows, axis=2),
            **{name: getattr(self, name).take(rows, axis=1) for name in by_component},
        )

    def liquids(self, x: NDArray) -> Liquids:
        weights = x * (self.constants.contact_area / (x * self.areas).sum(axis=0))
        return Liquids(np.einsum("cr,crs->rs", weights, self.segments), self.kernels)

    def first_guess(self, x: NDArray) -> NDArray:
        """ln Gamma [rows, segments] as the pure liquids' mean by area: exact for a pure liquid."""
        areas = x * self.areas
        return np.einsum("cr,crs->rs", areas / areas.sum(axis=0), self.pure)

    def solve(self, x: NDArray) -> NDArray:
        """ln gamma [components, rows], or NaN in a row that did not converge."""
        return self.ln_gamma(x, self.liquids(x).solve(self.first_guess(x)))

    def ln_gamma(self, x: NDArray, ln_segments: NDArray) -> NDArray:
        """ln gamma [components, rows], given the mixture's ln Gamma [rows, segments].

        With f = V/sum xV and t = A/sum xA, it is the sum of
        residual: sum_m (A_m/a_eff)(ln Gamma_m - ln Gamma_m,pure),
        size: ln f + 1 - f,
        shape: -(z/2)(A/q_0)(ln(f/t) + 1 - f/t), and
        contrast: A d.Q.d/T, with d the surface's character less the liquid's mean by area.
        """
        residual = np.vecdot(self.segments, ln_segments - self.pure)
        sizes = self.volumes / (x * self.volumes).sum(axis=0)
        surfaces = self.areas / (x * self.areas).sum(axis=0)
        shapes = sizes / surfaces
        size = np.log(sizes) + 1 - sizes
        shape = -_HALF_COORDINATION_PER_AREA * self.areas * (np.log(shapes) + 1 - shapes)
        shares = x * surfaces
        felt = (self.contrasts * shares).sum(axis=1)
        contrast = (felt - (shares * felt).sum(axis=0) / 2) * self.areas / self.temperatures
        weights = self.constants
        return residual + weights.size_weight * size + weights.shape_weight * shape + contrast


def mixture_blocks(
    profiles: Profiles, components: NDArray, temperatures: NDArray, constants: Constants
) -> Iterator[tuple[NDArray, Mixtures]]:
    """Yield row numbers and their mixtures, for `components` [rows, components] in `profiles`.

    Rows with a molecule that has no profile are left out. Each pure liquid is solved once for
    each temperature, however many rows it is in.
    """
    if not (np.isfinite(temperatures) & (temperatures > 0)).all():
        raise SolvusError("a temperature must be finite and above absolute zero")
    areas, characters = profiles.areas, profiles.characters
    on_nodes = profiles.histograms @ node_shares(SIGMA, constants.nodes) / constants.contact_area
    segments = on_nodes.reshape(len(profiles), on_nodes.shape[1] * on_nodes.shape[2])

    distinct_temperatures, levels = np.unique(temperatures, return_inverse=True)
    keys, liquid_of = np.unique(levels[:, None] * len(profiles) + components, return_inverse=True)
    pure_levels, pure_molecules = np.divmod(keys, len(profiles))
    pure = _pure_liquids(segments[pure_molecules], distinct_temperatures[pure_levels], constants)

    known = np.flatnonzero(profiles.known[components].all(axis=1))
    for rows in blocks_by_temperature(known, temperatures):
        molecules = np.ascontiguousarray(components[rows].T)
        differences = characters[molecules][:, None] - characters[molecules]
        yield (
            rows,
            Mixtures(
                constants,
                Kernels.at(temperatures[rows], constants),
                temperatures[rows],
                segments[molecules],
                pure.take(liquid_of[rows].T, axis=0),
                areas[molecules],
                profiles.volumes[molecules],
                np.vecdot(differences @ constants.contrast_matrix, differences),
            ),
        )


def _pure_liquids(segments: NDArray, temperatures: NDArray, constants: Constants) -> NDArray:
    shares = segments / segments.sum(axis=1, keepdims=True)
    ln_segments = np.zeros_like(shares)
    for rows in blocks_by_temperature(np.arange(len(shares)), temperatures):
        liquids = Liquids(shares[rows], Kernels.at(temperatures[rows], constants))
        ln_segments[rows] = liquids.solve(ln_segments[rows])
    return ln_segments
