"""How a prior's errors for one solute hang together: a Gaussian process over its rows.

With w the warmth, B a Matérn kernel over solvents and δ one for the same solvent:

    k = crystal crystal' + modes·modes' + liquid liquid' (B + a δ)
        + w w' (b + c B + d δ) + e w² w'² δ

`crystal` is the offset that all solvents share. `modes` are linear in the prior's value, the warmth
and the solvent's descriptors: a solute may be more polar than it was taken for, say. `crystal` and
`liquid` are sizes that depend on the row's traits, so that salts, water and strange solutes get
wider intervals.
"""

from collections.abc import Iterator
from dataclasses import dataclass, fields, replace
from functools import cache
from itertools import compress
from typing import Any

import numpy as np

from solvus.arrays import Floats, Indices, group_rows
from solvus.chemistry.solvents import catalogue
from solvus.descriptors.families import describe, descriptor_names
from solvus.learners.gaussian import Settings, array_module, learn_settings, matern
from solvus.learners.scaling import Scaler
from solvus.models.conditions import TYPICAL_SLOPE, Conditions, Dataset, warmth
from solvus.models.domain import Domain
from solvus.models.forecast import Forecast, Noise
from solvus.models.refinement import CONTRADICTION_LOG_UNITS

SOLVENT_FAMILIES = ("intensive",)
_LIPOPHILICITY = descriptor_names(SOLVENT_FAMILIES).index("logp")
_MODES = 4
_DOUBT = {
    "sizes": 1.0,
    "size_effects": 0.15,
    "modes": 0.08,
    "solvent_weights": 0.6,
    "variances": 1.0,
    "noise": 1.0,
}
_LEAST_POINT_NOISE = 0.02**2
_POINTS_PER_SERIES = 4
_ROWS_PER_SOLUTE = 96
_PADDING_STEP = 8
# In log units for each unit of warmth, where a usual slope is 0.45.
_WILD_SLOPE = 0.6
_LEAST_WARMTH_SPAN = 0.3


@dataclass(frozen=True)
class RowTraits:
    """What the kernel knows of each row. The arrays share their leading axes."""

    solvent: Indices
    solvent_key: Indices
    warmth: Floats
    traits: Floats
    basis: Floats

    def __getitem__(self, index: Any) -> "RowTraits":
        return RowTraits(*(getattr(self, each.name)[index] for each in fields(self)))


@dataclass(frozen=True)
class Described:
    """Rows, and the scaled descriptors of the solvents that they point to."""

    solvents: Floats
    rows: RowTraits

    def take(self, rows: Indices) -> "Described":
        return Described(self.solvents, self.rows[rows])


@dataclass(frozen=True)
class ResidualProcess:
    """`usual_slope` brings the prior's value to 25 °C. The oldest files take it as it is."""

    solvent_scaler: Scaler
    settings: Settings
    usual_slope: float = 0.0

    def forecast(
        self, conditions: Conditions, prior: Floats, domain: Domain, as_unseen: bool = False
    ) -> Forecast:
        described = self.describe(conditions, prior, domain, as_unseen)
        rows, similar = described.rows, _similarity(self.settings, described.solvents)

        def covariance(left: Indices, right: Indices) -> Floats:
            return _kernel(self.settings, similar, rows[left], rows[right])

        noise = _noise(self.settings)
        return Forecast(
            prior, self.variance(described), covariance, noise, rows.solvent, rows.warmth
        )

    def describe(
        self, conditions: Conditions, prior: Floats, domain: Domain, as_unseen: bool = False
    ) -> Described:
        at_room = prior - self.usual_slope * warmth(conditions.kelvin)
        return Described(*_describe(conditions, at_room, domain, self.solvent_scaler, as_unseen))

    def between(self, left: Described, right: Described) -> Floats:
        """The covariance of two sets of rows, were they all of one solute."""
        similar = _similarity(self.settings, left.solvents, right.solvents)
        return _kernel(self.settings, similar, left.rows, right.rows)

    def variance(self, described: Described) -> Floats:
        singly = described.rows[:, None]
        similar = _similarity(self.settings, described.solvents)
        return _kernel(self.settings, similar, singly, singly)[:, 0, 0]


