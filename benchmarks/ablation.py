"""The default prior without each of its parts, each solute of folds 1 to 4 left out in turn.

python -m benchmarks.ablation DATA
"""

import argparse
from collections.abc import Iterator
from dataclasses import replace
from pathlib import Path

import numpy as np

from benchmarks.harness import log_x, print_table, training_rows
from solvus.arrays import Floats
from solvus.descriptors import sketch
from solvus.models.conditions import Dataset
from solvus.models.curves import fit_curves, on_curve
from solvus.models.default_prior import fit_default_prior, is_exact
from solvus.sampling.metrics import rmse, rmse_difference

PARTS = {
    "Sigma moments": ["sigma_moments"],
    "Estimated melting data": ["crystal"],
    "Functional groups": ["functional_groups"],
    "logP, hydration and aqueous solubility as features": ["solvation", "water"],
}


def blinded(data: Dataset, parts: list[str]) -> Dataset:
    values = data.conditions.solute_descriptors(["sketch"]) * ~np.isin(sketch.PART_OF, parts)
    return replace(data, conditions=replace(data.conditions, _described={"sketch": values}))


def variants(data: Dataset) -> Iterator[tuple[str, Floats]]:
    """What is left out, and the predictions for the rows of BigSolDB."""
    exact = np.flatnonzero(is_exact(data.conditions))
    is_water = data.conditions.is_water
    whole = fit_default_prior(data)[1]
    yield "Nothing", whole[exact]
    for name, parts in {"The aqueous consensus in water": [], **PARTS}.items():
        kernel = on_curve(fit_curves(blinded(data, parts))[1], data.conditions.kelvin)
        yield name, np.where(is_water & bool(parts), whole, kernel)[exact]
    yield "Open Notebook", fit_default_prior(data.take(exact))[1]


def main(path: Path) -> None:
    data = training_rows(path)
    data = data.take(np.flatnonzero(data.conditions.folds != 0))
    test = data.take(np.flatnonzero(is_exact(data.conditions)))
    scored, rows, whole = test.conditions.is_single_component, [], None
    in_water = test.conditions.is_water[scored]
    for name, predicted in variants(data):
        errors = (log_x(predicted) - log_x(test.values))[scored]
        whole = errors if whole is None else whole
        change = rmse_difference(errors, whole, test.conditions.identities[scored])
        rows.append(
            [name, f"{rmse(errors):.3f}", f"{change:+.3f}", f"{rmse(errors[in_water]):.3f}"]
        )
    print_table("Ablation", ["Without", "RMSE", "Change", "In water"], rows)


if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("data", type=Path, help="the data folder")
    main(parser.parse_args().data)
