"""The default model on unseen solutes, beside LightGBM. Each fold's models are cached.

python -m benchmarks.accuracy DATA [--folds 0 1 2 3 4] [--retrain]
"""

import argparse
from collections.abc import Iterator
from pathlib import Path

import numpy as np
import polars as pl

from benchmarks.aspects import given_melting_data, hot_to_cold, rankings, report_aspects
from benchmarks.harness import (
    CACHE,
    DRAWS,
    fold_model,
    folders_of,
    lightgbm_baseline,
    log_x,
    near_room,
    print_table,
)
from solvus.arrays import Floats, Indices, group_rows
from solvus.models.conditions import Dataset
from solvus.models.model import Model
from solvus.models.refinement import Evidence, refine
from solvus.sampling.metrics import rmse, rmse_difference, rmse_estimate
from training.bigsoldb import load_bigsoldb
from training.default_model import with_melting_data

DENSE_SERIES_POINTS = 8


def baseline_of(train: Dataset, test: Dataset, fold: int) -> Floats:
    if not (path := CACHE / f"lightgbm_{fold}.npy").exists():
        np.save(path, lightgbm_baseline(train, test.conditions))
    return np.load(path)


def trials(test: Dataset) -> Iterator[tuple[str, Indices, Indices]]:
    """What is measured and what is then scored, under the name of its test."""
    conditions, random = test.conditions, np.random.default_rng(0)
    yield "all rows", np.arange(0), np.arange(len(test))
    for rows in near_room(conditions):
        yield "r = 0", rows[:0], rows
        for _ in range(DRAWS):
            drawn = random.permutation(rows)
            for count in range(1, 5):
                yield f"r = {count}", drawn[:count], drawn[count:]
        for row in rows:
            same_pair = (conditions.solute == conditions.solute[row]) & (
                conditions.solvent == conditions.solvent[row]
            )
            series = np.flatnonzero(same_pair & (test.series == test.series[row]))
            if len(np.unique(conditions.kelvin[series])) >= DENSE_SERIES_POINTS:
                yield "one dense series", series, rows[rows != row]


def score(model: Model, baseline: Floats, test: Dataset) -> pl.DataFrame:
    conditions, truth = test.conditions, log_x(test.values)
    forecast = model.forecast(conditions)
    parts = []
    for name, known, rest in trials(test):
        mean, variance, shift, flagged = forecast.mean[rest], forecast.variance.copy(), 0.0, 0.0
        if len(known):
            posterior = refine(
                forecast, Evidence.exact(known, test.values[known], test.series[known])
            )
            mean, variance[rest] = posterior.at(rest)
            shift, flagged = (
                (truth - baseline)[known].mean(),
                (posterior.contradictions != 0).mean(),
            )
        half_width = model.half_width(forecast, variance)[rest]
        parts.append(
            {
                "test": np.full(len(rest), name),
                "row": rest,
                "error": log_x(mean) - truth[rest],
                "baseline": baseline[rest] + shift - truth[rest],
                "covered": np.abs(mean - test.values[rest]) <= half_width,
                "width": log_x(mean + half_width) - log_x(mean - half_width),
                "flagged": np.full(len(rest), flagged),
            }
        )
    scores = pl.DataFrame({key: np.concatenate([part[key] for part in parts]) for key in parts[0]})
    domain = model.domain
    traits = {
        "solute": conditions.identities,
        "is_single": conditions.is_single_component,
        "is_water": conditions.is_water,
        "is_far": (domain.strangeness(conditions) > 1.5)[conditions.solute],
        "is_hot": conditions.kelvin > 333.15,
    }
    return scores.hstack(pl.DataFrame(traits)[scores["row"]])


def summary(name: str, scores: pl.DataFrame) -> list[object]:
    errors, baseline, solutes = (scores[key].to_numpy() for key in ("error", "baseline", "solute"))
    return [
        name,
        len(group_rows(solutes)),
        f"{rmse_estimate(errors, solutes):.3f}",
        f"{rmse(baseline):.3f}",
        f"{rmse_difference(errors, baseline, solutes):+.3f}",
        f"{scores['covered'].mean():.1%}",
        f"{scores['width'].mean():.2f}",
    ]


def report(title: str, scores: pl.DataFrame) -> None:
    every_row = scores.filter(test="all rows")
    single = every_row.filter("is_single")
    rows = [
        summary("all rows", single),
        summary("in water", single.filter("is_water")),
        summary("above 60 °C", single.filter("is_hot")),
        summary("far from the training solutes", single.filter("is_far")),
        summary("salts and hydrates", every_row.filter(~pl.col("is_single"))),
    ]
    for name in (*(f"r = {count}" for count in range(5)), "one dense series"):
        rows.append(summary(f"near 298 K, {name}", scores.filter(test=name)))
    header = ["Test", "Solutes", "RMSE", "LightGBM", "Difference", "Coverage", "Width"]
    print_table(title, header, rows)
    in_water = (scores.filter("is_water", test=f"r = {count}")["covered"] for count in range(5))
    print("\nCoverage in water at r = 0 to 4:", ", ".join(f"{x.mean():.1%}" for x in in_water))
    print(f"Measurements flagged at r = 4: {scores.filter(test='r = 4')['flagged'].mean():.2%}")


def main(data: Path, chosen: list[int], retrain: bool) -> None:
    rows = load_bigsoldb(data)
    fold_of_row = rows.conditions.folds
    scores = {}
    for fold in chosen:
        train, test = (
            rows.take(np.flatnonzero(part)) for part in (fold_of_row != fold, fold_of_row == fold)
        )
        model, baseline = fold_model(data, fold, retrain), baseline_of(train, test, fold)
        predicted = model.forecast(test.conditions).mean
        scores[fold] = (
            score(model, baseline, test),
            rankings(test, predicted, baseline),
            hot_to_cold(train, test, predicted),
            given_melting_data(model, with_melting_data(test, folders_of(data)), predicted),
        )
    groups = {"Folds 1 to 4": [x for x in chosen if x], "Fold 0": [x for x in chosen if not x]}
    for title, folds in groups.items():
        if folds:
            errors, *others = map(pl.concat, zip(*(scores[fold] for fold in folds), strict=True))
            report(title, errors)
            report_aspects(title, *others)


if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("data", type=Path, help="the data folder")
    parser.add_argument("--folds", type=int, nargs="+", default=[1, 2, 3, 4])
    parser.add_argument("--retrain", action="store_true", help="ignore cached solvus models")
    arguments = parser.parse_args()
    main(arguments.data, arguments.folds, arguments.retrain)
