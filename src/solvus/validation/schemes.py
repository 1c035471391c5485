"""The ways to hold rows out: k-fold, by solute, drip-feeding and a separate test table."""

import math
from collections.abc import Sequence
from dataclasses import dataclass
from pathlib import Path

import numpy as np
import polars as pl

from solvus.arrays import Floats, Indices, group_rows
from solvus.errors import SolvusError
from solvus.models.conditions import Dataset
from solvus.models.inputs import Inputs
from solvus.models.recipes import Recipe
from solvus.models.training import fit_gaussian, train_model
from solvus.progress import log, track
from solvus.sampling.splits import Split, subsets
from solvus.validation.feeding import Feed, feed_by_retraining, feed_gaussian
from solvus.validation.retraining import Retraining
from solvus.validation.study import Study

SCHEMES = ("kfold", "solute", "dripfeed", "scaffold", "group", "time")
MOST_GIVEN = 4
_LEAST_ROWS = 5
_RETRAINED_DRAWS = 5
# Draws times rows, for one solute and one r. It holds every draw of a solute with 50 rows.
_MOST_CELLS = 12_000_000
_MOST_RETRAININGS = 1_000_000


@dataclass(frozen=True, kw_only=True)
class Plan:
    """How rows are held out.

    Attributes:
        draws: The most draws for each solute and r; None is all of them.
        splits: Training and test rows, for a scheme that is neither `solute` nor `dripfeed`.
        progression: The rows of one solute to follow, in the order in which they are given.
    """

    scheme: str
    draws: int | None = None
    seed: int = 0
    jobs: int | None = None
    journal_folder: Path | None = None
    splits: Sequence[Split] = ()
    progression: Indices | None = None


@dataclass(frozen=True)
class Outcome:
    """What a scheme gives for one recipe.

    Attributes:
        predictions: One row for each scored row and r.
        progression: The followed solute's other rows, after each of its first rows is given.
    """

    predictions: pl.DataFrame
    progression: pl.DataFrame | None = None


def usual_draws(recipes: Sequence[Recipe]) -> int | None:
    """Recipes that are compared get the same draws, so one that must retrain sets their number."""
    return None if all(recipe.is_gaussian for recipe in recipes) else _RETRAINED_DRAWS


def run_scheme(recipe: Recipe, inputs: Inputs, study: Study, plan: Plan) -> Outcome:
    retraining = Retraining(recipe, inputs, study.data, plan.jobs, plan.journal_folder)
    if plan.scheme in ("solute", "dripfeed"):
        return _run_feeds(retraining, study, plan)
    held_out = [np.setdiff1d(np.arange(len(study.data)), train) for train, _ in plan.splits]
    if recipe.is_gaussian or any(_meets_first_mixtures(retraining, rows) for rows in held_out):
        predictions = [
            _refit(retraining, rows) for rows in track(held_out, len(held_out), recipe.name)
        ]
    else:
        predictions = retraining.predict(held_out)
    frames = [
        study.outcomes(test, values[None, np.searchsorted(rows, test)])
        for (_, test), rows, values in zip(plan.splits, held_out, predictions, strict=True)
    ]
    return Outcome(pl.concat(frames).with_columns(r=pl.lit(None, pl.Int64)))


def _without(data: Dataset, rows: Indices) -> Dataset:
    return data.take(np.setdiff1d(np.arange(len(data)), rows))


def _meets_first_mixtures(job: Retraining, rows: Indices) -> bool:
    """Whether a model of the other rows would predict these through the shipped mixing layer."""
    return (
        not job.inputs.columns
        and job.data.conditions.has_mixtures
        and not _without(job.data, rows).conditions.has_mixtures
    )


def _refit(job: Retraining, rows: Indices) -> Floats:
    train, test = _without(job.data, rows), job.data.conditions.take(rows)
    if _meets_first_mixtures(job, rows):
        return train_model(job.recipe, job.inputs, train, job.jobs).forecast(test).mean
    if not job.recipe.is_gaussian:
        return job.predict([rows])[0]
    prior, process = fit_gaussian(job.recipe, job.inputs, train)
    return process.forecast(test, prior.predict(test)).mean


def _run_feeds(job: Retraining, study: Study, plan: Plan) -> Outcome:
    feeds = _feeds(study, plan, job.recipe)
    scored = len(feeds)
    if plan.progression is not None:
        steps = min(MOST_GIVEN, len(plan.progression) - 1)
        feeds += [Feed(plan.progression, np.arange(count)[None]) for count in range(steps + 1)]
    if job.recipe.is_gaussian:
        results = feed_gaussian(job.recipe, job.inputs, job.data, feeds)
    else:
        results = feed_by_retraining(job, feeds)
    frames: list[pl.DataFrame] = []
    followed: list[pl.DataFrame] = []
    for number, predictions in results:
        # A progression scores the same rows at every step: those that it is never given.
        feed = feeds[number]
        given = feed.given if number < scored else feeds[-1].given
        solvents = study.data.conditions.solvent[feed.rows]
        for place in given.T:
            predictions[solvents[place, None] == solvents] = np.nan
        frame = study.outcomes(feed.rows, predictions).with_columns(
            r=pl.lit(feed.given.shape[1], pl.Int64)
        )
        (frames if number < scored else followed).append(frame)
    return Outcome(pl.concat(frames), pl.concat(followed) if followed else None)


def _feeds(study: Study, plan: Plan, recipe: Recipe) -> list[Feed]:
    identities = study.data.conditions.identities
    solutes = group_rows(identities)
    if plan.scheme == "solute":
        return [Feed(rows, np.zeros((1, 0), np.intp)) for rows in solutes]
    solutes = [rows for rows in solutes if len(rows) >= _LEAST_ROWS]
    if not any(len(set(study.data.conditions.solvent[rows])) > 1 for rows in solutes):
        raise SolvusError(
            f"drip-feeding needs a solute with {_LEAST_ROWS} or more rows, in several solvents"
        )
    sizes = [(rows, count) for rows in solutes for count in range(MOST_GIVEN + 1)]
    limits = [min(plan.draws or _MOST_CELLS, _MOST_CELLS // len(rows)) for rows, _ in sizes]
    totals = [math.comb(len(rows), count) for rows, count in sizes]
    drawn = sum(map(min, limits, totals))
    if drawn > _MOST_RETRAININGS and not recipe.is_gaussian:
        raise SolvusError(
            f"{drawn:,} fits are more than the limit of {_MOST_RETRAININGS:,}; use --draws"
        )
    if not plan.draws and drawn < sum(totals):
        # Long temperature series have billions of subsets; a few hundred measure them as well.
        limits = [
            limit if limit >= total else 500 for limit, total in zip(limits, totals, strict=True)
        ]
        drawn = sum(map(min, limits, totals))
    how_many = (
        f"all {drawn:,}" if drawn == sum(totals) else f"a seeded {drawn:,} of {sum(totals):,}"
    )
    log.info("%s: drip-feeding %d solutes, %s combinations", recipe.name, len(solutes), how_many)
    return [
        Feed(
            rows,
            subsets(
                len(rows),
                count,
                limit,
                np.random.default_rng([plan.seed, identities[rows[0]], count]),
            ),
        )
        for (rows, count), limit in zip(sizes, limits, strict=True)
    ]
