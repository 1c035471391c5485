"""Permutation importance: how much worse a model gets when one input is shuffled."""

from collections.abc import Callable, Iterator
from dataclasses import replace

import numpy as np
import polars as pl

from solvus.arrays import Floats, Indices, group_rows
from solvus.descriptors.families import descriptor_names
from solvus.errors import SolvusError
from solvus.learners import pair_kernel
from solvus.learners.gaussian import held_out, invert
from solvus.learners.pair_kernel import Pairs
from solvus.models.assay.model import AssayModel
from solvus.models.curves import SOLVENT_FAMILIES, CurvePrior
from solvus.models.default_prior import DefaultPrior
from solvus.models.model import Model
from solvus.models.regression import RegressorPrior
from solvus.models.table_process import TableProcess
from solvus.progress import track
from solvus.storage.forests import Forest

_MOST_ROWS = 800
_REPEATS = 3


def importances(model: Model) -> tuple[pl.DataFrame, str]:
    """Each input's rise in squared error, in percent, and the rows on which that was measured."""
    prior, process = model.prior, model.process
    prior = prior.kernel if isinstance(prior, DefaultPrior) else prior
    measured_on = "solutes left out in turn"
    if isinstance(prior, RegressorPrior):
        names, rises = prior.inputs.names, prior.importances
        is_forest = isinstance(prior.regressor, Forest)
        measured_on = (
            "each tree's out-of-bag rows" if is_forest else "a fifth of the solutes, left out"
        )
    elif isinstance(process, TableProcess):
        names = process.encoder.inputs.names
        if process.encoder.base:
            names.insert(-1, "the shipped model's prediction")
            measured_on += ", for what the table adds to the shipped model"
        weights = process.precision @ process.residuals
        rises = _kernel_rises(
            process.settings, process.known.pairs, process.precision, weights, _REPEATS
        )
    elif isinstance(prior, CurvePrior):
        names = [f"solute {name}" for name in descriptor_names(prior.families)]
        names += [f"solvent {name}" for name in descriptor_names(SOLVENT_FAMILIES)]
        precision, _ = invert(pair_kernel.noisy_covariance(prior.settings, prior.known))
        rises = _kernel_rises(prior.settings, prior.known, precision, prior.weights[:, 0], 1)
    else:
        raise SolvusError(
            "a mechanistic model has no inputs to shuffle; see 'solvus sigma' instead"
        )
    frame = pl.DataFrame({"feature": names, "mse_increase_percent": 100 * rises})
    return frame.sort("mse_increase_percent", descending=True, maintain_order=True), measured_on


def _kernel_rises(
    settings: dict[str, Floats], known: Pairs, precision: Floats, weights: Floats, repeats: int
) -> Floats:
    """Nothing is refitted: leaving out rows I moves the weights by -P[:, I] inv(P[I, I]) w[I]."""
    random = np.random.default_rng(0)
    solutes = group_rows(known.solute)
    solutes = [solutes[index] for index in random.permutation(len(solutes))]
    solutes = solutes[: max(int((np.cumsum(list(map(len, solutes))) <= _MOST_ROWS).sum()), 2)]
    residuals = [each for each, _ in held_out(precision, weights, solutes)]
    without = np.vstack(
        [
            np.tile(weights - precision[:, rows] @ each, (len(rows), 1))
            for rows, each in zip(solutes, residuals, strict=True)
        ]
    )
    tested, errors = known.take(np.concatenate(solutes)), np.concatenate(residuals)

    def predict(pairs: Pairs) -> Floats:
        return (pair_kernel.covariance(settings, pairs, known) * without).sum(axis=1)

    truth = predict(tested) + errors
    shufflers = list(_shufflers(tested, random.permutation))
    squared = [
        np.mean([(predict(shuffled()) - truth) ** 2 for _ in range(repeats)])
        for shuffled in track(shufflers, len(shufflers), "Shuffling inputs")
    ]
    return np.array(squared) / np.mean(errors**2) - 1


def _shufflers(pairs: Pairs, shuffle: Callable[[int], Indices]) -> Iterator[Callable[[], Pairs]]:
    """For each input, a function that gives the pairs with that input shuffled."""
    for table, first in (("solutes", 0), ("solvents", 0), ("covariates", 1)):
        for column in range(first, getattr(pairs, table).shape[1]):

            def shuffled(table: str = table, column: int = column) -> Pairs:
                values = getattr(pairs, table).copy()
                values[:, column] = values[shuffle(len(values)), column]
                return replace(pairs, **{table: values})

            yield shuffled


def member_errors(model: AssayModel) -> tuple[pl.DataFrame, str]:
    """What each member adds to a consensus, as it was measured in training."""
    about = model.about
    frame = pl.DataFrame(
        {
            "feature": [each.member.name for each in model.members],
            "mse_increase_percent": 100
            * ((np.array(about["rmse_without"]) / about["rmse"]) ** 2 - 1),
            "rmse_alone": about["member_rmse"],
        }
    )
    return frame.sort("mse_increase_percent", descending=True), "scaffolds that it had not seen"
