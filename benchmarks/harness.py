"""The protocol that the accuracy benchmarks share. docs/benchmarks.md describes it."""

from collections.abc import Callable, Iterator
from functools import cache
from pathlib import Path

import numpy as np

from solvus.arrays import Floats, Indices, Mask, group_rows
from solvus.chemistry.temperatures import ROOM_K
from solvus.models.conditions import Conditions, Dataset
from solvus.models.model import Model
from solvus.models.saving import load_solvent_model, save_model
from training.cosmo.data import Folders
from training.default_model import public_rows, train_default

CACHE = Path(__file__).parent.parent / ".cache" / "benchmarks"
DRAWS = 20
_NEAR_ROOM_K = 6.0
_LEAST_SOLVENTS = 6


def log_x(log_ratio: Floats) -> Floats:
    return log_ratio - np.log10(1 + 10**log_ratio)


def near_room(conditions: Conditions) -> Iterator[Indices]:
    """For each solute with enough solvents, each solvent's row nearest 298.15 K."""
    gap = np.abs(conditions.kelvin - ROOM_K)
    nearest = np.array([rows[gap[rows].argmin()] for rows in group_rows(conditions.pair)])
    nearest = nearest[gap[nearest] <= _NEAR_ROOM_K]
    for places in group_rows(conditions.solute[nearest]):
        solute = conditions.solutes[conditions.solute[nearest[places[0]]]]
        if len(places) >= _LEAST_SOLVENTS and solute.is_single_component:
            yield nearest[places]


def folders_of(data: Path) -> Folders:
    CACHE.mkdir(parents=True, exist_ok=True)
    return Folders(data, CACHE)


@cache
def training_rows(data: Path) -> Dataset:
    return public_rows(folders_of(data))


def model_without(
    data: Path, name: str, is_hidden: Callable[[Conditions], Mask], retrain: bool
) -> Model:
    """The default model as trained without some rows. It is cached under its name."""
    path = CACHE / f"default_without_{name}.solvus"
    if retrain or not path.exists():
        rows = training_rows(data)
        save_model(train_default(rows.take(np.flatnonzero(~is_hidden(rows.conditions)))), path)
    return load_solvent_model(path)


def fold_model(data: Path, fold: int, retrain: bool) -> Model:
    return model_without(data, f"fold_{fold}", lambda rows: rows.folds == fold, retrain)


def lightgbm_baseline(train: Dataset, test: Conditions) -> Floats:
    """log10 x from LightGBM on all RDKit descriptors of solute and solvent, and the temperature."""
    import lightgbm

    def features(rows: Conditions) -> np.ndarray:
        solutes = rows.solute_descriptors(["rdkit"]).astype(np.float32)[rows.solute]
        solvents = rows.solvent_descriptors(["rdkit"]).astype(np.float32)[rows.solvent]
        return np.column_stack([solutes, solvents, rows.kelvin.astype(np.float32)])

    pair = train.conditions.pair
    rows = lightgbm.Dataset(
        features(train.conditions), log_x(train.values), weight=np.bincount(pair)[pair] ** -0.5
    )
    settings = {
        "learning_rate": 0.05,
        "num_leaves": 48,
        "feature_fraction": 0.15,
        "extra_trees": True,
        "seed": 0,
        "verbose": -1,
    }
    return np.asarray(lightgbm.train(settings, rows, 900).predict(features(test)))


def print_table(title: str, header: list[str], rows: list[list[object]]) -> None:
    """As Markdown, ready for the docs."""
    print(f"\n{title}\n")
    for cells in (header, ["---"] * len(header), *rows):
        print("| " + " | ".join(map(str, cells)) + " |")
