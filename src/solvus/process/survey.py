"""A first look at each solvent over the allowed temperatures, to decide what is worth trying."""

from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np

from solvus.arrays import Floats
from solvus.chemistry.solvents import Solvent
from solvus.chemistry.temperatures import ROOM_K
from solvus.process.capacities import log_capacities
from solvus.process.compound import Compound
from solvus.process.limits import Limits

_TEMPERATURES = 9


@dataclass(frozen=True)
class Survey:
    """log10 of each solvent's median capacity at `kelvins`."""

    kelvins: Floats
    logs: dict[Solvent, Floats]

    @classmethod
    def of(cls, compound: Compound, solvents: Sequence[Solvent], limits: Limits) -> "Survey":
        ends = min(limits.coldest, ROOM_K), max(limits.hottest, ROOM_K)
        kelvins = np.linspace(*ends, _TEMPERATURES)
        liquids = [solvent for solvent in solvents for _ in kelvins]
        rows = compound.conditions(liquids, np.tile(kelvins, len(solvents)))
        logs = log_capacities(compound.molecule, rows, compound.belief(rows).mean)
        return cls(kelvins, dict(zip(solvents, logs.reshape(len(solvents), -1), strict=True)))

    def capacity(self, solvent: Solvent, kelvin: float = ROOM_K) -> float:
        return float(10 ** np.interp(kelvin, self.kelvins, self.logs[solvent]))
