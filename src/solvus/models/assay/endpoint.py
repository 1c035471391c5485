"""What an assay measures."""

from dataclasses import dataclass, field

import numpy as np

from solvus.arrays import Floats
from solvus.chemistry.temperatures import ROOM_K
from solvus.chemistry.units import Unit, parse_unit

SAME_TEMPERATURE_K = 10.0


@dataclass(frozen=True)
class Endpoint:
    """A model learns a class's place, log10 of a value that has a unit, or a value as it stands.

    Attributes:
        name: The column that it was read from, or a description.
        unit: Empty for classes, and for values of no known unit.
        classes: From lowest to highest; empty for values.
        lower_limit, upper_limit: Where the assay's readings pile up, on the model's scale.
        solvent: As `match_solvent` takes it.
        is_isothermal: False if the temperature is one of the model's features.
    """

    name: str
    unit: str = ""
    classes: list[str] = field(default_factory=list)
    lower_limit: float | None = None
    upper_limit: float | None = None
    solvent: str = "water"
    kelvin: float = ROOM_K
    is_isothermal: bool = True

    @property
    def is_linear(self) -> bool:
        """Whether the user's values are not logarithms, and the model's are."""
        return bool(self.unit) and not parse_unit(self.unit).is_log

    @property
    def log_unit(self) -> Unit | None:
        if not self.unit:
            return None
        return parse_unit(f"log10 {self.unit}" if self.is_linear else self.unit)

    @property
    def scale(self) -> str:
        """The name of the scale on which it is learned and scored."""
        return self.log_unit.name if self.log_unit else "class score" if self.classes else self.name

    def within_limits(self, values: Floats) -> Floats:
        return np.clip(values, self.lower_limit, self.upper_limit)

    def spelled(self, value: float) -> str:
        """A value on the model's scale as the user would write it."""
        return f"{10**value if self.is_linear else value:.4g} {self.unit}".strip()
