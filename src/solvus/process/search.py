"""The best amount of each antisolvent, and the order of the routes."""

from collections import Counter
from collections.abc import Iterable, Sequence

import numpy as np

from solvus.arrays import Floats, Indices, batches
from solvus.chemistry.solvents import Solvent
from solvus.errors import SolvusError
from solvus.process.capacities import believed_capacities
from solvus.process.compound import Compound
from solvus.process.draws import MIDDLE
from solvus.process.limits import Limits
from solvus.process.oiling import Melting
from solvus.process.outcomes import Outcomes
from solvus.process.routes import Fixed, Route, possible_routes, states_of
from solvus.process.survey import Survey

CHANCE_DECIMALS = 2
# Few enough routes that their draws stay in the processor's cache.
_BATCH = 64


def ranking(chances: Floats, yields: Floats) -> Indices:
    """By the chance of meeting the limits, to the nearest percent, and then by yield."""
    return np.lexsort((-yields, -chances.round(CHANCE_DECIMALS)))


def leaders(ranked: Iterable[tuple[str, bool]], count: int) -> list[int]:
    """The places of the first few of each kind, and of the first few benign ones of each kind.

    Without the second group, every leader may hold a class 2 solvent for the sake of a percent.
    """
    seen: Counter[tuple[str, bool]] = Counter()
    places = []
    for place, (kind, is_benign) in enumerate(ranked):
        seen[kind, is_benign] += 1
        if seen[kind, True] + (0 if is_benign else seen[kind, False]) <= count:
            places.append(place)
    return places


def best_routes(
    compound: Compound, solvents: Sequence[Solvent], limits: Limits, fixed: Fixed
) -> tuple[list[Route], Survey]:
    """One route for each solvent and each pair, best first, and the survey that they came from."""
    named = [each for each in (fixed.solvent, fixed.antisolvent) if each]
    survey = Survey.of(compound, list(dict.fromkeys([*solvents, *named])), limits)
    routes = list(possible_routes(solvents, survey, limits, fixed, Melting.of(compound).ceiling))
    # A user who asks about a process that boils or freezes is told so, where nothing else is left.
    routes = [route for route in routes if route.is_liquid] or routes
    if not routes:
        raise SolvusError(
            "no process fits between the freezing and boiling points of these solvents, the "
            "temperature limits and the compound's melting point"
        )
    capacities = believed_capacities(compound, states_of(routes))
    chances, yields = np.empty((2, len(routes)))
    for some in batches(len(routes), _BATCH):
        drawn = Outcomes.drawn(routes[some], limits, capacities.take(some))
        chances[some], yields[some] = drawn.chance, drawn.yields[:, MIDDLE]
    best: dict[tuple[Solvent, Solvent | None], Route] = {}
    for place in ranking(chances, yields):
        if np.isfinite(capacities.logs[place]).all():
            best.setdefault((routes[place].solvent, routes[place].antisolvent), routes[place])
    return list(best.values()), survey
