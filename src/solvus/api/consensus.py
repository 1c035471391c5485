"""The arguments of `train` and `validate` that make a consensus and say where it works."""

import os
from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from dataclasses import replace
from pathlib import Path

from solvus.errors import SolvusError
from solvus.models.assay.cache import FOLDER_NAME, opened
from solvus.models.assay.trials import Workshop
from solvus.models.recipes import PLATE_FEATURES, Recipe, RecipeSource, find_recipe
from solvus.progress import log

Folder = str | os.PathLike[str] | None


def chosen_recipes(
    sources: Sequence[RecipeSource],
    feature: str | Sequence[str],
    classes: object,
    plate_features: bool,
    group: str | None,
) -> tuple[list[Recipe], bool]:
    """The recipes, and whether they model one assay and not solubility across solvents."""
    usual = "default" if classes is None else "consensus-quick"
    recipes = [find_recipe(usual if each is None else each, feature) for each in sources or [None]]
    if plate_features:
        recipes = [replace(each, plate_features=PLATE_FEATURES) for each in recipes]
    is_assay = classes is not None or any(each.members for each in recipes)
    if any(each.plate_features for each in recipes) and not (group and is_assay):
        raise SolvusError(
            "plate features need a consensus recipe, and --group to name the column of plates"
        )
    return recipes, is_assay


@contextmanager
def workshop(cache: Folder, output: Folder, jobs: int | None, device: str) -> Iterator[Workshop]:
    """With its cache beside the output, so that every run in one folder shares its work."""
    if device not in ("auto", "cpu"):
        from solvus.learners.deep.devices import choose_device

        choose_device(device)  # refuses one that is not there
    folder = Path(cache) if cache else Path(output).parent / FOLDER_NAME if output else None
    # A cluster's workers start in another folder than this process.
    with opened(folder and folder.absolute()) as store:
        yield Workshop(store, jobs, device)
    if folder:
        log.info("Finished work is kept in %s for later runs; you may delete it", folder)
