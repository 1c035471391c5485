"""How well recipes predict the rows of a table that they were not given."""

import os
from collections.abc import Sequence
from dataclasses import dataclass, replace
from pathlib import Path

import numpy as np
import polars as pl

from solvus.api.folders import check_results_folder, write_results
from solvus.api.studies import StudyOptions, read_study
from solvus.errors import SolvusError, require_among
from solvus.files import make_folder
from solvus.models.recipes import Recipe, RecipeSource, find_recipe
from solvus.models.training import base_model, require_trainable
from solvus.parallel import worker_count
from solvus.progress import log
from solvus.tables.options import Columns
from solvus.tables.reading import Source
from solvus.validation import scores
from solvus.validation.progression import followed_rows
from solvus.validation.schemes import SCHEMES, Plan, run_scheme, usual_draws
from solvus.validation.study import Study


@dataclass(frozen=True)
class Validation:
    """The results of `validate`, in log10 of the table's unit. Each is also a CSV file.

    Attributes:
        metrics: One row for each recipe and r.
        predictions: One row for each recipe, r and scored row of the table.
        by_solvent: Errors in each solvent.
        comparisons: Paired differences between the recipes, and against the baseline.
    """

    metrics: pl.DataFrame
    predictions: pl.DataFrame
    by_solvent: pl.DataFrame
    comparisons: pl.DataFrame


def validate(
    source: Source,
    *,
    recipe: RecipeSource | Sequence[RecipeSource] = "default",
    scheme: str | None = None,
    output: str | os.PathLike[str] | None = None,
    test: Source = None,
    feature: str | Sequence[str] = (),
    baseline: str | None = None,
    folds: int = 10,
    draws: int | str | None = None,
    follow: str | None = None,
    order: Sequence[str] = (),
    solvent: str | None = None,
    temperature: float | str | None = None,
    form: str | None = None,
    seed: int = 0,
    jobs: int | None = None,
    strict: bool = False,
    **columns: str | None,
) -> Validation:
    """Score one or more recipes on the same held-out rows.

    Args:
        source: A file or a frame of measurements.
        recipe: A name, a TOML file, a `Recipe` or a scikit-learn regressor, or a list of them.
        scheme: `solute` (leave one out; the default), `kfold` or `dripfeed`.
        output: A folder for the tables and `report.html`. Refits resume from it.
        test: Another table to score, in place of a scheme.
        feature: Columns of the table to use as features.
        baseline: A column of predictions, in the target's unit, against which FI is counted.
        folds: The number of folds of `kfold`.
        draws: Combinations for each solute and r, or `"all"`. By default all for Gaussian
            recipes, and 5 if any recipe must retrain.
        follow: The solute whose progression the report shows, by name or structure.
        order: The solvents that it is given, in order.
        solvent: The solvent, if the table names none.
        temperature: The temperature, if the table names none.
        form: The solid form to use, where a solute has several.
        seed: Of the folds and the draws.
        jobs: The most processes to use. By default, one for each core.
        strict: Refuse a table that has an unreadable row, rather than report the row.
        **columns: How to read the table; see `solvus.tables.options.Columns`.
    """
    sources = list(recipe) if isinstance(recipe, list | tuple) else [recipe]
    recipes = _named_apart([find_recipe(each, feature) for each in sources])
    plan = _plan(scheme, test is not None, folds, draws or usual_draws(recipes), seed, jobs)
    folder = Path(output) if output else None
    if folder:
        check_results_folder(folder, Validation, source, test)
    options = StudyOptions(
        columns=Columns(**columns),
        solvent=solvent,
        temperature=temperature,
        form=form,
        baseline=baseline,
        strict=strict,
    )
    study, inputs, remarks = read_study(source, recipes, options)
    for each in recipes:
        require_trainable(each, study.data)
    if test is not None:
        size = len(study.data)
        study = study.joined(read_study(test, recipes, options)[0])
        plan = replace(plan, test_rows=np.arange(size, len(study.data)))
    if plan.scheme == "dripfeed":
        plan = replace(plan, progression=followed_rows(study, follow, order))
    elif follow or order:
        raise SolvusError("--follow and --order belong to --scheme dripfeed")
    for base in filter(None, map(base_model, recipes)):
        is_seen = pl.Series("pretrained_on", base.domain.has_seen(study.data.conditions))
        study = replace(study, labels=study.labels.with_columns(is_seen))
    notices = _notices(study, plan)
    if folder:
        make_folder(folder)
        plan = replace(plan, journal_folder=folder / ".fits")

    outcomes = {
        each.name: run_scheme(each, used, study, plan)
        for each, used in zip(recipes, inputs, strict=True)
    }
    predictions = _labelled(
        study, plan, {name: each.predictions for name, each in outcomes.items()}
    )
    result = Validation(
        scores.metrics(predictions),
        predictions.drop("row"),
        scores.by_solvent(predictions),
        scores.comparisons(predictions),
    )
    if folder:
        from solvus.reports.validation import validation_report

        steps = {
            name: each.progression
            for name, each in outcomes.items()
            if each.progression is not None
        }
        page = validation_report(
            study,
            plan,
            vars(result),
            _labelled(study, plan, steps) if steps else None,
            notices,
            remarks,
        )
        write_results(folder, result, page)
    return result


