"""Parts of `benchmarks.accuracy`: ranking solvents, the temperature's effect, and melting data."""

import numpy as np
import polars as pl
from scipy.stats import spearmanr

from benchmarks.harness import log_x, near_room, print_table
from solvus.arrays import Floats, group_rows, joint_codes
from solvus.models.conditions import FUSION_ENTHALPY, MELTING_POINT, Dataset, warmth
from solvus.models.model import Model
from solvus.sampling.metrics import resampled, rmse, rmse_estimate

_LEAST_SPAN_K = 20


def rankings(test: Dataset, predicted: Floats, baseline: Floats) -> pl.DataFrame:
    return pl.DataFrame(
        {
            "solute": test.conditions.identities[rows[0]],
            "ours": spearmanr(predicted[rows], test.values[rows]).statistic,
            "theirs": spearmanr(baseline[rows], test.values[rows]).statistic,
        }
        for rows in near_room(test.conditions)
    )


def _ends_of_series(data: Dataset) -> np.ndarray:
    """The coldest and the hottest row of each series that spans enough; (2, series)."""
    kelvin = data.conditions.kelvin
    series = group_rows(joint_codes(data.conditions.pair, data.series))
    ends = np.array([rows[[kelvin[rows].argmin(), kelvin[rows].argmax()]] for rows in series]).T
    is_wide = np.ptp(kelvin[ends], axis=0) >= _LEAST_SPAN_K
    return ends[:, is_wide & data.conditions.is_single_component[ends[0]]]


def hot_to_cold(train: Dataset, test: Dataset, predicted: Floats) -> pl.DataFrame:
    """Errors in log10 of hot over cold x: ours, and those of the best single slope."""

    def rise(values: Floats, ends: np.ndarray) -> Floats:
        return values[ends[1]] - values[ends[0]]

    known, ends = _ends_of_series(train), _ends_of_series(test)
    spans = rise(warmth(train.conditions.kelvin), known)
    slope = spans @ rise(log_x(train.values), known) / (spans @ spans)
    truth = rise(log_x(test.values), ends)
    return pl.DataFrame(
        {
            "solute": test.conditions.identities[ends[0]],
            "ours": rise(log_x(predicted), ends) - truth,
            "theirs": slope * rise(warmth(test.conditions.kelvin), ends) - truth,
        }
    )


def given_melting_data(model: Model, test: Dataset, without: Floats) -> pl.DataFrame:
    conditions, truth = test.conditions, log_x(test.values)
    forecast = model.forecast(conditions)
    errors = pl.DataFrame(
        {
            "solute": conditions.identities,
            "ours": log_x(forecast.mean) - truth,
            "theirs": log_x(without) - truth,
            "covered": abs(forecast.mean - test.values)
            <= model.half_width(forecast, forecast.variance),
            "has_enthalpy": np.isfinite(conditions.column(FUSION_ENTHALPY)),
        }
    )
    return errors.filter(
        np.isfinite(conditions.column(MELTING_POINT)) & conditions.is_single_component
    )


def _compared(name: str, errors: pl.DataFrame, other: str) -> list[object]:
    solutes, ours, theirs = (errors[key] for key in ("solute", "ours", "theirs"))
    gain = resampled(lambda a, b: 1 - np.sqrt(a / b), solutes, ours**2, theirs**2)
    return [
        name,
        solutes.n_unique(),
        f"{rmse_estimate(ours, solutes):.3f}",
        f"{rmse(theirs):.3f}, {other}",
        f"{gain:.0%}",
    ]


def report_aspects(
    title: str, ranks: pl.DataFrame, ratios: pl.DataFrame, melting: pl.DataFrame
) -> None:
    spearman = resampled(np.asarray, ranks["solute"], ranks["ours"])
    rows = [
        [
            "Ranking: mean Spearman",
            ranks.height,
            f"{spearman:.3f}",
            f"{ranks['theirs'].mean():.3f}, LightGBM",
            "",
        ],
        _compared("Hot over cold: RMSE", ratios, "one slope"),
        _compared("Given melting data: RMSE", melting, "without"),
        _compared("Of those, with an enthalpy", melting.filter("has_enthalpy"), "without"),
    ]
    print_table(title, ["Test", "Solutes", "solvus", "Against", "Lower by"], rows)
    print(f"\nCoverage, given melting data: {melting['covered'].mean():.1%}")
