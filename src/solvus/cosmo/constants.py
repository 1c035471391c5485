"""The constants of the activity model: as published, and refitted."""

from dataclasses import dataclass
from functools import cache, cached_property
from typing import Any

import numpy as np
from numpy.typing import NDArray

from solvus.chemistry.temperatures import ROOM_K
from solvus.cosmo.profiles import CHARACTER_WIDTH, TYPES
from solvus.errors import require_among
from solvus.storage.archive import SHIPPED, read_archive

GAS_CONSTANT = 8.314462618  # J/(mol K)
REFITTED_PATH = SHIPPED / "cosmo_constants.solvus"
CONSTANT_SETS = ("refitted", "published")
_GAS_CONSTANT_KCAL = GAS_CONSTANT / 4184
_UPPER_TRIANGLE = np.triu_indices(CHARACTER_WIDTH)


@dataclass(frozen=True)
class Constants:
    """COSMO-SAC 2010 with some further terms, which the defaults leave without effect.

    The defaults are from Hsieh, Sandler and Lin, Fluid Phase Equilib. 297 (2010) 90. Misfit and
    bonding are in kcal Å⁴/(mol e²).
    """

    contact_area: float = 7.25  # a_eff, Å²
    misfit: float = 6525.69  # A_ES
    misfit_cooling: float = 1.4859e8  # B_ES, times K²
    # Donor, then acceptor: OH to OH, OH to other, other to OH, other to other.
    bonding: tuple[float, ...] = (4013.78, 3016.43, 3016.43, 932.31)
    bonding_exponent: float = 0.0
    size_weight: float = 1.0  # of the Flory-Huggins term
    shape_weight: float = 1.0  # of the Staverman-Guggenheim term
    # The upper triangle, by rows, of the matrix Q over `Profiles.characters`; in K/Å².
    contrast: tuple[float, ...] = (0.0,) * len(_UPPER_TRIANGLE[0])
    heat_capacity_ratio: float = 0.0  # the heat capacity of fusion over its entropy
    sigma_limit: float = 0.025  # e/Å²
    sigma_nodes: int = 51

    @cached_property
    def nodes(self) -> NDArray:
        """The values of sigma at which segments are solved for, in each of the three types."""
        return np.linspace(-self.sigma_limit, self.sigma_limit, self.sigma_nodes).round(12)

    @cached_property
    def contrast_matrix(self) -> NDArray:
        matrix = np.zeros((CHARACTER_WIDTH, CHARACTER_WIDTH))
        matrix[_UPPER_TRIANGLE] = self.contrast
        return matrix

    def boltzmann_factors(self, temperatures: NDArray) -> NDArray:
        """exp(-W/RT) for each pair of segments; [temperatures, segments, segments].

        W = (A_ES + B_ES/T²)(s + s')² - c (298.15/T)^n (s - s')², the second term only between a
        donor (s < 0) and an acceptor (s' > 0) of the bonding types.
        """
        misfits, bonds = self._energy_shapes
        kelvins = temperatures[:, None, None]
        energies = (self.misfit + self.misfit_cooling / kelvins**2) * misfits
        energies -= (ROOM_K / kelvins) ** self.bonding_exponent * bonds
        return np.exp(energies / (-_GAS_CONSTANT_KCAL * kelvins))

    @cached_property
    def _energy_shapes(self) -> tuple[NDArray, NDArray]:
        sigma = np.tile(self.nodes, len(TYPES))
        types = np.repeat(np.arange(len(TYPES)), len(self.nodes))
        strengths = np.pad(np.reshape(self.bonding, (2, 2)), (1, 0))[types[:, None], types]
        bonds = strengths * np.outer(sigma < 0, sigma > 0) * np.subtract.outer(sigma, sigma) ** 2
        return np.add.outer(sigma, sigma) ** 2, bonds + bonds.T


def constants_named(constants: str | Constants) -> Constants:
    """The set of that name in CONSTANT_SETS. A set of one's own passes through."""
    if isinstance(constants, Constants):
        return constants
    require_among("set of COSMO constants", [constants], CONSTANT_SETS)
    return _refitted() if constants == "refitted" else Constants()


@cache
def _refitted() -> Constants:
    stored: dict[str, Any] = read_archive(REFITTED_PATH).manifest["constants"]
    stored |= {name: tuple(value) for name, value in stored.items() if isinstance(value, list)}
    return Constants(**stored)
