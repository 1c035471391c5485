"""How much of an impurity the mother liquor can hold, were it to crystallise on its own."""

from dataclasses import dataclass

import numpy as np

from solvus.arrays import Floats
from solvus.errors import SolvusError
from solvus.process.balance import held
from solvus.process.capacities import FINAL, log_capacities
from solvus.process.compound import Compound
from solvus.process.draws import standard_normals
from solvus.process.outcomes import Outcomes
from solvus.process.routes import states_of


@dataclass(frozen=True)
class Impurity:
    """`level` is in grams for 100 g of the product as it is charged."""

    compound: Compound
    level: float

    def __post_init__(self) -> None:
        if not 0 < self.level <= 100:
            raise SolvusError(f"an impurity level of {self.level:g}% is not between 0 and 100")

    def held_by(self, outcomes: Outcomes) -> Floats:
        """Draws of what each route's liquor can hold, in the unit of `level`.

        The impurity's solubility is taken to be independent of the product's, and unchanged by it.
        """
        conditions, rows = self.compound.distinct(states_of(outcomes.routes)[FINAL])
        belief = self.compound.belief(conditions)
        logs = log_capacities(self.compound.molecule, conditions, belief.mean)
        capacities = np.power(10, logs[rows] + belief.deviation[rows] * standard_normals()[-1])
        return 100 * held(capacities, outcomes.volumes, outcomes.ratio)
