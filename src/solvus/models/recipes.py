"""Recipes: which descriptors, features and learner make a model."""

import os
import tomllib
from collections.abc import Sequence
from dataclasses import dataclass, fields, replace
from pathlib import Path
from typing import Any

from solvus.descriptors.families import FAMILIES
from solvus.errors import SolvusError, require_among
from solvus.models.assay.members import Member
from solvus.models.assay.recipes import MEMBERS
from solvus.tables.text import read_text

LEARNERS = ("rf", "gp", "default")
MECHANISMS = ("cosmo",)
PLATE_FEATURES = ("position", "identity")
_GAUSSIAN_LEARNERS = ("gp", "default")
_RANGES = {
    "trees": (1, 10_000),
    "seed": (0, 2**32 - 1),
    "epochs": (1, 1000),
    "most_3d_rows": (20, 10**7),
}
_LISTS = (
    "descriptors",
    "solute_columns",
    "solvent_columns",
    "features",
    "mechanistic",
    "members",
    "plate_features",
)
_ACROSS_SOLVENTS = (
    "learner",
    "descriptors",
    "solute_columns",
    "solvent_columns",
    "mechanistic",
    "trees",
)


@dataclass(frozen=True, kw_only=True)
class Recipe:
    """How to make a model. A TOML file has the same keys.

    Attributes:
        learner: `rf`, `gp`, `default` (the shipped model, adapted), or a scikit-learn regressor.
        descriptors: Families computed for solute and solvent. By default `intensive` and
            `sigma_moments` for the Gaussian learners, `rdkit` for the others, and none if columns
            are given instead.
        solute_columns, solvent_columns: Ready-made descriptor columns, as patterns like `solute_*`.
        features: Other columns of the table, such as a mechanistic prediction.
        mechanistic: `cosmo` adds our COSMO prediction and sigma moments.
        trees: The size of a forest.
        members: For a consensus on one assay, in place of `learner` and `descriptors`: networks
            by name, and learners on families as in `dnn:estate+fcfp4`.
        epochs: The most passes of a member's network over the rows. By default up to 40, and
            fewer on a large table.
        most_3d_rows: The most rows that a network on conformers learns from.
        plate_features: `position`, `identity` or both, of the plates that `group` names.
    """

    name: str = ""
    learner: Any = "gp"
    descriptors: Sequence[str] | None = None
    solute_columns: Sequence[str] = ()
    solvent_columns: Sequence[str] = ()
    features: Sequence[str] = ()
    mechanistic: Sequence[str] = ()
    trees: int = 1000
    seed: int = 0
    members: Sequence[str] = ()
    epochs: int | None = None
    most_3d_rows: int = 10_000
    plate_features: Sequence[str] = ()

    def __post_init__(self) -> None:
        if not (hasattr(self.learner, "fit") and hasattr(self.learner, "predict")):
            require_among("learner", [self.learner], LEARNERS)
        for key in _LISTS:
            value = () if getattr(self, key) is None else getattr(self, key)
            if not isinstance(value, list | tuple) or not all(isinstance(v, str) for v in value):
                raise SolvusError(f'{key} must be a list of names, such as ["name"]')
        require_among("descriptor family", self.descriptors or (), FAMILIES)
        require_among("mechanistic input", self.mechanistic, MECHANISMS)
        require_among("plate feature", self.plate_features, PLATE_FEATURES)
        if self.members:
            self._check_consensus()
        for key, (least, most) in _RANGES.items():
            value = least if (key, self.epochs) == ("epochs", None) else getattr(self, key)
            if type(value) is not int or not least <= value <= most:
                raise SolvusError(f"{key} must be a whole number from {least} to {most:,}")

    def _check_consensus(self) -> None:
        names = [Member.parse(text).name for text in self.members]
        if len(set(names)) < len(names):
            raise SolvusError(f"the member {max(names, key=names.count)} is listed twice")
        for each in fields(self):
            if each.name in _ACROSS_SOLVENTS and getattr(self, each.name) not in (each.default, []):
                raise SolvusError(f"a recipe with members takes no {each.name}")

    @property
    def is_gaussian(self) -> bool:
        return (
            not self.members
            and isinstance(self.learner, str)
            and self.learner in _GAUSSIAN_LEARNERS
        )

    @property
    def families(self) -> Sequence[str]:
        if self.descriptors is not None:
            return self.descriptors
        if self.solute_columns or self.solvent_columns:
            return ()
        return ("intensive", "sigma_moments") if self.is_gaussian else ("rdkit",)


BUILT_IN = (
    {name: Recipe(name=name, learner=name) for name in LEARNERS}
    | {
        f"{name}-hybrid": Recipe(name=f"{name}-hybrid", learner=name, mechanistic=MECHANISMS)
        for name in ("rf", "gp")
    }
    | {name: Recipe(name=name, members=members) for name, members in MEMBERS.items()}
)
# A built-in name, a TOML file, a recipe, or a scikit-learn regressor.
RecipeSource = Any


def find_recipe(source: RecipeSource, features: str | Sequence[str] = ()) -> Recipe:
    """The recipe that `source` stands for, with any further feature columns."""
    if isinstance(source, Recipe):
        recipe = source
    elif not isinstance(source, str | os.PathLike):
        recipe = Recipe(learner=source)
    elif str(source).lower().endswith(".toml"):
        recipe = _read_recipe(Path(source))
    else:
        require_among("recipe", [str(source)], list(BUILT_IN))
        recipe = BUILT_IN[str(source)]
    learner = recipe.learner if isinstance(recipe.learner, str) else type(recipe.learner).__name__
    learner = "consensus" if recipe.members else learner
    further = [features] if isinstance(features, str) else features
    every_feature = tuple(dict.fromkeys([*recipe.features, *further]))
    return replace(recipe, name=str(recipe.name or learner), features=every_feature)


def _read_recipe(path: Path) -> Recipe:
    text = read_text(path)
    try:
        options = tomllib.loads(text)
        if not options:
            raise SolvusError('the recipe is empty; start with learner = "gp"')
        require_among("option", list(options), [each.name for each in fields(Recipe)])
        options.setdefault("name", path.stem)
        return Recipe(**options)
    except (tomllib.TOMLDecodeError, RecursionError, SolvusError) as error:
        raise SolvusError(f"{path.name}: {error}") from error