def fit_residuals(data: Dataset, unseen: Floats, domain: Domain) -> ResidualProcess:
    """Learn the process from `unseen`: the prior's predictions for solutes that it never saw."""
    blank = ResidualProcess(catalogue_scaler(), {}, TYPICAL_SLOPE)
    described = blank.describe(data.conditions, unseen, domain, as_unseen=True)
    solvents, rows, residuals = described.solvents, described.rows, data.values - unseen

    def covariance(settings: Settings, padded: Indices) -> Floats:
        block, is_real = rows[padded], padded >= 0
        series = data.series[padded] * len(solvents) + block.solvent
        matrix = _kernel(settings, _similarity(settings, solvents), block, block)
        same_series = series[:, :, None] == series[:, None, :]
        matrix = matrix + _noise(settings).covariance(same_series, block.warmth)
        both_real = is_real[:, :, None] & is_real[:, None, :]
        return matrix * both_real + np.eye(padded.shape[1]) * ~both_real

    blocks = [
        (padded, residuals[padded] * (padded >= 0)) for padded in _padded_solutes(data, residuals)
    ]
    start = _starting_settings(rows, solvents, max(float(np.sqrt(np.mean(residuals**2))), 0.1))
    return replace(blank, settings=learn_settings(covariance, blocks, start, _DOUBT, steps=80))


@cache
def catalogue_scaler() -> Scaler:
    # Scaled on the catalogue, so that a table of three alcohols does not make them seem far apart.
    return Scaler.fit(describe([each.molecule for each in catalogue()], SOLVENT_FAMILIES))


def _describe(
    conditions: Conditions, prior: Floats, domain: Domain, scaler: Scaler, as_unseen: bool = False
) -> tuple[Floats, RowTraits]:
    solvents = scaler(conditions.solvent_descriptors(SOLVENT_FAMILIES))
    solute, solvent = conditions.solute, conditions.solvent
    level = np.nan_to_num(prior + 2).clip(-5, 3)
    warm = warmth(conditions.kelvin)
    is_water = conditions.is_water.astype(float)
    traits = [
        is_water,
        np.array([each.is_salt for each in conditions.solutes], float)[solute],
        np.log([each.molar_mass / 250 for each in conditions.solutes]).clip(-1.5, 1.5)[solute],
        np.log(domain.strangeness(conditions, as_unseen).clip(0.3, 3))[solute],
        1 / np.sqrt(1 + domain.solutes_known_in(conditions))[solvent],
        level / 2,
        solvents[solvent, _LIPOPHILICITY] / 2,
    ]
    basis = [np.ones(len(prior)), level, warm, is_water, solvents[solvent]]
    keys = conditions.solvent_keys[solvent]
    return solvents, RowTraits(solvent, keys, warm, np.column_stack(traits), np.column_stack(basis))


def _starting_settings(rows: RowTraits, solvents: Floats, size: float) -> Settings:
    # Modes that start equal would stay equal.
    modes = np.random.default_rng(0).normal(0, 0.01, (rows.basis.shape[1], _MODES))
    modes[1, 0] = 0.1
    return {
        "sizes": np.log(size * np.array([0.7, 0.65])),
        "size_effects": np.zeros((rows.traits.shape[1], 2)),
        "modes": modes,
        "solvent_weights": np.full(solvents.shape[1], np.log(0.2)),
        "variances": np.log([0.15, 0.01, 0.005, 0.005, 0.001]),
        "noise": np.log([0.001, 0.01, 0.002]),
    }


def _similarity(settings: Settings, solvents: Floats, others: Floats | None = None) -> Floats:
    weights = array_module(settings["modes"]).exp(settings["solvent_weights"])
    return matern(solvents * weights, (solvents if others is None else others) * weights)


