"""From a recipe and an assay's rows to a calibrated consensus."""

from collections.abc import Sequence
from dataclasses import replace

import numpy as np

from solvus.arrays import Floats, Indices
from solvus.chemistry.solvents import match_solvent
from solvus.errors import SolvusError, listed
from solvus.models.assay.calibration import ClassCuts, calibrate
from solvus.models.assay.data import Assay, Rows
from solvus.models.assay.members import Member
from solvus.models.assay.model import AssayModel
from solvus.models.assay.plates import PlateEncoder
from solvus.models.assay.trials import Record, Trial, Workshop, run_trials
from solvus.models.conditions import Conditions
from solvus.models.domain import Domain
from solvus.models.recipes import Recipe
from solvus.progress import log
from solvus.sampling.folds import FOLD_COUNT
from solvus.sampling.holdouts import scaffold_folds
from solvus.sampling.metrics import qwk, rmse

LEAST_MOLECULES = 20
_MOST_IN_DOMAIN = 1500
_CHECKED_ROWS = 64


def members_of(recipe: Recipe) -> list[Member]:
    """Any recipe of one learner is a consensus of one member."""
    if not recipe.members:
        if (
            recipe.learner == "default"
            or recipe.mechanistic
            or recipe.solvent_columns
            or recipe.solute_columns
        ):
            raise SolvusError(
                f"the recipe {recipe.name} is for solubility across solvents; for one assay or for "
                "classes, use consensus-quick or consensus"
            )
        return [Member(recipe.learner, list(recipe.families))]
    members = [Member.parse(text) for text in recipe.members]
    if recipe.features or recipe.plate_features:
        # They would dilute what the columns say.
        if blind := [each.name for each in members if not each.method.takes_table]:
            log.warning("%s cannot read feature columns, and sit out", listed(blind))
        if not (members := [each for each in members if each.method.takes_table]):
            raise SolvusError(f"no member of {recipe.name} can read feature columns")
    return members


def require_enough(rows: Rows) -> None:
    if (count := len(np.unique(rows.identities))) < LEAST_MOLECULES:
        raise SolvusError(
            f"a consensus needs at least {LEAST_MOLECULES} compounds to learn from, and has {count}"
        )
    if not np.ptp(rows.values):
        raise SolvusError("every row has the same value, so there is nothing to learn")


def scaffold_trials(rows: Rows, among: Indices, folds: int, seed: int) -> list[Trial]:
    splits = scaffold_folds(rows.scaffolds[among], rows.identities[among], folds, seed)
    return [Trial(among[train], among[test]) for train, test in splits]


def pooled(records: Sequence[Record], places: slice = slice(None)) -> Floats:
    """The sound members' predictions in some trials, end to end; (members, rows)."""
    return np.array(
        [np.concatenate(each.predictions[places]) for each in records if not each.fault]
    )


def train_assay(
    recipe: Recipe, members: Sequence[Member], assay: Assay, shop: Workshop
) -> AssayModel:
    require_enough(assay.rows)
    every = np.arange(len(assay))
    folds = scaffold_trials(assay.rows, every, FOLD_COUNT, recipe.seed)
    final = Trial(every, every[:: len(every) // _CHECKED_ROWS + 1], is_kept=True)
    records = run_trials(recipe, members, assay, [final, *folds], shop)
    rows = assay.rows.take(np.concatenate([each.scored for each in folds]))
    unseen = pooled(records, slice(1, None))

    def error_of(predictions: Floats) -> float:
        return rmse(rows.errors(assay.endpoint.within_limits(predictions)))

    sound = [each for each in records if not each.fault]
    about = {
        "name": recipe.name,
        "rows": len(assay),
        "rmse": error_of(unseen.mean(axis=0)),
        "member_rmse": [error_of(each) for each in unseen],
        "rmse_without": [
            error_of((unseen.sum(axis=0) - each) / (len(unseen) - 1))
            if len(unseen) > 1
            else float(rows.values.std())
            for each in unseen
        ],
        "left_out": {each.member.name: each.fault for each in records if each.fault},
    }
    calibration = calibrate(assay.endpoint, rows, unseen)
    if isinstance(calibration, ClassCuts):
        about["qwk"] = qwk(calibration.classes(unseen.mean(axis=0)), rows.values)
    model = AssayModel(
        assay.endpoint,
        [each.fitted for each in sound if each.fitted],
        calibration,
        domain_of(assay),
        about,
        assay.feature_names,
    )
    if recipe.plate_features and assay.wells:
        kinds, classes = list(recipe.plate_features), len(assay.endpoint.classes)
        return replace(
            model, plates=PlateEncoder.fit(kinds, assay.wells, assay.rows.values, classes)
        )
    return model


def domain_of(assay: Assay) -> Domain:
    """From a sample: the distances among all of a library would take longer than the training."""
    chosen = np.random.default_rng(0).permutation(len(assay.molecules))[:_MOST_IN_DOMAIN]
    solvents = [match_solvent(assay.endpoint.solvent).solvent] * len(chosen)
    molecules = [assay.molecules[place] for place in chosen]
    domain = Domain.fit(Conditions.of(molecules, solvents, assay.endpoint.kelvin))
    salts = sum(each.is_salt for each in assay.molecules)
    return replace(
        domain, salt_count=salts, kelvins=[0.0, 1e4]
    )  # the endpoint judges the temperature
