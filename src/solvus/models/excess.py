"""How far the solubility in a mixture lies from the line between its two pure ends.

With w the mass fraction of the first solvent, and g the first end less the second:

    excess = Σ shape_k(w) (a_k contrast + b_k g + c_k |g|)

The shapes vanish at both ends. Each coefficient is a Gaussian process over the solute and the two
solvents, and `contrast` is how unlike the solvents are.
"""

from collections.abc import Iterator
from dataclasses import dataclass, replace
from typing import Any

import numpy as np

from solvus.arrays import Floats, Indices, factorise, first_rows, joint_codes
from solvus.learners.gaussian import Settings, array_module, matern
from solvus.learners.scaling import Scaler
from solvus.models.conditions import Conditions

FAMILIES = ("intensive",)
# Jacobi polynomials in u = 2w - 1. Times 1 - u², they are orthonormal over the compositions.
_POLYNOMIALS = np.array(
    [[1.369, 0, 0, 0], [0, 3.623, 0, 0], [-1.186, 0, 8.301, 0], [0, -6.016, 0, 18.048]]
)
# Whether each shape, and each of the three terms, keeps its sign when the solvents change places.
SHAPE_PARITIES = (1, -1, 1, -1)
_TERM_PARITIES = (1, -1, 1)
# |g| is rounded off within about this many log units of zero, so that it has a slope everywhere.
_ROUNDING = 0.45


@dataclass(frozen=True)
class Systems:
    """Rows of a solute and two solvents, which point into tables of scaled descriptors.

    Attributes:
        parts: Places among `liquids`, (rows, 2). A pure solvent is both parts of its row.
    """

    solutes: Floats
    liquids: Floats
    solute: Indices
    parts: Indices

    def take(self, rows: Indices) -> "Systems":
        return replace(self, solute=self.solute[rows], parts=self.parts[rows])

    @property
    def contrast(self) -> Floats:
        first, second = self.liquids[self.parts.T]
        return np.tanh(np.sqrt(np.mean((first - second) ** 2, axis=-1)))


@dataclass(frozen=True)
class ExcessPrior:
    """Kernel regression of the coefficients.

    Attributes:
        weights: Kernel weights, (shapes, terms, known systems).
    """

    solute_scaler: Scaler
    liquid_scaler: Scaler
    settings: Settings
    known: Systems
    weights: Floats

    def systems(self, conditions: Conditions) -> Systems:
        return systems_of(conditions, self.solute_scaler, self.liquid_scaler)

    def predict(self, systems: Systems, fractions: Floats) -> Floats:
        """Each row's factor for each of `terms`, (rows, 3)."""
        pair = joint_codes(*systems.parts.T)
        _, codes = factorise(joint_codes(systems.solute, pair).tolist())
        distinct = systems.take(first_rows(codes))
        coefficients = np.zeros((len(distinct.solute), *self.weights.shape[:2]))
        for term, (shared, straight, crossed) in enumerate(
            term_kernels(self.settings, distinct, self.known)
        ):
            weights = self.weights[:, term].T
            signs = _TERM_PARITIES[term] * np.array(SHAPE_PARITIES)
            coefficients[..., term] = (
                shared * (signs > 0) * weights.sum(axis=0)
                + straight @ weights
                + crossed @ weights * signs
            )
        return np.einsum("rk,rkt->rt", shapes(fractions), coefficients[codes])


def systems_of(conditions: Conditions, solute_scaler: Scaler, liquid_scaler: Scaler) -> Systems:
    return Systems(
        solute_scaler(conditions.solute_descriptors(FAMILIES)),
        liquid_scaler(conditions.makeup.descriptors(FAMILIES)),
        conditions.solute,
        conditions.makeup.parts[conditions.solvent],
    )


def shapes(fractions: Floats) -> Floats:
    """(...) mass fractions to (..., 4): an arch, then waves of one to three nodes."""
    u = 2 * fractions[..., None] - 1
    return (1 - u**2) * (u ** np.arange(len(_POLYNOMIALS)) @ _POLYNOMIALS.T)


def terms(contrast: Floats, gap: Floats) -> tuple[Floats, Floats]:
    """The contrast, g and |g|, then their slopes against g; each is (rows, 3)."""
    size = np.hypot(gap, _ROUNDING)
    return (
        np.column_stack([contrast, gap, size - _ROUNDING]),
        np.column_stack([np.zeros(len(gap)), np.ones(len(gap)), gap / size]),
    )


def pair_similarities(reach: Floats, left: Systems, right: Systems) -> tuple[Floats, Floats]:
    """Between pairs of solvents as they stand, and with one pair reversed; each is (..., m, n)."""
    weights = array_module(reach).exp(-reach)
    similar = matern(left.liquids * weights, right.liquids * weights)

    def between(ours: int, theirs: int) -> Floats:
        return similar[left.parts[..., :, None, ours], right.parts[..., None, :, theirs]]

    return between(0, 0) * between(1, 1), between(0, 1) * between(1, 0)


def term_kernels(
    settings: Settings, left: Systems, right: Systems
) -> Iterator[tuple[Any, Floats, Floats]]:
    """For each term: the variance that all systems share, and both `pair_similarities`, scaled."""
    xp = array_module(settings["variances"])
    weights = xp.exp(-settings["solute_reach"] - settings["solute_reaches"])
    solutes = matern(left.solutes * weights, right.solutes * weights)[left.solute][:, right.solute]
    reach = settings["liquid_reach"] + settings["liquid_reaches"]
    straight, crossed = pair_similarities(reach, left, right)
    for shared, pair, system in xp.exp(settings["variances"]):
        scale = pair + system * solutes
        yield shared, scale * straight, scale * crossed


def coefficient_covariance(settings: Settings, systems: Systems, gap: Floats, shape: int) -> Floats:
    """Between the amounts of one shape in some systems, up to that shape's size."""
    values, _ = terms(systems.contrast, gap)
    total: Any = 0.0
    for term, (shared, straight, crossed) in enumerate(term_kernels(settings, systems, systems)):
        sign = _TERM_PARITIES[term] * SHAPE_PARITIES[shape]
        kernel = shared * (sign > 0) + straight + sign * crossed
        total = total + kernel * np.outer(values[:, term], values[:, term])
    return total
