"""A model: a prior, the process that its errors follow, and what it was trained on."""

from dataclasses import dataclass, field
from typing import TYPE_CHECKING, Any, Protocol

import numpy as np

from solvus.arrays import Floats
from solvus.models.calibration import interval_factor
from solvus.models.conditions import Conditions, Dataset
from solvus.models.domain import Domain
from solvus.models.forecast import Forecast
from solvus.models.residuals import fit_residuals

if TYPE_CHECKING:
    from solvus.models.mechanistic import Cosmo
    from solvus.models.mixing import MixingLayer


class Prior(Protocol):
    def predict(self, conditions: Conditions) -> Floats:
        """log10 of the mole ratio, for each row."""


class Process(Protocol):
    def forecast(self, conditions: Conditions, prior: Floats, domain: Domain) -> Forecast:
        """The belief about each row, around the prior's predictions."""


@dataclass(frozen=True, repr=False)
class Model:
    """What `screen` and `predict` ask, and what a model file holds.

    Attributes:
        interval_factor: Standard deviations to each side of a 90% interval.
        about: The name, provenance and credit.
        cosmo: The mechanistic model that it is, or that it takes features from.
        columns: The columns that a table must have for this model.
        learned_mixtures: Whether its table had mixtures, so that it takes them as they are.
    """

    prior: Prior
    process: Process
    domain: Domain
    interval_factor: float
    about: dict[str, Any] = field(default_factory=dict)
    columns: list[str] = field(default_factory=list)
    cosmo: "Cosmo | None" = None
    learned_mixtures: bool = False

    def __repr__(self) -> str:
        return (
            f"<solvus model {self.about.get('name', '')!r} of {len(self.domain.solutes)} solutes>"
        )

    def prepared(self, conditions: Conditions) -> Conditions:
        """With the mechanistic results that the model needs, so that they are found only once."""
        return self.cosmo.solved(conditions) if self.cosmo else conditions

    def forecast(self, conditions: Conditions, layer: "MixingLayer | None" = None) -> Forecast:
        """The belief about each row. Mixtures pass through `layer`, by default the shipped one."""
        # A column of the user's describes a row's own solvent, and cannot be had for its parts.
        if self.learned_mixtures or self.columns or not conditions.has_mixtures:
            return self._direct_forecast(conditions)
        from solvus.models.mixing import shipped_layer

        own_mean = self.prior.predict(conditions) if self.prior == self.cosmo else None
        return (layer or shipped_layer()).forecast(conditions, self._direct_forecast, own_mean)

    def _direct_forecast(self, conditions: Conditions) -> Forecast:
        conditions = self.prepared(conditions)
        return self.process.forecast(conditions, self.prior.predict(conditions), self.domain)

    def half_width(self, forecast: Forecast, variance: Floats) -> Floats:
        """Of the 90% interval for a new measurement of each row, given the truth's variance."""
        return self.interval_factor * np.sqrt(variance + forecast.noise.variance(forecast.warmth))


def calibrated(prior: Prior, data: Dataset, unseen: Floats, domain: Domain) -> Model:
    """A model around a prior, from its predictions for `data` with each solute `unseen`."""
    process = fit_residuals(data, unseen, domain)
    forecast = process.forecast(data.conditions, unseen, domain, as_unseen=True)
    return Model(prior, process, domain, interval_factor(data, forecast))
