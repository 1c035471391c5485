"""An exact Gaussian process across the solutes of a user's table.

On its own it is the `gp` recipe. Around a shipped prior it adapts that model: the prior stays
frozen, its residual process joins the kernel, and the table teaches what is left. The table's own
kernel sees a mixture as a solvent with the mean descriptors of its parts.
"""

from dataclasses import dataclass, replace
from functools import cached_property, partial
from typing import Any

import numpy as np

from solvus.arrays import Floats, Indices, Mask, group_rows, joint_codes
from solvus.errors import SolvusError
from solvus.learners import pair_kernel
from solvus.learners.gaussian import Settings, held_out, invert
from solvus.learners.pair_kernel import Pairs
from solvus.learners.scaling import Scaler
from solvus.models.blends import Blend, between_ends, excess_covariance, excess_variance
from solvus.models.conditions import Conditions, Dataset, warmth
from solvus.models.domain import Domain
from solvus.models.forecast import Forecast, Noise
from solvus.models.inputs import Inputs
from solvus.models.mixing import MixedPrior, blended_covariance
from solvus.models.model import Model, Prior
from solvus.models.residuals import Described, ResidualProcess

MAX_ROWS = 10_000
_SERIES_VARIANCE = 0.05**2
_WARMTH_SCALE = 0.35  # slopes differ less than levels do
_SHARE_LEFT_BY_BASE = 0.1


@dataclass(frozen=True)
class OffsetPrior:
    """The prior of the plain process: a constant in the table's unit, with a typical slope."""

    inputs: Inputs
    constant: float

    def predict(self, conditions: Conditions) -> Floats:
        return self.constant + self.inputs.offset(conditions)


@dataclass(frozen=True)
class TableRows:
    """Rows as the kernel sees them.

    Attributes:
        described: The same rows for the base model's residual process, if there is one.
        is_seen: Whether the base model was trained on each row's solute.
        blend: If some rows are of mixtures: how all are made of the pure rows in `described`.
    """

    pairs: Pairs
    described: Described | None
    is_seen: Mask
    blend: Blend | None = None

    def take(self, rows: Indices) -> "TableRows":
        if self.blend:
            blend = self.blend.take(rows)
            return TableRows(self.pairs.take(rows), self.described, self.is_seen[rows], blend)
        described = self.described.take(rows) if self.described else None
        return TableRows(self.pairs.take(rows), described, self.is_seen[rows])


@dataclass(frozen=True)
class Encoder:
    """Turns conditions into `TableRows`, on scales found in the training rows."""

    inputs: Inputs
    solute_scaler: Scaler
    solvent_scaler: Scaler
    centres: Floats
    spreads: Floats
    base: ResidualProcess | None
    base_domain: Domain | None
    base_prior: MixedPrior | None = None

    @classmethod
    def fit(
        cls, inputs: Inputs, conditions: Conditions, prior: Prior, base: Model | None
    ) -> "Encoder":
        covariates = _covariates(inputs, conditions, prior.predict(conditions), base is not None)
        process = base.process if base else None
        assert process is None or isinstance(process, ResidualProcess)
        return cls(
            inputs,
            Scaler.fit(inputs.solutes(conditions)),
            Scaler.fit(inputs.solvents(conditions)),
            covariates.mean(axis=0),
            np.where(covariates.std(axis=0) > 1e-9, covariates.std(axis=0), 1.0),
            process,
            base.domain if base else None,
            prior if isinstance(prior, MixedPrior) else None,
        )

    def __call__(self, conditions: Conditions, prior: Floats) -> TableRows:
        covariates = _covariates(self.inputs, conditions, prior, self.base is not None)
        pairs = Pairs(
            self.solute_scaler(self.inputs.solutes(conditions)),
            self.solvent_scaler(self.inputs.solvents(conditions)),
            conditions.solute_keys,
            conditions.solute,
            conditions.solvent,
            np.column_stack(
                [
                    np.ones(len(conditions)),
                    (covariates - self.centres) / self.spreads,
                    _WARMTH_SCALE * warmth(conditions.kelvin),
                ]
            ),
        )
        if self.base is None or self.base_domain is None:
            return TableRows(pairs, None, np.zeros(len(conditions), bool))
        is_seen, blend = self.base_domain.has_seen(conditions), None
        if self.base_prior and conditions.has_mixtures:
            conditions, prior, blend = self.base_prior.blended(conditions)
        described = self.base.describe(conditions, prior, self.base_domain)
        return TableRows(pairs, described, is_seen, blend)

    def base_terms(self, left: TableRows, right: TableRows) -> list[Floats]:
        """The base's covariance within solutes that are new to it, and within those it has seen."""
        if self.base is None or left.described is None or right.described is None:
            return []
        same = left.pairs.keys[left.pairs.solute, None] == right.pairs.keys[right.pairs.solute]
        within = blended_covariance(
            left.blend or np.arange(len(left.is_seen)),
            right.blend or np.arange(len(right.is_seen)),
            partial(_between, self.base, left.described, right.described),
        )
        if self.base_prior and left.blend and right.blend:
            within += excess_covariance(self.base_prior.layer.settings, left.blend, right.blend)
        within *= same
        return [within * ~right.is_seen, within * right.is_seen]

    def base_variance(self, rows: TableRows) -> Floats:
        """The diagonal of the sum of `base_terms`."""
        assert self.base and rows.described
        variance = self.base.variance(rows.described)
        if not (self.base_prior and rows.blend):
            return variance
        covariance = partial(_between, self.base, rows.described, rows.described)
        of_ends = rows.blend.variance(variance, between_ends(rows.blend.ends, covariance))
        return of_ends + excess_variance(self.base_prior.layer.settings, rows.blend)


