"""A pure solvent, and what it has in common with a mixture."""

from dataclasses import dataclass, field

import numpy as np
from numpy.typing import ArrayLike

from solvus.arrays import Floats, Mask
from solvus.chemistry.molecules import Molecule
from solvus.chemistry.temperatures import ROOM_K


@dataclass(frozen=True, kw_only=True)
class Liquid:
    """Temperatures are in kelvin, and NaN where they are not known.

    Attributes:
        density_curve: The density in g/mL at 25 °C, and its linear and square terms about there.
    """

    name: str = field(compare=False)
    melting_point: float = field(default=np.nan, compare=False)
    boiling_point: float = field(default=np.nan, compare=False)
    ich_class: int | None = field(default=None, compare=False)
    density_curve: tuple[float, ...] | None = field(default=None, compare=False, repr=False)

    def density(self, kelvins: ArrayLike) -> Floats:
        """Density of the liquid in g/mL, or NaN if it is not known."""
        at_room, slope, curvature = self.density_curve or (np.nan,) * 3
        above_room = np.asarray(kelvins, float) - ROOM_K
        return at_room + slope * above_room + curvature * above_room**2

    def is_frozen(self, kelvins: ArrayLike) -> Mask:
        return np.less(kelvins, self.melting_point)

    def is_boiling(self, kelvins: ArrayLike) -> Mask:
        return np.greater(kelvins, self.boiling_point)


@dataclass(frozen=True)
class PureSolvent(Liquid):
    """Outside the catalogue only its structure is known."""

    molecule: Molecule
    cas: str | None = field(default=None, compare=False)

    @property
    def is_water(self) -> bool:
        return self.molecule.smiles == "O"

    @property
    def molar_mass(self) -> float:
        return self.molecule.molar_mass

    @property
    def key(self) -> str:
        """A text that is equal for equal solvents, in every table."""
        return self.molecule.smiles

    @property
    def parts(self) -> tuple["PureSolvent", ...]:
        return (self,)
