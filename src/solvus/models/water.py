"""The level of a solute in water: the aqueous consensus, drawn a little towards the kernel's."""

from dataclasses import dataclass, replace

import numpy as np

from solvus.arrays import Floats, Indices
from solvus.chemistry.temperatures import ROOM_K
from solvus.chemistry.units import parse_unit
from solvus.descriptors import sketch
from solvus.models.conditions import Conditions

_COLUMN = sketch.NAMES.index("sketched_log_molar_solubility")
# Each is the better on its own table, and the tables disagree. The kernel knows only organic
# solids, so a wide gap is more likely its fault.
_KERNEL_SHARE, _WIDEST_GAP = 0.4, 1.0
_TRUST_IN_MEASUREMENTS = 0.95
_MOST_VOLUME_SHARE = 0.8


@dataclass(frozen=True)
class WaterLevel:
    """`corrections` belong to the training solids that have these `keys`, and were measured."""

    keys: Indices
    corrections: Floats

    def __call__(self, in_water: Conditions, kernel_level: Floats) -> Floats:
        own = (in_water.solute_keys[:, None] == self.keys) @ self.corrections
        return blended_level(in_water, kernel_level) + own[in_water.solute]

    @classmethod
    def fit(cls, in_water: Conditions, kernel_level: Floats, measured: Floats) -> "WaterLevel":
        """From one row for each solid."""
        errors = measured - blended_level(in_water, kernel_level)
        return cls(in_water.solute_keys[in_water.solute], _TRUST_IN_MEASUREMENTS * errors)


def blended_level(in_water: Conditions, kernel_level: Floats) -> Floats:
    level = consensus_level(in_water)
    return level + _KERNEL_SHARE * np.clip(kernel_level - level, -_WIDEST_GAP, _WIDEST_GAP)


def consensus_level(in_water: Conditions) -> Floats:
    """log10 of the mole ratio at 25 °C, for rows in water."""
    solute, water = replace(in_water, kelvin=np.full(len(in_water), ROOM_K)).amounts()
    # A liquid that mixes freely is given a concentration that no solution reaches.
    most = np.log10(_MOST_VOLUME_SHARE * 1000 / np.asarray(solute.millilitres))
    log_molar = in_water.solute_descriptors(["sketch"])[in_water.solute, _COLUMN].clip(max=most)
    return parse_unit("log10 mol/L").to_log_ratio(log_molar, solute, water)
