"""From a recipe and a table to a calibrated model."""

from dataclasses import replace
from functools import partial

import numpy as np

from solvus.arrays import Floats
from solvus.errors import SolvusError
from solvus.models.calibration import interval_factor
from solvus.models.conditions import Dataset
from solvus.models.domain import Domain
from solvus.models.inputs import Inputs
from solvus.models.mixing import MixedPrior, shipped_layer
from solvus.models.model import Model, Prior, calibrated
from solvus.models.recipes import Recipe
from solvus.models.regression import fit_and_predict, fit_regressor, learning_table, new_regressor
from solvus.models.saving import load_solvent_model
from solvus.models.table_process import OffsetPrior, TableProcess, require_size
from solvus.parallel import executor, worker_count
from solvus.progress import track
from solvus.sampling.folds import FOLD_COUNT
from solvus.sampling.splits import grouped_folds

LEAST_SOLUTES = 3


def base_model(recipe: Recipe) -> Model | None:
    """The shipped model that a recipe adapts, if any."""
    is_adapted = recipe.is_gaussian and recipe.learner == "default"
    return load_solvent_model("default") if is_adapted else None


def require_trainable(recipe: Recipe, data: Dataset) -> None:
    if (count := len(set(data.conditions.identities))) < LEAST_SOLUTES:
        raise SolvusError(
            f"a model needs at least {LEAST_SOLUTES} solutes, and the table has {count}; "
            "to sharpen one compound's predictions, use screen --measured"
        )
    if recipe.is_gaussian:
        require_size(data)


def fit_gaussian(recipe: Recipe, inputs: Inputs, data: Dataset) -> tuple[Prior, TableProcess]:
    base = base_model(recipe)
    constant = float(np.mean(data.values - inputs.offset(data.conditions)))
    prior = MixedPrior(base.prior, shipped_layer()) if base else OffsetPrior(inputs, constant)
    return prior, TableProcess.learn(inputs, data, prior, base)


def train_model(recipe: Recipe, inputs: Inputs, data: Dataset, jobs: int | None) -> Model:
    require_trainable(recipe, data)
    train = _train_gaussian if recipe.is_gaussian else partial(_train_regressor, jobs=jobs)
    about = {"name": recipe.name, "rows": len(data)}
    return replace(
        train(recipe, inputs, data),
        about=about,
        columns=inputs.columns,
        cosmo=inputs.cosmo,
        learned_mixtures=data.conditions.has_mixtures,
    )


def _train_gaussian(recipe: Recipe, inputs: Inputs, data: Dataset) -> Model:
    prior, process = fit_gaussian(recipe, inputs, data)
    factor = interval_factor(data, process.unseen_forecast(data), ~process.known.is_seen)
    if base := base_model(recipe):
        domain = Domain.fit(data.conditions, base.domain.families).joined(base.domain)
    else:
        domain = Domain.fit(data.conditions)
    return Model(prior, process, domain, factor)


def _train_regressor(recipe: Recipe, inputs: Inputs, data: Dataset, jobs: int | None) -> Model:
    splits = list(grouped_folds(data.conditions.identities, FOLD_COUNT, recipe.seed))
    trial = partial(fit_and_predict, new_regressor(recipe), *learning_table(inputs, data))
    unseen: Floats = inputs.offset(data.conditions)
    with executor(jobs) as pool:
        predictions = track(pool.map(trial, splits), len(splits), "Calibrating on unseen solutes")
        for (_, test), predicted in zip(splits, predictions, strict=True):
            unseen[test] += predicted
    prior = fit_regressor(recipe, inputs, data, splits, worker_count(jobs))
    return calibrated(prior, data, unseen, Domain.fit(data.conditions))
