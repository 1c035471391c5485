"""The ways to crystallise a compound from some solvents: liquids, temperatures and amounts."""

import math
from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass

import numpy as np

from solvus.chemistry.liquids import PureSolvent
from solvus.chemistry.mixtures import Mixture, converted, mix
from solvus.chemistry.reactivity import react_together
from solvus.chemistry.solvent_pairs import are_miscible, bubble_points
from solvus.chemistry.solvents import Solvent
from solvus.chemistry.temperatures import ZERO_CELSIUS_K, celsius
from solvus.errors import SolvusError
from solvus.process.compound import State
from solvus.process.limits import Limits
from solvus.process.survey import Survey

BELOW_BOILING_K = 10.0
ABOVE_FREEZING_K = 5.0
_LEAST_COOLING_K = 10.0
# An antisolvent is at least this many times poorer than its solvent.
_LEAST_CONTRAST = 3.0
# Volumes of antisolvent for one of solvent, which end at 80, 60, 50, 40, 30 and 20% of solvent.
_RATIOS = (1 / 4, 2 / 3, 1.0, 3 / 2, 7 / 3, 4.0)
_ALONG_THE_ADDITION = np.linspace(0, 1, 21)


@dataclass(frozen=True)
class Route:
    """Dissolve in `solvent` at `hot`, add any antisolvent there, and cool the `liquor` to `cold`.

    Attributes:
        ratio: Volumes of antisolvent for each volume of solvent.
        boils: The lowest boiling point that the batch passes through, in kelvin like the others.
        volumes: Of solvent, if the user fixed them.
    """

    solvent: Solvent
    antisolvent: PureSolvent | None
    ratio: float
    liquor: Solvent
    hot: float
    cold: float
    boils: float
    volumes: float | None = None

    @property
    def kind(self) -> str:
        return "antisolvent" if self.antisolvent else "cooling"

    @property
    def name(self) -> str:
        return self.solvent.name + (f" + {self.antisolvent.name}" if self.antisolvent else "")

    @property
    def is_liquid(self) -> bool:
        """Whether nothing boils or freezes on the way."""
        freezes = self.cold < self.liquor.melting_point or self.hot < self.solvent.melting_point
        return not (freezes or self.hot > self.boils)


@dataclass(frozen=True)
class Fixed:
    """What the user has settled of a process. The search chooses the rest."""

    solvent: Solvent | None = None
    antisolvent: PureSolvent | None = None
    hot: float | None = None
    cold: float | None = None
    volumes: float | None = None
    antisolvent_volumes: float | None = None

    def __post_init__(self) -> None:
        for amount in (self.volumes, self.antisolvent_volumes):
            if amount is not None and not 1e-3 <= amount <= 1e6:
                raise SolvusError(f"{amount:g} volumes is not an amount of solvent; try 10")
        if self.antisolvent_volumes and not (self.volumes and self.antisolvent):
            raise SolvusError("--antisolvent-volumes needs --antisolvent and --volumes")
        if self.hot and self.cold and self.hot < self.cold:
            raise SolvusError("--hot is below --cold")
        if self.solvent and self.antisolvent:
            _require_a_pair(self.solvent, self.antisolvent)

    @property
    def ratios(self) -> Sequence[float]:
        if self.antisolvent_volumes and self.volumes:
            return [self.antisolvent_volumes / self.volumes]
        return _RATIOS


def states_of(routes: Sequence[Route]) -> list[list[State]]:
    """HOT, COOLED and FINAL. The second is the solvent when cold, were nothing added to it."""
    return [
        [(route.solvent, route.hot) for route in routes],
        [(route.solvent, route.cold) for route in routes],
        [(route.liquor, route.cold) for route in routes],
    ]


def possible_routes(
    solvents: Sequence[Solvent], survey: Survey, limits: Limits, fixed: Fixed, ceiling: float
) -> Iterator[Route]:
    """Each solvent alone and with each antisolvent, as hot and as cold as is allowed."""
    for solvent in [fixed.solvent] if fixed.solvent else solvents:
        for antisolvent, ratio in _additions(solvent, solvents, survey, fixed):
            liquor = diluted(solvent, antisolvent, ratio) if antisolvent else solvent
            boils = lowest_boiling_point(solvent, liquor)
            cold = fixed.cold or max(
                limits.coldest, _whole(liquor.melting_point + ABOVE_FREEZING_K, math.ceil)
            )
            hot = fixed.hot or min(
                limits.hottest, ceiling, _whole(boils - BELOW_BOILING_K, math.floor)
            )
            if hot - cold >= (0 if antisolvent or fixed.hot else _LEAST_COOLING_K):
                yield Route(solvent, antisolvent, ratio, liquor, hot, cold, boils, fixed.volumes)


def diluted(solvent: Solvent, antisolvent: PureSolvent, ratio: float) -> Solvent:
    """One volume of solvent with `ratio` volumes of antisolvent, which it may already contain."""
    [good] = [each for each in solvent.parts if each != antisolvent]
    share = converted(good, antisolvent, mole_fraction(good, solvent), "mol/mol", "v/v")
    return mix(good, antisolvent, share / (1 + ratio), "v/v")


def lowest_boiling_point(start: Solvent, end: Solvent) -> float:
    """On the way from one composition to another, which may pass through an azeotrope."""
    if start == end or not isinstance(end, Mixture):
        return end.boiling_point
    first = mole_fraction(end.parts[0], start)
    path = first + _ALONG_THE_ADDITION * (end.mole_fraction - first)
    return float(bubble_points(*end.parts, path).min())


def _additions(
    solvent: Solvent, solvents: Sequence[Solvent], survey: Survey, fixed: Fixed
) -> Iterator[tuple[PureSolvent | None, float]]:
    if fixed.antisolvent:
        poorer = [fixed.antisolvent]
    else:
        yield None, 0.0
        # One solvent with its amount or temperature is the user's own process: nothing is added.
        if fixed.solvent and (fixed.volumes or fixed.hot or fixed.cold):
            return
        most = survey.capacity(solvent) / _LEAST_CONTRAST
        poorer = [
            each
            for each in solvents
            if isinstance(each, PureSolvent)
            and survey.capacity(each) < most
            and not any(react_together(each.molecule, part.molecule) for part in solvent.parts)
        ]
    for antisolvent in poorer:
        if not _why_no_pair(solvent, antisolvent):
            yield from ((antisolvent, ratio) for ratio in fixed.ratios)


def _why_no_pair(solvent: Solvent, antisolvent: PureSolvent) -> str:
    others = [each for each in solvent.parts if each != antisolvent]
    if len(others) != 1:
        return "make three solvents, and only two can be mixed" if others else "are the same"
    return "" if are_miscible(others[0], antisolvent) else "are not miscible"


def _require_a_pair(solvent: Solvent, antisolvent: PureSolvent) -> None:
    if reason := _why_no_pair(solvent, antisolvent):
        raise SolvusError(f"{solvent.name} and {antisolvent.name} {reason}")


def mole_fraction(part: PureSolvent, liquid: Solvent) -> float:
    if isinstance(liquid, Mixture):
        return liquid.mole_fraction if part == liquid.parts[0] else 1 - liquid.mole_fraction
    return float(part == liquid)


def _whole(kelvin: float, rounding: Callable[[float], int]) -> float:
    """To a whole degree Celsius."""
    return rounding(round(celsius(kelvin), 6)) + ZERO_CELSIUS_K
