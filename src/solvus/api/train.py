"""A model from the user's own table."""

from collections.abc import Sequence
from dataclasses import replace
from pathlib import Path

from solvus.api.assays import AssayOptions, read_assay
from solvus.api.consensus import Folder, chosen_recipes, workshop
from solvus.api.studies import read_study
from solvus.errors import SolvusError, listed
from solvus.files import check_output
from solvus.models.assay.model import AssayModel
from solvus.models.assay.training import members_of, train_assay
from solvus.models.assay.trials import Workshop, require_libraries
from solvus.models.model import Model
from solvus.models.recipes import Recipe, RecipeSource
from solvus.models.saving import AnyModel, save_model
from solvus.models.training import train_model
from solvus.parallel import spread_over, worker_count
from solvus.progress import log
from solvus.tables.options import Columns
from solvus.tables.reading import Source


def train(
    source: Source,
    *,
    recipe: RecipeSource = None,
    output: Folder = None,
    feature: str | Sequence[str] = (),
    classes: str | Sequence[object] | None = None,
    group: str | None = None,
    plate_features: bool = False,
    solvent: str | None = None,
    temperature: float | str | None = None,
    form: str | None = None,
    jobs: int | None = None,
    scheduler: str | None = None,
    device: str = "auto",
    cache: Folder = None,
    strict: bool = False,
    **columns: str | None,
) -> AnyModel:
    """Train a model that works in `screen` and `predict`, with intervals.

    Args:
        source: A file or a frame of measurements.
        recipe: A name, a TOML file, a `Recipe`, or any scikit-learn regressor. By default
            `default`, or with classes `consensus-quick`.
        output: The model file to write.
        feature: Columns of the table to use as features. The model then needs them to predict.
        classes: The target's ordered classes, lowest first.
        group: The column of plates, for `plate_features`.
        plate_features: Let a consensus learn from the plates. It then needs them to predict.
        solvent: The solvent, if the table names none.
        temperature: The temperature, if the table names none.
        form: The solid form to use, where a solute has several.
        jobs: The most processes to use. By default, one for each core.
        scheduler: The address of a Dask scheduler, whose workers are used instead.
        device: Where networks train: `auto` (a GPU if there is one), `cpu` or `cuda`.
        cache: A folder for a consensus's finished work. By default it lies beside the output.
        strict: Refuse a table with an unreadable row, and a consensus with a failed member.
        **columns: How to read the table; see `solvus.tables.options.Columns`.
    """
    [chosen], is_assay = chosen_recipes([recipe], feature, classes, plate_features, group)
    if output:
        check_output(Path(output), source, recipe)
    if group and not chosen.plate_features:
        log.warning(
            "The model does not use --group; 'solvus validate' tests the batches for effects"
        )
    options = AssayOptions(
        columns=Columns(**columns),
        solvent=solvent,
        temperature=temperature,
        form=form,
        strict=strict,
        classes=classes,
        group=group if chosen.plate_features else None,
        jobs=worker_count(jobs),
    )
    model: AnyModel
    if is_assay:
        with spread_over(scheduler), workshop(cache, output, jobs, device) as shop:
            model = _train_consensus(source, chosen, options, shop)
        holds_values = any(each.member.method.keeps_rows for each in model.members)
    else:
        with spread_over(scheduler):
            model = _train_across_solvents(source, chosen, options)
        holds_values = chosen.is_gaussian
    if needed := [*model.columns, *filter(None, [options.group])]:
        log.warning("To predict, this model needs the columns %s", listed(needed, 5))
    if output:
        save_model(model, Path(output))
        held = "and their measured values" if holds_values else "but no table of values"
        log.warning(
            "Wrote %s. Before you share it: it holds descriptors of your solutes, %s", output, held
        )
    return model


def _train_across_solvents(source: Source, recipe: Recipe, options: AssayOptions) -> Model:
    read = read_study(source, [recipe], options)
    model = train_model(recipe, read.inputs[0], read.study.data, options.jobs)
    return replace(
        model, about=model.about | {"data": read.study.name, "unit": read.study.unit.name}
    )


def _train_consensus(
    source: Source, recipe: Recipe, options: AssayOptions, shop: Workshop
) -> AssayModel:
    require_libraries(members := members_of(recipe))
    read = read_assay(source, options, recipe.features)
    model = train_assay(recipe, members, read.assay, shop)
    about, unseen = model.about, "On scaffolds that it had not seen, RMSE"
    if options.strict and about["left_out"]:
        raise SolvusError(f"members were left out: {listed(list(about['left_out']))}")
    for error, name in sorted(
        zip(about["member_rmse"], (each.member.name for each in model.members), strict=True)
    ):
        log.info("  %.3f  %s", error, name)
    kappa = f", QWK {about['qwk']:.3f}" if "qwk" in about else ""
    log.info(
        "%d of %d members. %s %.3f (%s)%s",
        len(model.members),
        len(members),
        unseen,
        about["rmse"],
        model.endpoint.scale,
        kappa,
    )
    return replace(model, about=about | {"data": read.name}, group=options.group or "")
