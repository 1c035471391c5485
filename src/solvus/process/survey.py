"""A first look at each solvent over the allowed temperatures, to decide what is worth trying."""

from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np

from solvus.arrays import Floats
from solvus.chemistry.solvents import Solvent
from solvus.chemistry.temperatures import ROOM_K
from solvus.process.balance import capacity_per_mole_ratio
from solvus.process.compound import Compound
from solvus.process.limits import Limits

_STEP_K = 5.0


@dataclass(frozen=True)
class Survey:
    """log10 of each solvent's capacity at `kelvins`: its median, and its interval's lower end."""

    kelvins: Floats
    likely: dict[Solvent, Floats]
    least: dict[Solvent, Floats]

    @classmethod
    def of(cls, compound: Compound, solvents: Sequence[Solvent], limits: Limits) -> "Survey":
        first = np.floor(min(limits.coldest - ROOM_K, 0) / _STEP_K)
        last = np.ceil(max(limits.hottest - ROOM_K, 0) / _STEP_K)
        kelvins = ROOM_K + _STEP_K * np.arange(first, last + 1)
        scales = np.log10([[capacity_per_mole_ratio(compound.molecule, x)] for x in solvents])
        rows = [solvent for solvent in solvents for _ in kelvins]
        belief = compound.belief(compound.conditions(rows, np.tile(kelvins, len(solvents))))
        likely = belief.mean.reshape(len(solvents), -1) + scales
        least = likely - belief.half_width.reshape(likely.shape)
        return cls(kelvins, *(dict(zip(solvents, x, strict=True)) for x in (likely, least)))

    def capacity(self, solvent: Solvent, kelvin: float) -> float:
        return float(10 ** np.interp(kelvin, self.kelvins, self.likely[solvent]))

    def at_room(self, solvent: Solvent) -> float:
        return self.capacity(solvent, ROOM_K)

    def dissolves_at(self, solvent: Solvent, volumes: float) -> float:
        """The lowest temperature from 25 °C at which these volumes surely do; else infinity."""
        is_enough = (volumes * 10 ** self.least[solvent] >= 1) & (self.kelvins >= ROOM_K)
        is_liquid = self.kelvins >= solvent.melting_point + _STEP_K
        return float(self.kelvins[is_enough & is_liquid].min(initial=np.inf))