@dataclass(frozen=True)
class TableProcess:
    """The process, given its table.

    Attributes:
        residuals: The table's values less the prior.
        series: A number shared by the rows of one series of one pair.
    """

    encoder: Encoder
    settings: Settings
    known: TableRows
    residuals: Floats
    series: Indices

    @classmethod
    def learn(
        cls, inputs: Inputs, data: Dataset, prior: Prior, base: Model | None
    ) -> "TableProcess":
        encoder = Encoder.fit(inputs, data.conditions, prior, base)
        known, residuals, series = _encoded(encoder, data, prior.predict(data.conditions))

        def fixed(rows: Indices) -> Floats:
            block = known.take(rows)
            same_series = series[rows, None] == series[rows]
            return np.stack([_SERIES_VARIANCE * same_series, *encoder.base_terms(block, block)])

        variance = _SHARE_LEFT_BY_BASE if base else max(float(residuals.var()), 0.01)
        start = pair_kernel.starting_settings(known.pairs, variance)
        start["fixed_sizes"] = np.log([1.0, 1.0, 0.3] if base else [1.0])
        settings = pair_kernel.learn(known.pairs, residuals, fixed, start)
        return cls(encoder, settings, known, residuals, series)

    def given(self, data: Dataset, prior: Floats) -> "TableProcess":
        """The same settings and scales, with another table."""
        known, residuals, series = _encoded(self.encoder, data, prior)
        return replace(self, known=known, residuals=residuals, series=series)

    @property
    def noise(self) -> Noise:
        series = _SERIES_VARIANCE * float(np.exp(self.settings["fixed_sizes"][0]))
        return Noise(float(pair_kernel.noise_variance(self.settings)[0]), series)

    @cached_property
    def precision(self) -> Floats:
        covariance = self.covariance(self.known, self.known)
        covariance += self._noise_among(np.arange(len(covariance)))
        return invert(covariance)[0]

    def covariance(self, left: TableRows, right: TableRows) -> Floats:
        """Before any row is known, and without noise."""
        total = pair_kernel.covariance(self.settings, left.pairs, right.pairs)
        sizes = np.exp(self.settings["fixed_sizes"][1:])
        for size, term in zip(sizes, self.encoder.base_terms(left, right), strict=True):
            total += size * term
        return total

    def forecast(
        self, conditions: Conditions, prior: Floats, domain: Domain | None = None
    ) -> Forecast:
        new = self.encoder(conditions, prior)
        cross = self.covariance(new, self.known)
        gains = cross @ self.precision
        variance = pair_kernel.variance(self.settings, new.pairs) - (gains * cross).sum(axis=1)
        if self.encoder.base and new.described:
            sizes = np.exp(self.settings["fixed_sizes"][1 + new.is_seen])
            variance += sizes * self.encoder.base_variance(new)

        def covariance(left: Indices, right: Indices) -> Floats:
            return self.covariance(new.take(left), new.take(right)) - gains[left] @ cross[right].T

        mean = prior + gains @ self.residuals
        warm = warmth(conditions.kelvin)
        return Forecast(mean, variance.clip(0), covariance, self.noise, conditions.solvent, warm)

    def unseen_forecast(self, data: Dataset) -> Forecast:
        """Of its own table: each solute's rows, had that solute been left out of it."""
        solutes = group_rows(data.conditions.identities)
        left_out = held_out(self.precision, self.precision @ self.residuals, solutes)
        mean, covariances = data.values.copy(), np.zeros_like(self.precision)
        for rows, (residuals, covariance) in zip(solutes, left_out, strict=True):
            mean[rows] -= residuals
            covariances[np.ix_(rows, rows)] = covariance - self._noise_among(rows)
        return Forecast(
            mean,
            covariances.diagonal(),
            lambda left, right: covariances[np.ix_(left, right)],
            self.noise,
            data.conditions.solvent,
            warmth(data.conditions.kelvin),
        )

    def _noise_among(self, rows: Indices) -> Floats:
        same_series = self.series[rows, None] == self.series[rows]
        return self.noise.covariance(same_series, np.zeros(len(rows)))

    def __getstate__(self) -> dict[str, Any]:
        return {name: value for name, value in vars(self).items() if name != "precision"}


def require_size(data: Dataset) -> None:
    if len(data) > MAX_ROWS:
        raise SolvusError(
            f"the Gaussian recipes take at most {MAX_ROWS:,} rows, and the table has "
            f"{len(data):,}; keep fewer temperatures of each series, or use the recipe rf"
        )


def _between(
    base: ResidualProcess, left: Described, right: Described, ours: Indices, theirs: Indices
) -> Floats:
    return base.between(left.take(ours), right.take(theirs))


def _encoded(encoder: Encoder, data: Dataset, prior: Floats) -> tuple[TableRows, Floats, Indices]:
    series = joint_codes(data.conditions.pair, data.series)
    return encoder(data.conditions, prior), data.values - prior, series


def _covariates(inputs: Inputs, conditions: Conditions, prior: Floats, has_base: bool) -> Floats:
    covariates = inputs.covariates(conditions)
    if not has_base:
        return covariates
    return np.column_stack([covariates, prior - inputs.offset(conditions)])
