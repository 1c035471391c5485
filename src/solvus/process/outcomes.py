"""What routes may give: their mass balances over the joint posterior of the solubilities."""

from collections.abc import Sequence
from dataclasses import dataclass
from functools import cached_property

import numpy as np

from solvus.arrays import Floats
from solvus.process.balance import crystal_yield, dissolved, total_volumes
from solvus.process.capacities import Capacities
from solvus.process.draws import MIDDLE
from solvus.process.limits import Limits
from solvus.process.routes import Route

_ROUNDING = 1e-9


@dataclass(frozen=True)
class Outcomes:
    """Draws of each route's capacities, (routes, points), and what follows from them."""

    routes: Sequence[Route]
    limits: Limits
    hot: Floats
    cold: Floats

    @classmethod
    def drawn(cls, routes: Sequence[Route], limits: Limits, capacities: Capacities) -> "Outcomes":
        return cls(routes, limits, *capacities.draws())

    @cached_property
    def ratio(self) -> Floats:
        return np.array([[route.ratio] for route in self.routes])

    @cached_property
    def to_dissolve(self) -> Floats:
        return 1 / self.hot

    @cached_property
    def is_dilute(self) -> np.ndarray:
        """Whether the solid is expected to dissolve in fewer volumes than the vessel needs."""
        return self.to_dissolve[:, MIDDLE] < self.limits.min_volumes

    @cached_property
    def volumes(self) -> Floats:
        """The solvent charged: what just dissolves the solid, unless that is too little to stir."""
        return np.where(self.is_dilute[:, None] | self._is_fixed, self._workable, self.to_dissolve)

    @cached_property
    def yields(self) -> Floats:
        return crystal_yield(self.hot, self.cold, self.volumes, self.ratio)

    @cached_property
    def losses(self) -> Floats:
        """What stays in the liquor. Solid that never dissolves is neither yield nor loss."""
        return dissolved(self.hot, self.volumes) - self.yields

    @cached_property
    def chance(self) -> Floats:
        """That a charge of solvent within the limits dissolves it all and reaches the yield."""
        limits, volumes = self.limits, self._workable
        meets = (
            (volumes >= np.maximum(self.to_dissolve, limits.min_volumes) * (1 - _ROUNDING))
            & (total_volumes(volumes, self.ratio) <= limits.max_volumes + _ROUNDING)
            & (crystal_yield(self.hot, self.cold, volumes, self.ratio) >= limits.min_yield)
        )
        return meets.mean(axis=1) * [route.is_liquid for route in self.routes]

    @cached_property
    def _is_fixed(self) -> np.ndarray:
        return np.array([[route.volumes is not None] for route in self.routes])

    @cached_property
    def _workable(self) -> Floats:
        fixed = np.array([[route.volumes or 0.0] for route in self.routes])
        least = np.maximum(self.to_dissolve, self.limits.min_volumes)
        return np.where(self._is_fixed, fixed, least)
