"""Intervals and class cuts, from predictions for molecules that the members had not seen."""

from dataclasses import dataclass

import numpy as np

from solvus.arrays import Floats, Indices, group_rows
from solvus.models.assay.data import Rows
from solvus.models.assay.endpoint import Endpoint
from solvus.models.calibration import COVERAGE

_MOST_BINS, _LEAST_IN_BIN = 20, 50


@dataclass(frozen=True)
class ValueIntervals:
    """The half-width is sqrt(floor + growth × spread²): it widens where members disagree."""

    floor: float
    growth: float

    @classmethod
    def fit(cls, rows: Rows, scores: Floats, spreads: Floats) -> "ValueIntervals":
        errors, usual = np.abs(rows.errors(scores)), max(float(np.mean(spreads**2)), 1e-12)
        # The share of the variance that follows the spread is chosen for the narrowest intervals.
        shares = np.linspace(0, 0.9, 10) if len(rows) >= 4 * _LEAST_IN_BIN else np.zeros(1)
        shapes = np.sqrt(1 - shares[:, None] + shares[:, None] * spreads**2 / usual)
        level = min(COVERAGE * (1 + 1 / len(rows)), 1.0)
        factors = np.quantile(errors / shapes, level, axis=1)
        best = np.argmin(factors * shapes.mean(axis=1))
        return cls(
            factors[best] ** 2 * (1 - shares[best]), factors[best] ** 2 * shares[best] / usual
        )

    def ends(self, scores: Floats, spreads: Floats) -> tuple[Floats, Floats]:
        half_width = np.sqrt(self.floor + self.growth * spreads**2)
        return scores - half_width, scores + half_width


@dataclass(frozen=True)
class ClassCuts:
    """Scores at which the classes keep their training shares.

    Attributes:
        shares: The share of rows at or below each class but the highest.
        ranges: For the scores between each two `edges`, the lowest and highest class of the
            shortest run that holds 90% of them.
    """

    shares: Floats
    cuts: Floats
    edges: Floats
    ranges: Indices

    @classmethod
    def fit(cls, rows: Rows, scores: Floats, count: int) -> "ClassCuts":
        shares = (rows.values[:, None] <= np.arange(count - 1)).mean(axis=0)
        bins = int(np.clip(len(rows) // _LEAST_IN_BIN, 1, _MOST_BINS))
        edges = np.unique(np.quantile(scores, np.arange(bins) / bins, method="lower"))[1:]
        members = group_rows(np.searchsorted(edges, scores, "right"))
        ranges = [_shortest_run(rows.values[each].astype(int), count) for each in members]
        return cls(shares, np.quantile(scores, shares), edges, np.array(ranges))

    def ends(self, scores: Floats, spreads: Floats) -> tuple[Floats, Floats]:
        lowest, highest = self.ranges[np.searchsorted(self.edges, scores, "right")].T
        called = self.classes(scores)
        return np.min([lowest, scores, called], axis=0), np.max([highest, scores, called], axis=0)

    def classes(self, scores: Floats, by_rank: bool = False) -> Indices:
        """Each score's class. `by_rank` cuts these very scores at the training shares."""
        return np.searchsorted(np.quantile(scores, self.shares) if by_rank else self.cuts, scores)


Calibration = ValueIntervals | ClassCuts


def calibrate(endpoint: Endpoint, rows: Rows, by_member: Floats) -> Calibration:
    """From each member's predictions, (members, rows)."""
    scores = by_member.mean(axis=0)
    if endpoint.classes:
        return ClassCuts.fit(rows, scores, len(endpoint.classes))
    return ValueIntervals.fit(rows, endpoint.within_limits(scores), by_member.std(axis=0))


@dataclass(frozen=True)
class Verdict:
    """What a consensus says of some rows, on the scale on which it learned."""

    predicted: Floats
    lower: Floats
    upper: Floats
    spread: Floats

    @classmethod
    def of(cls, by_member: Floats, calibration: Calibration, endpoint: Endpoint) -> "Verdict":
        scores, spreads = endpoint.within_limits(by_member.mean(axis=0)), by_member.std(axis=0)
        lower, upper = map(endpoint.within_limits, calibration.ends(scores, spreads))
        return cls(scores, lower, upper, spreads)


def _shortest_run(labels: Indices, count: int) -> tuple[int, int]:
    below = np.concatenate([[0], np.bincount(labels, minlength=count).cumsum()]) / len(labels)
    runs = [
        (high - low, below[low] - below[high + 1], low, high)
        for high in range(count)
        for low in range(high + 1)
        if below[high + 1] - below[low] >= COVERAGE
    ]
    return min(runs)[2:]