def _noise(settings: Settings) -> Noise:
    point, series, series_slope = array_module(settings["noise"]).exp(settings["noise"])
    return Noise(_LEAST_POINT_NOISE + point, series, series_slope)


def _kernel(settings: Settings, similar: Floats, left: RowTraits, right: RowTraits) -> Floats:
    """(..., m) and (..., n) rows to (..., m, n)."""
    xp = array_module(settings["modes"])
    own, slope, similar_slope, own_slope, own_bend = xp.exp(settings["variances"])

    def loadings(rows: RowTraits) -> tuple[Floats, Floats]:
        sizes = xp.exp(settings["sizes"] + xp.dot(rows.traits, settings["size_effects"]))
        modes = (
            xp.dot(rows.basis, settings["modes"]) * sizes[..., 1:] * xp.exp(-settings["sizes"][1])
        )
        return xp.concatenate([sizes[..., :1], modes], axis=-1), sizes[..., 1]

    (left_modes, left_liquid), (right_modes, right_liquid) = loadings(left), loadings(right)
    alike = similar[left.solvent[..., :, None], right.solvent[..., None, :]]
    same = left.solvent_key[..., :, None] == right.solvent_key[..., None, :]
    slopes = left.warmth[..., :, None] * right.warmth[..., None, :]
    return (
        xp.matmul(left_modes, xp.swapaxes(right_modes, -1, -2))
        + left_liquid[..., :, None] * right_liquid[..., None, :] * (alike + own * same)
        + slopes * (slope + similar_slope * alike + own_slope * same)
        + own_bend * (slopes**2 * same)
    )


def _agreeing_series(data: Dataset, residuals: Floats) -> Iterator[Indices]:
    """Each series, unless it contradicts its pair's middle one.

    Refinement discounts such series one by one, so they must not pass for everyday noise.
    """
    for pair in group_rows(data.conditions.pair):
        series = [pair[places] for places in group_rows(data.series[pair])]
        levels = np.array([residuals[rows].mean() for rows in series])
        middle = np.sort(levels)[len(levels) // 2]
        yield from compress(series, np.abs(levels - middle) <= CONTRADICTION_LOG_UNITS)


def _tame_series(series: list[Indices], data: Dataset, residuals: Floats) -> Iterator[Indices]:
    """Without the few whose slope is far off, which would widen the interval of every yield."""
    warm, slopes = warmth(data.conditions.kelvin), np.full(len(series), np.nan)
    for place, rows in enumerate(series):
        if np.ptp(warm[rows]) > _LEAST_WARMTH_SPAN:
            slopes[place] = np.polyfit(warm[rows], residuals[rows], 1)[0]
    middle = np.sort(slopes)[np.isfinite(slopes).sum() // 2]
    return compress(series, ~(np.abs(slopes - middle) > _WILD_SLOPE))


def _padded_solutes(data: Dataset, residuals: Floats) -> list[Indices]:
    """Each solute's rows, thinned, and stacked with others of its size; -1 pads."""
    kept = []
    for rows in _tame_series(list(_agreeing_series(data, residuals)), data, residuals):
        by_temperature = rows[np.unique(data.conditions.kelvin[rows], return_index=True)[1]]
        places = np.linspace(0, len(by_temperature) - 1, _POINTS_PER_SERIES).round().astype(int)
        kept.append(by_temperature[np.unique(places)])
    thinned = np.concatenate(kept)
    stacks: dict[int, list[Indices]] = {}
    for places in group_rows(data.conditions.solute[thinned]):
        rows = np.random.default_rng(0).permutation(thinned[places])[:_ROWS_PER_SOLUTE]
        padding = -len(rows) % _PADDING_STEP
        stacks.setdefault(len(rows) + padding, []).append(
            np.pad(rows, (0, padding), constant_values=-1)
        )
    return [np.array(stack) for stack in stacks.values()]
