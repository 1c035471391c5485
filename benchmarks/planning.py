"""Suggested measurements and cooling yields, on solutes that the model never saw.

python -m benchmarks.planning DATA [--folds 0 1 2 3 4] [--retrain] [--only replay yields speed]

A fold takes about 25 s beyond its model. `speed` takes 30 s, and needs the extras `web` and `test`
and a chromium on the PATH.
"""

import argparse
from collections.abc import Iterator
from pathlib import Path

import numpy as np
import polars as pl

from benchmarks import planning_speed
from benchmarks.harness import DRAWS, fold_model, log_x, near_room, print_table
from solvus.arrays import Floats, Indices, group_rows
from solvus.chemistry.temperatures import ROOM_K
from solvus.chemistry.units import parse_unit
from solvus.models.conditions import Dataset
from solvus.models.forecast import Forecast
from solvus.models.model import Model
from solvus.models.refinement import Evidence, refine
from solvus.process.belief import UNREFINED, Belief
from solvus.process.capacities import Capacities
from solvus.process.compound import Compound, State
from solvus.process.draws import with_interval
from solvus.process.experiments import Bench, Question, next_measurements
from solvus.process.limits import Limits
from solvus.process.outcomes import Outcomes
from solvus.process.routes import Route
from solvus.process.screening import default_solvents
from solvus.sampling.metrics import resampled, rmse, rmse_difference, rmse_estimate
from training.bigsoldb import load_bigsoldb

LEAST_SOLVENTS = 10
SPLITS = 4
SUGGESTED, RANDOM = 3, (3, 4, 5)
LEAST_COOLING_K = 30.0
YIELD_DRAWS = 5
_AT_SATURATION = Limits(min_volumes=0)
_UNIT = parse_unit("x")


def believed(
    model: Model, forecast: Forecast, test: Dataset, known: Indices, rows: Indices
) -> Belief:
    """The fold's belief, in which one solute's `rows` follow its `known` ones."""
    mean, variance = forecast.mean.copy(), forecast.variance.copy()
    follows, posteriors = np.full(len(test), UNREFINED), []
    if len(known):
        posteriors = [
            refine(forecast, Evidence.exact(known, test.values[known], test.series[known]))
        ]
        mean[rows], variance[rows] = posteriors[0].at(rows)
        follows[rows] = 0
    return Belief(
        mean, variance, model.half_width(forecast, variance), forecast, posteriors, follows
    )


def states(test: Dataset, rows: Indices) -> list[State]:
    conditions = test.conditions
    return [(conditions.solvents[conditions.solvent[x]], conditions.kelvin[x]) for x in rows]


def suggested(model: Model, test: Dataset, screen: list[State], pool: Indices) -> Indices:
    """What `suggest` picks from the pool, for the doubt about the screen. It sees no value."""
    compound = Compound(test.conditions.solutes[test.conditions.solute[pool[0]]], model)
    candidates = states(test, pool)
    question = Question(screen, [""] * len(screen), candidates)
    names = next_measurements(compound, question, SUGGESTED, Bench(), _UNIT)["solvent"]
    return pool[[solvent.name in names for solvent, _ in candidates]]


