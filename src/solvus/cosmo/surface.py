"""A molecule's surface in a perfect conductor, and each atom's share of it by sigma."""

from dataclasses import dataclass

import numpy as np
from numpy.typing import NDArray

SIGMA = np.linspace(-0.025, 0.025, 51)
"""The nodes of a profile, as screening charge densities in e/Å²."""

# COSMO-SAC 2010: Hsieh, Sandler and Lin, Fluid Phase Equilib. 297 (2010) 90.
_AVERAGING_RADIUS = 1.5191269449366247
_AVERAGING_DECAY = 3.57


@dataclass(frozen=True)
class Surface:
    """Segments of a cavity with their screening charges, in ångström and e."""

    numbers: NDArray  # [atoms] atomic numbers, hydrogens included
    bonds: NDArray  # [bonds, 2] atom indices
    owners: NDArray  # [segments] the atom on whose sphere each segment lies
    points: NDArray  # [segments, 3]
    areas: NDArray  # [segments]
    charges: NDArray  # [segments]
    volume: float


@dataclass(frozen=True)
class AtomProfiles:
    """A surface reduced to what an activity model needs of each atom."""

    numbers: NDArray  # [atoms] atomic numbers, hydrogens included
    bonds: NDArray  # [bonds, 2] atom indices
    histograms: NDArray  # [atoms, 51] area in Å² by sigma
    volume: float  # Å³

    def by_heavy_atom(self) -> NDArray:
        """The histograms of each heavy atom and of its hydrogens together; [heavy atoms, 2, 51]."""
        heavy = self.numbers > 1
        atom, partner = np.concatenate([self.bonds, self.bonds[:, ::-1]]).T
        of_hydrogens = np.zeros_like(self.histograms)
        np.add.at(of_hydrogens, atom, self.histograms[partner] * ~heavy[partner, None])
        return np.stack([self.histograms, of_hydrogens], axis=1)[heavy]


def averaged_sigma(surface: Surface) -> NDArray:
    """Each segment's charge density, smoothed over a contact patch; [segments] in e/Å².

    sigma_m = sum_n w_mn sigma_n / sum_n w_mn, with r_n² = area_n/pi and
    w_mn = r_n² r_av²/(r_n² + r_av²) exp(-f d_mn²/(r_n² + r_av²)).
    """
    from scipy.spatial.distance import cdist

    spread = surface.areas / np.pi + _AVERAGING_RADIUS**2
    distances = cdist(surface.points, surface.points, "sqeuclidean")
    weights = np.exp(distances * (-_AVERAGING_DECAY / spread))
    return (weights @ (surface.charges / spread)) / (weights @ (surface.areas / spread))


def atom_profiles(surface: Surface) -> AtomProfiles:
    """Bin each atom's area by its averaged sigma."""
    histograms = np.zeros((len(surface.numbers), len(SIGMA)))
    shares = node_shares(averaged_sigma(surface), SIGMA)
    np.add.at(histograms, surface.owners, surface.areas[:, None] * shares)
    return AtomProfiles(surface.numbers, surface.bonds, histograms, surface.volume)


def node_shares(sigma: NDArray, nodes: NDArray) -> NDArray:
    """How each value is shared between the two nearest of evenly spaced nodes; [values, nodes]."""
    steps_away = (np.clip(sigma, nodes[0], nodes[-1])[:, None] - nodes) / (nodes[1] - nodes[0])
    return np.maximum(1 - np.abs(steps_away), 0.0)
