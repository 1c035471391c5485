"""Fitting every member on every split: in parallel, cached, and with no failure kept quiet."""

import time
from collections.abc import Sequence
from dataclasses import dataclass
from importlib.util import find_spec

import numpy as np

from solvus.arrays import Floats, Indices, Mask
from solvus.errors import SolvusError, listed, require_extra
from solvus.learners.lessons import Lesson
from solvus.models.assay.cache import Cache, digest
from solvus.models.assay.data import Assay, Rows
from solvus.models.assay.labels import PILOT_FAMILY, labels_of
from solvus.models.assay.members import FittedMember, Member
from solvus.models.assay.plates import PlateEncoder, encode_training_rows
from solvus.models.assay.representations import Stored
from solvus.models.recipes import Recipe
from solvus.models.saving import class_named
from solvus.parallel import executor
from solvus.progress import flush_messages, log, track
from solvus.sampling.splits import grouped_folds
from solvus.tables.plates import Wells

_WATCHED_PARTS = 10
_CONSTANT = 1e-3  # of the labels' standard deviation


@dataclass(frozen=True)
class Workshop:
    """Where and on what the work is done. None of it changes what is learned."""

    cache: Cache
    jobs: int | None = None
    device: str = "auto"


@dataclass(frozen=True)
class Trial:
    """Rows to learn from and rows to predict. Only if `is_kept` do the fitted members come back."""

    train: Indices
    scored: Indices
    is_kept: bool = False


@dataclass(frozen=True)
class Record:
    """How one member did in all trials. With a `fault`, it is no part of the consensus."""

    member: Member
    predictions: list[Floats]
    fitted: FittedMember | None
    seconds: float
    fault: str


@dataclass(frozen=True)
class _Task:
    member: Member
    trial: Trial
    recipe: Recipe
    rows: Rows
    wells: Wells | None
    classes: int
    stored: Stored
    device: str


def require_libraries(members: Sequence[Member]) -> None:
    """Refuse before any work a recipe that would run short of members."""
    for library in dict.fromkeys(name for each in members for name in each.method.libraries):
        if find_spec(library) is None:
            names = [each.name for each in members if library in each.method.libraries]
            try:
                require_extra(library, "deep")
            except SolvusError as error:
                raise SolvusError(
                    f"the members {listed(names, 3)} would be missing, since {error}; the recipe "
                    "consensus-quick needs no extra"
                ) from None


def run_trials(
    recipe: Recipe, members: Sequence[Member], assay: Assay, trials: Sequence[Trial], shop: Workshop
) -> list[Record]:
    needs = [name for each in members for name in each.needs] + [PILOT_FAMILY] * bool(
        assay.rows.bounds.any()
    )
    wells = assay.wells if recipe.plate_features else None
    with executor(shop.jobs) as pool:
        stored = Stored.compute(assay.molecules, needs, shop.cache, pool)
        classes = len(assay.endpoint.classes)
        tasks = [
            _Task(member, trial, recipe, assay.rows, wells, classes, stored, shop.device)
            for member in members
            for trial in trials
        ]
        # Networks take longest, so they start first and no core waits at the end.
        order = sorted(range(len(tasks)), key=lambda at: not tasks[at].member.method.structures)
        results = pool.map(_run, [tasks[at] for at in order])
        outcomes = dict(
            zip(order, track(results, len(tasks), f"Training {recipe.name}"), strict=True)
        )
    records = [
        _record(member, [outcomes[place * len(trials) + each] for each in range(len(trials))])
        for place, member in enumerate(members)
    ]
    for record in records:
        if record.fault:
            log.warning("MEMBER LEFT OUT: %s %s", record.member.name, record.fault)
    flush_messages()
    if all(record.fault for record in records):
        raise SolvusError(
            f"no member of {recipe.name} learned anything; {records[0].member.name} "
            f"{records[0].fault}"
        )
    return records


