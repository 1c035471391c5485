"""How well recipes predict the rows of a table that they were not given."""

from collections.abc import Sequence
from dataclasses import replace
from pathlib import Path

from solvus.api.assays import AssayOptions
from solvus.api.consensus import Folder, chosen_recipes, workshop
from solvus.api.folders import check_results_folder
from solvus.api.validate_assay import validate_assay
from solvus.api.validate_solvents import validate_across_solvents
from solvus.api.validation_parts import Design, Validation
from solvus.errors import SolvusError, require_among
from solvus.models.recipes import Recipe, RecipeSource
from solvus.parallel import spread_over, worker_count
from solvus.sampling.folds import FOLD_COUNT
from solvus.tables.options import Columns
from solvus.tables.reading import Source
from solvus.validation.schemes import SCHEMES, Plan, usual_draws


def validate(
    source: Source,
    *,
    recipe: RecipeSource | Sequence[RecipeSource] = None,
    scheme: str | None = None,
    output: Folder = None,
    test: Source = None,
    feature: str | Sequence[str] = (),
    baseline: str | None = None,
    classes: str | Sequence[object] | None = None,
    group: str | None = None,
    plate_features: bool = False,
    time_column: str | None = None,
    folds: int | None = None,
    draws: int | str | None = None,
    follow: str | None = None,
    order: Sequence[str] = (),
    solvent: str | None = None,
    temperature: float | str | None = None,
    form: str | None = None,
    seed: int = 0,
    jobs: int | None = None,
    scheduler: str | None = None,
    device: str = "auto",
    cache: Folder = None,
    strict: bool = False,
    **columns: str | None,
) -> Validation:
    """Score one or more recipes on the same held-out rows.

    Args:
        source: A file or a frame of measurements.
        recipe: A name, a TOML file, a `Recipe` or a scikit-learn regressor, or a list of them.
            By default `default`, or with classes `consensus-quick`.
        scheme: `solute` (leave one out; the default), `kfold`, `dripfeed`, `scaffold` (the default
            for a consensus), `group` or `time`.
        output: A folder for the tables and `report.html`. Refits resume from it.
        test: Another table to score, in place of a scheme.
        feature: Columns of the table to use as features.
        baseline: A column of predictions, in the target's unit, against which FI is counted.
        classes: The target's ordered classes, lowest first.
        group: The column of batches. They are tested for effects, and held out in a second scheme.
        plate_features: Let a consensus learn from the plates that `group` names.
        time_column: The column of dates for the scheme `time`, if its header does not say so.
        folds: The number of folds; by default 10, and 5 for a consensus.
        draws: Combinations for each solute and r, or `"all"`. By default all for Gaussian
            recipes, and 5 if any recipe must retrain.
        follow: The solute whose progression the report shows, by name or structure.
        order: The solvents that it is given, in order.
        solvent: The solvent, if the table names none.
        temperature: The temperature, if the table names none.
        form: The solid form to use, where a solute has several.
        seed: Of the folds and the draws.
        jobs: The most processes to use. By default, one for each core.
        scheduler: The address of a Dask scheduler, whose workers are used instead.
        device: Where networks train: `auto` (a GPU if there is one), `cpu` or `cuda`.
        cache: A folder for a consensus's finished work. By default it lies beside the output.
        strict: Refuse a table that has an unreadable row, rather than report the row.
        **columns: How to read the table; see `solvus.tables.options.Columns`.
    """
    sources = list(recipe) if isinstance(recipe, list | tuple) else [recipe]
    recipes, is_assay = chosen_recipes(sources, feature, classes, plate_features, group)
    recipes = _named_apart(recipes)
    schemes = _schemes(scheme, test is not None, group, is_assay)
    if (follow or order) and scheme != "dripfeed":
        raise SolvusError("--follow and --order belong to --scheme dripfeed")
    if time_column and scheme != "time":
        raise SolvusError("--time-column belongs to --scheme time")
    if draws not in (None, "all") and not (str(draws).isdecimal() and int(str(draws)) > 0):
        raise SolvusError(f"--draws must be a number above zero or 'all', not {draws!r}")
    if (folds is not None and folds < 2) or seed < 0:
        raise SolvusError("--folds must be 2 or more, and --seed 0 or more")
    design = Design(
        schemes=schemes,
        folds=folds or (FOLD_COUNT if is_assay else 10),
        seed=seed,
        time_column=time_column,
        group=group,
        folder=Path(output) if output else None,
    )
    if design.folder:
        check_results_folder(design.folder, Validation, source, test)
    options = AssayOptions(
        columns=Columns(**columns),
        solvent=solvent,
        temperature=temperature,
        form=form,
        baseline=baseline,
        strict=strict,
        classes=classes,
        group=group,
        jobs=worker_count(jobs),
    )
    if is_assay:
        with spread_over(scheduler), workshop(cache, output, jobs, device) as shop:
            return validate_assay(source, test, recipes, options, design, shop)
    draws = draws or usual_draws(recipes)
    plan = Plan(
        scheme=schemes[0],
        draws=None if draws in (None, "all") else int(str(draws)),
        seed=seed,
        jobs=options.jobs,
    )
    with spread_over(scheduler):
        return validate_across_solvents(
            source, test, recipes, options, design, plan, (follow, order)
        )


def _schemes(scheme: str | None, has_test: bool, group: str | None, is_assay: bool) -> list[str]:
    """The chosen scheme, and with batches also the one that holds them out."""
    if has_test:
        if scheme or (group and not is_assay):
            raise SolvusError("--test scores another table, so it takes no --scheme or --group")
        return ["test"]
    scheme = scheme or ("scaffold" if is_assay else "solute")
    require_among("scheme", [scheme], SCHEMES)
    if scheme == "group" and not group:
        raise SolvusError("--scheme group needs --group to name the column of batches")
    return list(dict.fromkeys([scheme, "group"])) if group else [scheme]


def _named_apart(recipes: list[Recipe]) -> list[Recipe]:
    names = [each.name for each in recipes]
    return [
        replace(each, name=f"{each.name} ({number})") if names.count(each.name) > 1 else each
        for number, each in enumerate(recipes, start=1)
    ]
