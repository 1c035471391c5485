"""Rows in any solvent, each as a weighted sum of two rows in pure solvents plus an excess.

What is not known of the excess is a Gaussian process for each solute, which vanishes at the ends:

    k = size size' (Σ s_k shape_k shape_k' (δ + a B) + arch arch' δ (b R + c warmth warmth'))

δ is one within a pair of solvents, B is the likeness of two pairs, and R is a short kernel over
the composition, for what the shapes cannot follow.
"""

from collections.abc import Callable
from dataclasses import dataclass, fields
from typing import Any

import numpy as np

from solvus.arrays import Floats, Indices
from solvus.learners.gaussian import Settings, array_module
from solvus.models.excess import SHAPE_PARITIES, Systems, pair_similarities, shapes

_ROUGH_REACH = 0.2  # in mass fraction


@dataclass(frozen=True)
class Blend:
    """The arrays share their leading axes.

    Attributes:
        ends: Each row's two rows among some pure ones, and `weights` their weights; (rows, 2).
        excess: What is added to that sum.
        pair_key: A number for the pair of solvents that is the same in every table.
        fraction: The mass fraction of the first solvent.
        traits: What the size of the excess's error depends on, (rows, traits).
    """

    systems: Systems
    ends: Indices
    weights: Floats
    excess: Floats
    pair_key: Indices
    fraction: Floats
    warmth: Floats
    traits: Floats

    def take(self, rows: Indices) -> "Blend":
        arrays = (getattr(self, each.name)[rows] for each in fields(self)[1:])
        return Blend(self.systems.take(rows), *arrays)

    def mean(self, pure: Floats) -> Floats:
        return (self.weights * pure[self.ends]).sum(axis=-1) + self.excess

    def spread(self, covariance: Callable[[Indices], Floats]) -> Floats:
        """(rows, n), from the (ends, n) that `covariance` gives for some of the pure rows."""
        distinct, places = np.unique(self.ends, return_inverse=True)
        places, pure = places.reshape(self.ends.shape), covariance(distinct)
        return self.weights[:, :1] * pure[places[:, 0]] + self.weights[:, 1:] * pure[places[:, 1]]

    def variance(self, of_ends: Floats, between_ends: Floats) -> Floats:
        """Of the weighted sum, from the pure rows' variances and each row's ends' covariance."""
        own = (self.weights**2 * of_ends[self.ends]).sum(axis=1)
        return own + 2 * self.weights.prod(axis=1) * between_ends


def between_ends(ends: Indices, covariance: Callable[[Indices, Indices], Floats]) -> Floats:
    """The covariance of each row's two ends, in blocks so that the cost grows only as the rows."""
    pairs, places = np.unique(ends, axis=0, return_inverse=True)
    blocks = np.array_split(pairs, len(pairs) // 48 + 1)
    return np.concatenate([covariance(*block.T).diagonal() for block in blocks])[places.ravel()]


def excess_covariance(settings: Settings, left: Blend, right: Blend) -> Floats:
    """(..., m) and (..., n) rows to (..., m, n), were they all of one solute."""
    xp = array_module(settings["shapes"])
    alike, rough, slope = xp.exp(settings["variances"])
    left_shapes, right_shapes = (
        shapes(rows.fraction) * xp.exp(xp.dot(rows.traits, settings["size_effects"]))[..., None]
        for rows in (left, right)
    )

    def outer(ours: Floats, theirs: Floats) -> Any:
        return xp.matmul(ours, xp.swapaxes(theirs, -1, -2))

    scaled = left_shapes * xp.exp(settings["shapes"])
    straight, crossed = pair_similarities(settings["reach"], left.systems, right.systems)
    same = left.pair_key[..., :, None] == right.pair_key[..., None, :]
    apart = np.abs(left.fraction[..., :, None] - right.fraction[..., None, :]) / _ROUGH_REACH
    slopes = left.warmth[..., :, None] * right.warmth[..., None, :]
    local = rough * ((1 + apart) * np.exp(-apart)) + slope * slopes
    return (
        outer(scaled, right_shapes) * (same + alike * straight)
        + outer(scaled * np.array(SHAPE_PARITIES), right_shapes) * alike * crossed
        + outer(left_shapes[..., :1], right_shapes[..., :1]) * same * local
    )


def excess_variance(settings: Settings, blend: Blend) -> Floats:
    singly = blend.take(np.arange(len(blend.excess))[:, None])
    return excess_covariance(settings, singly, singly)[:, 0, 0]