def _record(member: Member, outcomes: list[dict]) -> Record:
    return Record(
        member,
        [each["predictions"] for each in outcomes],
        next(filter(None, (each["fitted"] for each in outcomes)), None),
        sum(each["seconds"] for each in outcomes),
        next(filter(None, (each["fault"] for each in outcomes)), ""),
    )


def _run(task: _Task) -> dict:
    from threadpoolctl import threadpool_limits

    key, cache, start = _key(task), task.stored.cache, time.process_time()
    cache.require_shared()
    if key in cache:
        return dict(cache.load(key, class_named))
    try:
        with threadpool_limits(1):
            fitted, predictions = _fit(task, key)
    except Exception as error:  # another library's failure costs only this member
        fault = f"failed ({type(error).__name__}: {' '.join(str(error).split())[:200]})"
        return {
            "predictions": None,
            "fitted": None,
            "seconds": time.process_time() - start,
            "fault": fault,
        }
    outcome = {
        "predictions": predictions,
        "fitted": fitted if task.trial.is_kept else None,
        "seconds": time.process_time() - start,
        "fault": _fault(predictions, task),
    }
    if isinstance(task.member.learner, str) or not task.trial.is_kept:
        cache.save(key, outcome)
    cache.path(f"{key}.checkpoint").unlink(missing_ok=True)
    return outcome


def _key(task: _Task) -> str:
    import joblib

    recipe, trial, method = task.recipe, task.trial, task.member.method
    plates = [recipe.plate_features, task.wells.batches, task.wells.positions] if task.wells else []
    budget = [recipe.epochs] * ("torch" in method.libraries) + [recipe.most_3d_rows] * (
        method.structures == "conformer"
    )
    learner = task.member.learner
    return "fit-" + digest(
        learner if isinstance(learner, str) else joblib.hash(learner),
        task.member.families,
        recipe.seed,
        budget,
        task.stored.chunks,
        task.classes,
        *task.rows.arrays,
        *plates,
        trial.train,
        trial.scored,
        trial.is_kept,
    )


def _fit(task: _Task, key: str) -> tuple[FittedMember, Floats]:
    recipe, train, scored = task.recipe, task.trial.train, task.trial.scored
    if task.member.method.structures == "conformer" and len(train) > recipe.most_3d_rows:
        train = np.sort(
            np.random.default_rng(recipe.seed).permutation(train)[: recipe.most_3d_rows]
        )
    rows, asked = task.rows.take(train), task.rows.take(scored)
    columns, asked_columns = rows.features, asked.features
    if task.wells:
        kinds, wells = list(recipe.plate_features), task.wells.take(train)
        encoder = PlateEncoder.fit(kinds, wells, rows.values, task.classes)
        columns = np.hstack([columns, encode_training_rows(kinds, wells, rows, task.classes)])
        asked_columns = np.hstack([asked_columns, encoder(task.wells.take(scored))])
    known = {name: task.stored[name] for name in task.member.needs}
    labels = labels_of(rows, columns, lambda: task.stored[PILOT_FAMILY])
    lesson = Lesson(
        labels.values,
        labels.weights,
        _watched(rows.identities[labels.rows], recipe.seed),
        has_classes=task.classes > 0,
        seed=recipe.seed,
        epochs=recipe.epochs or task.member.method.usual_epochs(len(labels.rows)),
        device=task.device,
        checkpoint=task.stored.cache.path(f"{key}.checkpoint"),
    )
    fitted = task.member.fit(known, rows.molecule[labels.rows], columns[labels.rows], lesson)
    return fitted, fitted.predict(known, asked.molecule, asked_columns)


def _watched(identities: Indices, seed: int) -> Mask:
    _, rows = next(grouped_folds(identities, _WATCHED_PARTS, seed))
    return np.isin(np.arange(len(identities)), rows)


def _fault(predictions: Floats, task: _Task) -> str:
    if not np.isfinite(predictions).all():
        return "predicts values that are not numbers"
    can_vary = len(np.unique(task.rows.identities[task.trial.scored])) >= 4
    if can_vary and predictions.std() <= _CONSTANT * task.rows.values[task.trial.train].std():
        return "predicts a constant"
    return ""
