"""Validation of recipes for solubility across solvents."""

from collections.abc import Sequence
from dataclasses import replace

import numpy as np
import polars as pl

from solvus.api.folders import write_results
from solvus.api.studies import StudyOptions, read_study
from solvus.api.validation_parts import Design, Validation, effects_of_batches, overlap_notice
from solvus.arrays import Indices
from solvus.chemistry.scaffolds import scaffold_of
from solvus.files import make_folder
from solvus.models.conditions import Conditions
from solvus.models.recipes import Recipe
from solvus.models.training import base_model, require_trainable
from solvus.progress import log
from solvus.sampling.folds import short_hash
from solvus.tables.plates import read_wells
from solvus.tables.reading import Source
from solvus.validation import scores
from solvus.validation.batch_effects import batch_notices
from solvus.validation.progression import followed_rows
from solvus.validation.schemes import Plan, run_scheme
from solvus.validation.splitting import Ties, appended_split
from solvus.validation.study import Study


def validate_across_solvents(
    source: Source,
    test: Source,
    recipes: list[Recipe],
    options: StudyOptions,
    design: Design,
    plan: Plan,
    followed: tuple[str | None, Sequence[str]],
) -> Validation:
    read = read_study(source, recipes, options)
    study, conditions = read.study, read.study.data.conditions
    for each in recipes:
        require_trainable(each, study.data)
    wells = read_wells(read.table, design.group).take(read.places) if design.group else None
    ties = Ties(
        conditions.identities ^ conditions.solvent_keys[conditions.solvent] >> 1,
        conditions.identities,
        _scaffolds(conditions),
        wells.codes if wells else conditions.identities,
        design.times(read.table, read.places),
    )
    if test is not None:
        study = study.joined(read_study(test, recipes, options).study)
    if design.folder:
        plan = replace(plan, journal_folder=design.folder / ".fits")
    plans = [
        _with_rows(replace(plan, scheme=each), study, ties, design, followed)
        for each in design.schemes
    ]
    for base in filter(None, map(base_model, recipes)):
        is_seen = pl.Series("pretrained_on", base.domain.has_seen(study.data.conditions))
        study = replace(study, labels=study.labels.with_columns(is_seen))
    notices = _notices(study, plans[0])
    if design.folder:
        make_folder(design.folder)

    outcomes = [
        (recipe.name, each.scheme, run_scheme(recipe, inputs, study, each))
        for each in plans
        for recipe, inputs in zip(recipes, read.inputs, strict=True)
    ]
    predictions = pl.concat(
        _labelled(study, name, scheme, each.predictions) for name, scheme, each in outcomes
    )
    result = Validation(
        scores.metrics(predictions),
        predictions.drop("row"),
        scores.comparisons(predictions),
        scores.by_solvent(predictions),
    )
    measured = study.scored(study.data.values, np.arange(len(study.data)))
    if wells:
        result = replace(
            result, batch_effects=effects_of_batches(wells, ties.identities, measured, predictions)
        )
        for notice in batch_notices(result.batch_effects):
            log.warning("%s", notice)
            notices.append(notice)
    if design.folder:
        from solvus.reports.batches import batch_section
        from solvus.reports.validation import validation_report

        steps = [
            _labelled(study, name, scheme, each.progression)
            for name, scheme, each in outcomes
            if each.progression is not None
        ]
        further = (
            [batch_section(result.batch_effects, wells, measured, study.log_unit.name)]
            if wells
            else []
        )
        page = validation_report(
            study,
            plans[0],
            vars(result),
            pl.concat(steps) if steps else None,
            further,
            notices,
            read.remarks,
        )
        write_results(design.folder, result, page)
    return result


def _scaffolds(conditions: Conditions) -> Indices:
    by_identity = {each.identity: short_hash(scaffold_of(each)) for each in conditions.solutes}
    return np.array([by_identity[each.identity] for each in conditions.solutes], np.intp)[
        conditions.solute
    ]


def _with_rows(
    plan: Plan, study: Study, ties: Ties, design: Design, followed: tuple[str | None, Sequence[str]]
) -> Plan:
    if plan.scheme == "solute":
        return plan
    if plan.scheme == "dripfeed":
        return replace(plan, progression=followed_rows(study, *followed))
    if plan.scheme == "test":
        return replace(plan, splits=appended_split(len(ties.pairs), len(study.data)))
    return replace(plan, splits=ties.splits(plan.scheme, design.folds, design.seed))


def _notices(study: Study, plan: Plan) -> list[str]:
    """What would make these scores look better than a new compound will find them."""
    notices = []
    if plan.scheme == "kfold":
        notices.append(
            "k-fold flatters a model for new solutes: each tested solute is also in the training "
            "rows, in other solvents. For a new compound, use --scheme solute."
        )
    if plan.scheme == "test":
        notices.append(overlap_notice(study.data.conditions.identities, plan.splits[0]))
    if "pretrained_on" in study.labels.columns:
        scored = study.labels[plan.splits[0][1]] if len(plan.splits) == 1 else study.labels
        notices.append(
            "The shipped model that the recipe adapts has already seen "
            f"{scored.filter('pretrained_on')['solute'].n_unique()} of these "
            f"{scored['solute'].n_unique()} solutes, and is flattered on those. The report lists "
            "them."
        )
    for notice in notices:
        log.warning("%s", notice)
    return notices


def _labelled(study: Study, recipe: str, scheme: str, frame: pl.DataFrame) -> pl.DataFrame:
    rows = frame.sort("r", "row")
    return (
        study.labels[rows["row"]]
        .select(pl.lit(recipe).alias("recipe"), pl.lit(scheme).alias("scheme"), rows["r"], pl.all())
        .hstack(rows.drop("r"))
        .with_columns(unit=pl.lit(study.log_unit.name))
    )
