"""Choosing measurements together, so that they leave the least variance in some targets.

With K the covariance of the chosen measurements and C that between targets and them, measuring
removes trace(C K⁻¹ Cᵀ) from the targets' summed variance, whatever the values turn out to be.
"""

from dataclasses import dataclass

import numpy as np

from solvus.arrays import Floats, Indices
from solvus.process.belief import Belief

_STARTS = 8


@dataclass(frozen=True)
class Design:
    """Covariances of (targets, candidates) and (candidates, candidates); targets' variances."""

    cross: Floats
    among: Floats
    variances: Floats

    @classmethod
    def of(
        cls, belief: Belief, rows: Indices, candidates: Indices, weights: Floats | None = None
    ) -> "Design":
        """The targets are `rows`, or weighted sums of them, (targets, rows)."""
        weights = np.eye(len(rows)) if weights is None else weights
        return cls(
            weights @ belief.covariance(rows, candidates),
            belief.measured_covariance(candidates),
            ((weights @ belief.covariance(rows, rows)) * weights).sum(axis=1),
        )

    def as_shares(self) -> "Design":
        """With each target's variance as its unit, so the most doubtful do not decide alone."""
        deviations = np.sqrt(self.variances.clip(1e-12))
        return Design(self.cross / deviations[:, None], self.among, np.ones(len(deviations)))

    def removed(self, chosen: list[int]) -> Floats:
        """The variance that measuring these takes from each target."""
        cross = self.cross[:, chosen]
        return (cross * np.linalg.solve(self.among[np.ix_(chosen, chosen)], cross.T).T).sum(axis=1)

    def choose(self, count: int) -> list[int]:
        """The best set that exchanges find from several starts, its most telling member first."""
        starts = np.argsort(-self._gains([]), kind="stable")[:_STARTS].tolist()
        sets = [self._exchanged(self._filled([start], count)) for start in starts]
        best = max(sets, key=lambda chosen: round(self.removed(chosen).sum(), 10))
        ordered: list[int] = []
        for _ in best:
            ordered.append(max(best, key=self._gains(ordered).__getitem__))
        return ordered

    def _gains(self, chosen: list[int]) -> Floats:
        """What each candidate would remove beyond the chosen, which themselves get -inf."""
        pulls = np.linalg.solve(self.among[np.ix_(chosen, chosen)], self.among[chosen])
        cross = self.cross - self.cross[:, chosen] @ pulls
        variances = self.among.diagonal() - (self.among[chosen] * pulls).sum(axis=0)
        gains = (cross**2).sum(axis=0) / variances.clip(1e-12)
        gains[chosen] = -np.inf
        return gains

    def _filled(self, chosen: list[int], count: int) -> list[int]:
        while len(chosen) < count:
            chosen = [*chosen, int(self._gains(chosen).argmax())]
        return chosen

    def _exchanged(self, chosen: list[int]) -> list[int]:
        """Replace each member in turn by the best in its place, until none can be bettered."""
        unchanged = 0
        while unchanged < len(chosen):
            oldest, *others = chosen
            gains = self._gains(others)
            is_best = gains[oldest] >= gains.max() - 1e-12
            chosen = [*others, oldest if is_best else int(gains.argmax())]
            unchanged = unchanged + 1 if is_best else 1
        return chosen
