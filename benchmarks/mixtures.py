"""Binary mixtures of unseen solutes, beside log-linear mixing.

python -m benchmarks.mixtures DATA [--folds 0 1 2 3 4] [--model cosmo] [--retrain]

The default model is trained once, without any solute of the mixture table, and cached. The mixing
layer is trained for each fold without that fold's solutes.
"""

import argparse
from collections.abc import Iterator
from pathlib import Path

import numpy as np
import polars as pl

from benchmarks.harness import log_x, model_without, print_table
from solvus.arrays import Floats, Indices, group_rows
from solvus.chemistry.mixtures import Basis, Mixture, converted
from solvus.chemistry.temperatures import ROOM_K
from solvus.models.conditions import Conditions, Dataset
from solvus.models.mixing import MixingLayer
from solvus.models.model import Model
from solvus.models.refinement import Evidence, refine
from solvus.models.saving import load_solvent_model
from solvus.sampling.metrics import resampled, rmse, rmse_estimate
from training.mixtures import curve_rows, load_mixtures, train_layer

BOTH_ENDS = "Both ends"
_LEAST_COMPOSITIONS = 4


def trials(
    kelvin: Floats, curve: tuple[Indices, Indices, Indices], random: np.random.Generator
) -> Iterator[tuple[str, Indices, Indices]]:
    """What is measured and what is then scored, under the name of its test."""
    yield "Nothing", curve[0][:0], curve[0]
    temperatures = sorted(set(kelvin[curve[0]]), key=lambda at: abs(at - ROOM_K))
    for at in temperatures:
        mixed, first, second = (rows[kelvin[rows] == at] for rows in curve)
        ends = np.concatenate([first[:1], second[:1]])
        if len(ends) == 2:
            yield BOTH_ENDS, ends, mixed
        if at != temperatures[0] or len(mixed) < _LEAST_COMPOSITIONS:
            continue
        drawn = random.permutation(mixed)
        for count in (1, 2):
            yield f"{count} of its mixtures", drawn[:count], drawn[count:]
        for end in ends:
            yield "One end", np.array([end]), mixed
        if len(ends):
            yield "2 of its mixtures, scored at the ends", drawn[:2], ends
        if len(ends) == 2:
            yield "Both ends, scored at all temperatures", ends, curve[0]
            yield "Both ends and 1 mixture", np.append(ends, drawn[0]), drawn[1:]


def fractions(conditions: Conditions, curve: tuple[Indices, ...], basis: Basis) -> Floats:
    """Of the curve's first solvent, in each row. Without densities, mass stands in for volume."""
    shares = np.zeros(len(conditions))
    shares[curve[1]] = 1
    for row in curve[0]:
        mixture = conditions.solvents[conditions.solvent[row]]
        assert isinstance(mixture, Mixture)
        wanted = "w/w" if basis == "v/v" and not mixture.density_curve else basis
        shares[row] = converted(*mixture.parts, mixture.mole_fraction, "mol/mol", wanted)
    return shares


def score(model: Model, layer: MixingLayer, test: Dataset) -> Iterator[pl.DataFrame]:
    """Of one solute. Log-linear mixing joins its measured ends, or else the model's."""
    conditions, truth = test.conditions, log_x(test.values)
    forecast = model.forecast(conditions, layer)
    pure_rows, ends = conditions.pure_ends()
    predicted_ends = log_x(model.forecast(pure_rows).mean)[ends]
    has_water = np.array([any(part.is_water for part in s.parts) for s in conditions.solvents])
    random = np.random.default_rng(conditions.identities[0])
    for curve in curve_rows(test) if np.isfinite(forecast.mean).all() else ():
        shares = {basis: fractions(conditions, curve, basis) for basis in ("v/v", "w/w", "mol/mol")}
        for name, known, rest in trials(conditions.kelvin, curve, random):
            mean, variance = forecast.mean[rest], forecast.variance.copy()
            if len(known):
                evidence = Evidence.exact(known, test.values[known], test.series[known])
                mean, variance[rest] = refine(forecast, evidence).at(rest)
            half_width = model.half_width(forecast, variance)[rest]
            joined = np.full((len(rest), 2), np.nan)
            if name in (BOTH_ENDS, "Nothing"):
                joined[:] = truth[known] if len(known) else predicted_ends[rest]
            yield pl.DataFrame(
                {
                    "test": name,
                    "solute": conditions.identities[rest],
                    "has_water": has_water[conditions.solvent[curve[0][0]]],
                    "error": log_x(mean) - truth[rest],
                    "covered": np.abs(mean - test.values[rest]) <= half_width,
                    "width": log_x(mean + half_width) - log_x(mean - half_width),
                }
                | {
                    basis: share[rest] * joined[:, 0]
                    + (1 - share[rest]) * joined[:, 1]
                    - truth[rest]
                    for basis, share in shares.items()
                }
            )


def summary(name: str, scores: pl.DataFrame) -> list[object]:
    errors, solutes = scores["error"].to_numpy(), scores["solute"].to_numpy()
    compared = ["", ""]
    if scores["w/w"].is_finite().all():
        # Log-linear mixing gets whichever basis serves it best on these rows.
        basis = min(("v/v", "w/w", "mol/mol"), key=lambda each: rmse(scores[each]))
        squares = errors**2, scores[basis].to_numpy() ** 2
        gain = resampled(lambda ours, theirs: 1 - np.sqrt(ours / theirs), solutes, *squares)
        compared = [f"{rmse(scores[basis]):.3f} {basis}", f"{gain:.0%}"]
    return [
        name,
        len(set(solutes)),
        len(errors),
        f"{rmse_estimate(errors, solutes):.3f}",
        *compared,
        f"{scores['covered'].mean():.1%}",
        f"{scores['width'].mean():.2f}",
    ]


def report(title: str, scores: pl.DataFrame) -> None:
    both = scores.filter(test=BOTH_ENDS)
    rows = [
        summary(BOTH_ENDS, both),
        summary("  with water", both.filter("has_water")),
        summary("  without water", both.filter(~pl.col("has_water"))),
    ]
    others = sorted(set(scores["test"]) - {BOTH_ENDS})
    rows += [summary(name, scores.filter(test=name)) for name in others]
    header = ["Measured", "Solutes", "Rows", "RMSE", "Log-linear", "Lower by", "Coverage", "Width"]
    print_table(title, header, rows)


def main(data: Path, chosen: list[int], name: str, retrain: bool) -> None:
    rows = load_mixtures(data)
    identities, fold_of_row = rows.conditions.identities, rows.conditions.folds
    model = load_solvent_model(name)
    if name == "default":
        model = model_without(
            data, "mixtures", lambda x: np.isin(x.identities, identities), retrain
        )
    scores = {}
    for fold in chosen:
        layer = train_layer(rows.take(np.flatnonzero(fold_of_row != fold)))
        tested = [own for own in group_rows(rows.conditions.solute) if fold_of_row[own[0]] == fold]
        scores[fold] = pl.concat(
            frame for own in tested for frame in score(model, layer, rows.take(own))
        )
    if development := [fold for fold in chosen if fold]:
        report(f"Folds {development}", pl.concat(scores[fold] for fold in development))
    if 0 in chosen:
        report("Fold 0", scores[0])


if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("data", type=Path, help="the data folder")
    parser.add_argument("--folds", type=int, nargs="+", default=[1, 2, 3, 4])
    parser.add_argument("--model", choices=["default", "cosmo"], default="default")
    parser.add_argument("--retrain", action="store_true", help="ignore the cached default model")
    arguments = parser.parse_args()
    main(arguments.data, arguments.folds, arguments.model, arguments.retrain)
