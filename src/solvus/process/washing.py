"""What to wash the cake with."""

from collections.abc import Sequence
from functools import cache

from solvus.chemistry.liquids import PureSolvent
from solvus.chemistry.molecules import Molecule
from solvus.chemistry.reactivity import react_together, reaction
from solvus.chemistry.solvent_pairs import are_miscible
from solvus.chemistry.solvents import Solvent
from solvus.chemistry.temperatures import ZERO_CELSIUS_K
from solvus.process.limits import is_within_class, ranked_by_chem21
from solvus.process.routes import Route
from solvus.process.survey import Survey

WASH_VOLUMES = 2.0
MOST_LOST = 0.02
# A wash must not flash off the filter, and must leave in the dryer.
_BOILING_RANGE = (ZERO_CELSIUS_K + 50, ZERO_CELSIUS_K + 120)


class Washes:
    """A wash mixes with the liquor, dries off, and dissolves at most 2% in two cold volumes."""

    def __init__(self, solute: Molecule, solvents: Sequence[Solvent], survey: Survey) -> None:
        self._survey = survey
        self._inert = [
            each
            for each in solvents
            if isinstance(each, PureSolvent)
            and _dries(each)
            and not reaction(solute, each.molecule)
        ]
        self._ranked = cache(self._rank)

    def choose(self, route: Route, liquor_capacity: float) -> Solvent:
        """The liquor's own solvent if it will do, then the antisolvent, and only then another."""
        own = [(route.liquor, liquor_capacity)]
        if route.antisolvent and not route.antisolvent.is_frozen(route.cold):
            own.append((route.antisolvent, self._survey.capacity(route.antisolvent, route.cold)))
        for liquid, capacity in own:
            if _dries(liquid) and _is_gentle(capacity):
                return liquid
        others = (each for each in self._ranked(route.cold) if _joins(each, route.liquor))
        return next(others, own[-1][0])

    def _rank(self, cold: float) -> list[PureSolvent]:
        """Gentle ones first, the safest before the rest. Among those the best solvent leads, as it
        is the least likely to throw impurities out of the liquor; among the rest, the poorest."""

        def merit(solvent: PureSolvent) -> tuple[float, ...]:
            capacity = self._survey.capacity(solvent, cold)
            if _is_gentle(capacity):
                is_recommended = solvent in ranked_by_chem21("recommended")
                return 0, not is_within_class(solvent, 3), not is_recommended, -capacity
            return 1, capacity

        return sorted((each for each in self._inert if not each.is_frozen(cold)), key=merit)


def _is_gentle(capacity: float) -> bool:
    return WASH_VOLUMES * capacity <= MOST_LOST


def _dries(liquid: Solvent) -> bool:
    low, high = _BOILING_RANGE
    return all(low <= each.boiling_point <= high for each in liquid.parts)


def _joins(wash: PureSolvent, liquor: Solvent) -> bool:
    return all(
        wash == each
        or (are_miscible(wash, each) and not react_together(wash.molecule, each.molecule))
        for each in liquor.parts
    )