def _plan(
    scheme: str | None,
    has_test: bool,
    folds: int,
    draws: int | str | None,
    seed: int,
    jobs: int | None,
) -> Plan:
    if has_test and scheme:
        raise SolvusError("--test scores another table, so it takes no --scheme")
    require_among("scheme", [scheme or "solute"], SCHEMES)
    if draws not in (None, "all") and not (str(draws).isdecimal() and int(str(draws)) > 0):
        raise SolvusError(f"--draws must be a number above zero or 'all', not {draws!r}")
    if folds < 2 or seed < 0:
        raise SolvusError("--folds must be 2 or more, and --seed 0 or more")
    return Plan(
        scheme="test" if has_test else scheme or "solute",
        folds=folds,
        draws=None if draws in (None, "all") else int(str(draws)),
        seed=seed,
        jobs=worker_count(jobs),
    )


def _named_apart(recipes: list[Recipe]) -> list[Recipe]:
    names = [each.name for each in recipes]
    return [
        replace(each, name=f"{each.name} ({number})") if names.count(each.name) > 1 else each
        for number, each in enumerate(recipes, start=1)
    ]


def _notices(study: Study, plan: Plan) -> list[str]:
    """What would make these scores look better than a new compound will find them."""
    notices = []
    solutes = study.labels["solute"]
    scored = np.arange(len(solutes)) if plan.test_rows is None else plan.test_rows
    if plan.scheme == "kfold":
        notices.append(
            "k-fold flatters a model for new solutes: each tested solute is also in the training "
            "rows, in other solvents. For a new compound, use --scheme solute."
        )
    if plan.test_rows is not None:
        identities = study.data.conditions.identities
        shared = np.isin(identities[scored], identities[: scored[0]])
        overlap = solutes[scored[shared]].n_unique()
        notices.append(
            f"Overlap: {overlap} of the {solutes[scored].n_unique()} test solutes "
            f"({shared.sum()} rows) are in the training table."
        )
    if "pretrained_on" in study.labels.columns:
        seen = study.labels[scored].filter("pretrained_on")["solute"].n_unique()
        notices.append(
            f"The shipped model that the recipe adapts has already seen {seen} of these "
            f"{solutes[scored].n_unique()} solutes, and is flattered on those. The report "
            "lists them."
        )
    for notice in notices:
        log.warning("%s", notice)
    return notices


def _labelled(study: Study, plan: Plan, frames: dict[str, pl.DataFrame]) -> pl.DataFrame:
    labelled = []
    for name, frame in frames.items():
        rows = frame.sort("r", "row")
        labelled.append(
            study.labels[rows["row"]]
            .select(
                pl.lit(name).alias("recipe"),
                pl.lit(plan.scheme).alias("scheme"),
                rows["r"],
                pl.all(),
            )
            .hstack(rows.drop("r"))
            .with_columns(unit=pl.lit(study.log_unit.name))
        )
    return pl.concat(labelled)