def replay(model: Model, test: Dataset) -> Iterator[dict[str, object]]:
    """A third of a solute's solvents are held back. Every arm draws from the rest."""
    conditions, random = test.conditions, np.random.default_rng(0)
    forecast, truth = model.forecast(conditions), log_x(test.values)
    has_density = np.array([each.density_curve is not None for each in conditions.solvents])
    catalogue = [(each, ROOM_K) for each in default_solvents(ROOM_K)[0]]

    def errors(known: Indices, held: Indices) -> Floats:
        evidence = Evidence.exact(known, test.values[known], test.series[known])
        return log_x(refine(forecast, evidence).at(held)[0]) - truth[held]

    for rows in near_room(conditions):
        rows = rows[has_density[conditions.solvent[rows]]]
        for _ in range(SPLITS if len(rows) >= LEAST_SOLVENTS else 0):
            held, pool = np.split(random.permutation(rows), [len(rows) // 3])
            screens = {
                "for a screen of these solvents": states(test, rows),
                "for the default screen": catalogue,
            }
            arms = {
                name: errors(suggested(model, test, screen, pool), held)
                for name, screen in screens.items()
            }
            draws = [random.permutation(pool) for _ in range(DRAWS // SPLITS)]
            for count in RANDOM:
                squares = [errors(drawn[:count], held) ** 2 for drawn in draws]
                arms[f"random {count}"] = np.sqrt(np.mean(squares, axis=0))
            yield {"solute": conditions.identities[held], **arms}


def report_replay(title: str, scores: pl.DataFrame) -> None:
    solutes, five = scores["solute"].to_numpy(), scores["random 5"].to_numpy()
    rows = [
        [
            arm.name if arm.name.startswith("random") else f"suggested {SUGGESTED}, {arm.name}",
            f"{rmse_estimate(arm.to_numpy(), solutes):.3f}",
            f"{rmse_difference(arm.to_numpy(), five, solutes):+.3f}",
        ]
        for arm in scores.drop("solute")
    ]
    title = f"{title}: replay on {len(set(solutes))} solutes"
    print_table(title, ["Measured", "RMSE", "Less that of five at random"], rows)


def coolings(test: Dataset, rows: Indices) -> Indices:
    """The hottest and coldest row of the widest series in each solvent; (pairs, 2)."""
    kelvin, found = test.conditions.kelvin, []
    for places in group_rows(test.conditions.solvent[rows]):
        series = [rows[places][each] for each in group_rows(test.series[rows[places]])]
        widest = max(series, key=lambda each: np.ptp(kelvin[each]))
        if np.ptp(kelvin[widest]) >= LEAST_COOLING_K:
            found.append((widest[kelvin[widest].argmax()], widest[kelvin[widest].argmin()]))
    return np.array(found, np.intp).reshape(-1, 2)


def predicted_yields(belief: Belief, test: Dataset, pairs: Indices) -> Floats:
    """At saturation, where the solvent's density cancels, so mole ratios stand for capacities."""
    conditions = test.conditions
    solvents = [conditions.solvents[each] for each in conditions.solvent[pairs[:, 0]]]
    routes = [
        Route(solvent, None, 0.0, solvent, hot, cold, np.inf)
        for solvent, (hot, cold) in zip(solvents, conditions.kelvin[pairs], strict=True)
    ]
    capacities = Capacities.of(belief.mean, belief, pairs[:, [0, 1, 1]])
    return with_interval(Outcomes.drawn(routes, _AT_SATURATION, capacities).yields)


def yields(model: Model, test: Dataset) -> Iterator[dict[str, object]]:
    """Five or more coolings a solute. Four solvents are drawn, and the others are scored."""
    conditions, random = test.conditions, np.random.default_rng(0)
    forecast = model.forecast(conditions)
    for rows in group_rows(conditions.solute):
        pairs = coolings(test, rows)
        if len(pairs) < 5 or not conditions.solutes[conditions.solute[rows[0]]].is_single_component:
            continue
        for _ in range(YIELD_DRAWS):
            drawn, scored = np.split(random.permutation(pairs), [4])
            own = [rows[conditions.solvent[rows] == conditions.solvent[x]] for x in drawn[:, 0]]
            at_room = np.array([x[np.abs(conditions.kelvin[x] - ROOM_K).argmin()] for x in own])
            arms = {
                "r = 0": at_room[:0],
                "r = 2, near 25 °C": at_room[:2],
                "r = 4, near 25 °C": at_room,
                "r = 2, hot and cold in one solvent": drawn[:1].ravel(),
                "r = 4, hot and cold in two solvents": drawn[:2].ravel(),
            }
            hot, cold = test.values[scored.T]
            for name, known in arms.items():
                belief = believed(model, forecast, test, known, scored.ravel())
                median, lower, upper = predicted_yields(belief, test, scored).T
                true = (1 - 10 ** (cold - hot)).clip(0)
                yield {
                    "solute": conditions.identities[scored[:, 0]],
                    "arm": np.full(len(scored), name),
                    "true": true,
                    "error": median - true,
                    "covered": (lower <= true) & (true <= upper),
                    "width": upper - lower,
                }


def report_yields(title: str, scores: pl.DataFrame) -> None:
    rows = []
    for (name,), arm in scores.group_by("arm", maintain_order=True):
        errors, solutes = 100 * arm["error"].to_numpy(), arm["solute"].to_numpy()
        coverage = resampled(lambda share: share, solutes, arm["covered"].to_numpy())
        rows.append(
            [
                name,
                f"{rmse_estimate(errors, solutes):.1f}",
                f"{np.abs(errors).mean():.1f}",
                f"{coverage:.1%}",
                f"{100 * arm['width'].to_numpy().mean():.0f}",
            ]
        )
    true = 100 * scores["true"].to_numpy()
    title = f"{title}: cooling yields of {scores['solute'].n_unique()} solutes, in points"
    print_table(title, ["Measured", "RMSE", "MAE", "Coverage", "Width"], rows)
    print(f"\nTrue yields average {true.mean():.0f}%, and vary by {rmse(true - true.mean()):.1f}.")


BENCHMARKS = {"replay": (replay, report_replay), "yields": (yields, report_yields)}


def main(data: Path, folds: list[int], retrain: bool, names: list[str]) -> None:
    rows = load_bigsoldb(data)
    fold_of_row = rows.conditions.folds
    scores: dict[tuple[str, int], pl.DataFrame] = {}
    for fold in folds:
        test = rows.take(np.flatnonzero(fold_of_row == fold))
        model = fold_model(data, fold, retrain)
        for name in names:
            scores[name, fold] = pl.concat(map(pl.DataFrame, BENCHMARKS[name][0](model, test)))
    for some in filter(None, ([fold for fold in folds if fold], [0] * (0 in folds))):
        for name in names:
            BENCHMARKS[name][1](f"Folds {some}", pl.concat(scores[name, fold] for fold in some))


if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("data", type=Path, help="the data folder")
    parser.add_argument("--folds", type=int, nargs="+", default=[1, 2, 3, 4])
    parser.add_argument("--retrain", action="store_true", help="ignore cached models")
    everything = [*BENCHMARKS, "speed"]
    parser.add_argument("--only", nargs="+", choices=everything, default=everything)
    arguments = parser.parse_args()
    if on_folds := [name for name in arguments.only if name in BENCHMARKS]:
        main(arguments.data, arguments.folds, arguments.retrain, on_folds)
    if "speed" in arguments.only:
        planning_speed.main()
