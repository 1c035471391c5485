"""One compound, with all that is known of it: a model, measurements and melting data."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field

import numpy as np
from numpy.typing import ArrayLike

from solvus.arrays import Floats, Indices, factorise
from solvus.chemistry.molecules import Molecule
from solvus.chemistry.solvents import Solvent
from solvus.chemistry.temperatures import ROOM_K
from solvus.chemistry.units import Unit
from solvus.errors import SolvusError
from solvus.models.conditions import Conditions
from solvus.models.model import Model
from solvus.process.belief import Belief
from solvus.process.posterior import Measured, believe, with_stated_melting
from solvus.process.solubility import assess, estimate
from solvus.tables.measurements import Measurement
from solvus.tables.table import Remarks

State = tuple[Solvent, float]  # a liquid, and its temperature in kelvin


@dataclass(frozen=True)
class Compound:
    """`melting` holds the columns MELTING_POINT and FUSION_ENTHALPY, where the user gave them."""

    molecule: Molecule
    model: Model
    measured: Measured = field(default_factory=Measured)
    melting: Mapping[str, float] = field(default_factory=dict)

    @property
    def measurements(self) -> list[Measurement]:
        return self.measured.by_identity.get(self.molecule.identity, [])

    def stated(self, column: str) -> float:
        """A melting datum from the options, or else from the measurements; NaN if neither."""
        solvents = [each.solvent for each in self.measurements[:1]]
        if not solvents:
            return self.melting.get(column, np.nan)
        return float(self.conditions(solvents, ROOM_K).column(column)[0])

    def conditions(self, solvents: Sequence[Solvent], kelvins: ArrayLike) -> Conditions:
        columns = {name: np.full(len(solvents), value) for name, value in self.melting.items()}
        rows = Conditions.of([self.molecule] * len(solvents), solvents, kelvins, columns)
        return with_stated_melting(rows, self.measured)

    def distinct(self, *states: Sequence[State]) -> tuple[Conditions, Indices]:
        """Each state of some equally long lists once, and their rows; (length, lists)."""
        distinct, rows = factorise(each for some in states for each in some)
        solvents, kelvins = zip(*distinct, strict=True)
        return self.conditions(solvents, kelvins), rows.reshape(len(states), -1).T

    def belief(self, conditions: Conditions) -> Belief:
        """Without the remarks, which cost more than the numbers."""
        remarks = Remarks(len(conditions))
        belief = believe(self.model, conditions, self.measured, remarks)
        _require_an_answer(remarks)
        return belief

    def assess(self, conditions: Conditions) -> tuple[Belief, Remarks]:
        belief, remarks = assess(self.model, conditions, self.measured)
        _require_an_answer(remarks)
        return belief, remarks

    def estimate(self, conditions: Conditions, unit: Unit) -> tuple[Floats, Remarks]:
        values, remarks = estimate(self.model, conditions, self.measured, unit)
        _require_an_answer(remarks)
        return values, remarks


def _require_an_answer(remarks: Remarks) -> None:
    if not remarks.usable.any():
        raise SolvusError(remarks.errors[0])
