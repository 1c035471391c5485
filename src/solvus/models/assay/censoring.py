"""Values that are only bounds: finding an assay's limits, and what lies beyond them."""

from collections.abc import Callable

import numpy as np

from solvus.arrays import Floats, Indices

_PILE_WIDTH = 0.01  # in standard deviations of the values
_LEAST_SHARE, _LEAST_COUNT = 0.04, 8
_MOST_BEYOND = 0.02
_TIMES_DENSER = 4
_LEAST_DISTINCT = 12
_ROUNDS = 6


def pile_up(values: Floats, side: int) -> float | None:
    """Where values begin to pile up at the top (`side` 1) or the bottom (-1), if they do.

    A pile is a narrow window with next to nothing beyond it, and far fuller than any window just
    inside it. Coarse readings, such as doubling dilutions, fill every window alike.
    """
    ordered = np.sort(side * values)
    if len(starts := np.unique(ordered)) < _LEAST_DISTINCT:
        return None
    width, total = _PILE_WIDTH * values.std(), len(values)
    ends = np.searchsorted(ordered, starts + width, "right")
    counts = ends - np.searchsorted(ordered, starts)
    best = np.argmax(counts * (total - ends <= _MOST_BEYOND * total))
    near, clear = np.searchsorted(starts, starts[best] - width * np.array([50, 5]))
    usual = counts[min(near, max(clear - 3, 0)) : clear].max(initial=0)
    is_pile = counts[best] >= max(_LEAST_SHARE * total, _LEAST_COUNT, _TIMES_DENSER * usual)
    return float(side * starts[best]) if is_pile else None


def beyond_bounds(values: Floats, bounds: Indices, smooth: Callable[[Floats], Floats]) -> Floats:
    """Values, with each bound replaced by the expected truth beyond it (Tobit, by EM).

    `smooth` fits a simple model to some values, and returns its predictions of them.
    """
    from scipy.special import log_ndtr

    censored, filled, hidden_variance = bounds != 0, values.copy(), 0.0
    for _ in range(_ROUNDS):
        mean = smooth(filled)
        sigma = max(np.sqrt(np.mean((filled - mean) ** 2) + hidden_variance), 1e-9)
        gap = (bounds * (values - mean))[censored] / sigma
        hazard = np.exp(-0.5 * gap**2 - log_ndtr(-gap)) / np.sqrt(2 * np.pi)
        filled[censored] = mean[censored] + bounds[censored] * sigma * hazard
        hidden_variance = sigma**2 * (1 + gap * hazard - hazard**2).clip(0, 1).sum() / len(values)
    return filled
