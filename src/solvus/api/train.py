"""A model from the user's own table."""

import os
from collections.abc import Sequence
from dataclasses import replace
from pathlib import Path

from solvus.api.studies import StudyOptions, read_study
from solvus.errors import listed
from solvus.files import check_output
from solvus.models.model import Model
from solvus.models.recipes import RecipeSource, find_recipe
from solvus.models.saving import save_model
from solvus.models.training import train_model
from solvus.progress import log
from solvus.tables.options import Columns
from solvus.tables.reading import Source


def train(
    source: Source,
    *,
    recipe: RecipeSource = "default",
    output: str | os.PathLike[str] | None = None,
    feature: str | Sequence[str] = (),
    solvent: str | None = None,
    temperature: float | str | None = None,
    form: str | None = None,
    jobs: int | None = None,
    strict: bool = False,
    **columns: str | None,
) -> Model:
    """Train a model that works in `screen` and `predict`, with intervals and measurements.

    Args:
        source: A file or a frame of measurements.
        recipe: A name, a TOML file, a `Recipe`, or any scikit-learn regressor.
        output: The model file to write.
        feature: Columns of the table to use as features. The model then needs them to predict.
        solvent: The solvent, if the table names none.
        temperature: The temperature, if the table names none.
        form: The solid form to use, where a solute has several.
        jobs: The most processes to use. By default, one for each core.
        strict: Refuse a table that has an unreadable row, rather than report the row.
        **columns: How to read the table; see `solvus.tables.options.Columns`.
    """
    chosen = find_recipe(recipe, feature)
    if output:
        check_output(Path(output), source, recipe)
    options = StudyOptions(
        columns=Columns(**columns),
        solvent=solvent,
        temperature=temperature,
        form=form,
        strict=strict,
    )
    study, [inputs], _ = read_study(source, [chosen], options)
    model = train_model(chosen, inputs, study.data, jobs)
    model = replace(model, about=model.about | {"data": study.name, "unit": study.unit.name})
    if model.columns:
        log.warning("To predict, this model needs the columns %s", listed(model.columns, 5))
    if output:
        save_model(model, Path(output))
        held = "and their measured values" if chosen.is_gaussian else "but no table of values"
        log.warning(
            "Wrote %s. Before you share it: it holds descriptors of your solutes, %s", output, held
        )
    return model
