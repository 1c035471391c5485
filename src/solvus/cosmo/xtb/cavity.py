"""A smooth cavity of atomic spheres, and the charges that a conductor puts on it."""

from dataclasses import dataclass

import numpy as np
from numpy.typing import NDArray
from scipy.integrate import lebedev_rule
from scipy.linalg import cho_factor, cho_solve
from scipy.spatial.distance import cdist
from scipy.special import erf

from solvus.cosmo.scope import CAVITY_RADII

_DIRECTIONS, _SOLID_ANGLES = lebedev_rule(17)  # 110 points
_LEAST_EXPOSURE = 0.02
_OVERLAP_REACH = 7.0  # patch widths beyond which erf is 1 to eleven digits


@dataclass(frozen=True)
class Cavity:
    """The exposed points of the atomic spheres, each a Gaussian patch; lengths in ångström."""

    owners: NDArray  # [segments] atom indices
    points: NDArray  # [segments, 3]
    areas: NDArray  # [segments]
    exponents: NDArray  # [segments] zeta, the inverse width of the patch
    exposures: NDArray  # [segments] F, the share of the patch outside all other spheres
    volume: float


def build_cavity(numbers: NDArray, positions: NDArray) -> Cavity:
    """The cavity of atoms at `positions` [atoms, 3].

    A point of full area a has zeta = 4.9/sqrt(a) and F = product over the other atoms of
    (1 + erf(zeta (d - R)))/2. The volume follows from the divergence theorem.
    """
    radii = np.array([CAVITY_RADII[number] for number in numbers])
    owners = np.repeat(np.arange(len(numbers)), len(_SOLID_ANGLES))
    normals = np.tile(_DIRECTIONS.T, (len(numbers), 1))
    points = positions[owners] + radii[owners, None] * normals
    full_areas = np.outer(radii**2, _SOLID_ANGLES).ravel()
    exponents = 4.9 / np.sqrt(full_areas)
    outside = (1 + erf(exponents[:, None] * (cdist(points, positions) - radii))) / 2
    outside[np.arange(len(owners)), owners] = 1.0
    exposures = outside.prod(axis=1)
    kept = exposures > _LEAST_EXPOSURE
    areas = (full_areas * exposures)[kept]
    heights = ((points - positions.mean(axis=0)) * normals)[kept].sum(axis=1)
    volume = float(areas @ heights / 3)
    return Cavity(owners[kept], points[kept], areas, exponents[kept], exposures[kept], volume)


def screening_charges(cavity: Cavity, potential: NDArray) -> NDArray:
    """The charges [segments] in e that cancel a neutral molecule's `potential` (e/Å).

    Solves M q = -potential, with M_ij = erf(zeta_ij d)/d and M_ii = zeta sqrt(2/pi)/F.
    """
    distances = cdist(cavity.points, cavity.points)
    np.fill_diagonal(distances, 1.0)
    widths = 1 / cavity.exponents
    coulomb = 1 / distances
    i, j = np.nonzero(distances < _OVERLAP_REACH * widths.max())
    coulomb[i, j] *= erf(distances[i, j] / np.hypot(widths[i], widths[j]))
    np.fill_diagonal(coulomb, cavity.exponents * np.sqrt(2 / np.pi) / cavity.exposures)
    factor = cho_factor(coulomb.T, overwrite_a=True, check_finite=False)
    charges = cho_solve(factor, -potential)
    return charges - charges.sum() * cavity.areas / cavity.areas.sum()
