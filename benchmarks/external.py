"""The default model on outside test sets, after one retraining without any of their solutes.

python -m benchmarks.external DATA [--retrain]
"""

import argparse
from functools import cache
from pathlib import Path

import numpy as np
import polars as pl
from thermo import Chemical

import solvus
from benchmarks.harness import folders_of, model_without, print_table
from solvus.arrays import Floats, group_rows
from solvus.chemistry.molecules import parse_molecule
from solvus.chemistry.solvents import match_solvent
from solvus.chemistry.temperatures import ROOM_K, ZERO_CELSIUS_K
from solvus.chemistry.units import parse_unit, solvent_amounts
from solvus.models.conditions import MELTING_POINT, Conditions
from solvus.models.model import Model
from solvus.models.refinement import Evidence, refine
from solvus.sampling.folds import short_hash
from solvus.sampling.metrics import rmse, rmse_estimate
from training.aqueous.data import CHALLENGE
from training.cosmo.data import EXTERNAL_SOLUTES, Folders

FASTSOLV = {"Leeds": ("organic/test_leeds", 0.95), "SolProp": ("organic/test_solprop", 0.83)}
DRAWS = 200
LEAST_ROWS = 5


def scores(name: str, result: pl.DataFrame, truth: pl.Series, elsewhere: float) -> list[object]:
    answered = result.with_columns(truth=truth).drop_nulls(["predicted", "truth"])
    errors = answered["predicted"] - answered["truth"]
    covered = answered["truth"].is_between(answered["lower"], answered["upper"])
    return [
        name,
        f"{answered.height} of {result.height}",
        f"{rmse_estimate(errors, answered['smiles']):.3f}",
        elsewhere,
        f"{covered.mean():.0%}",
    ]


@cache
def log_molarity(smiles: str, kelvin: float) -> float:
    """Of a pure solvent: from the catalogue, or else from `thermo`. NaN if neither knows it."""
    solvent = match_solvent(smiles).solvent
    if solvent.density_curve:
        return float(np.log10(1000 / solvent_amounts(solvent, kelvin).millilitres))
    try:
        return float(-np.log10(1000 * Chemical(f"smiles={smiles}").VolumeLiquid(kelvin, 1e5)))
    except (ValueError, TypeError):
        return np.nan


def organic(model: Model, folders: Folders, name: str) -> list[object]:
    """As fastsolv does, mol/L is taken to be x times the molarity of the pure solvent."""
    file, elsewhere = FASTSOLV[name]
    table = folders.table(file).rename({"solute_smiles": "smiles", "temperature": "temperature_K"})
    molarities = pl.Series(map(log_molarity, table["solvent_smiles"], table["temperature_K"]))
    result = solvus.predict(table.drop("logS"), model=model, unit="log10 x", jobs=1)
    return scores(name, result, (table["logS"] - molarities).fill_nan(None), elsewhere)


def challenge(model: Model, folders: Folders) -> list[list[object]]:
    table, rows = folders.table(CHALLENGE), []
    for key, name, best in (("SET1", "tight", 0.76), ("SET2", "loose", 1.06)):
        some = table.filter(SET=key)
        result = solvus.predict(some.select(smiles="SMILES"), model=model, unit="log10 mol/L")
        rows.append(scores(f"Challenge 2019, {name}", result, some["log S0"], best))
    return rows


def drip_fed(model: Model, table: pl.DataFrame, has_melting_points: bool) -> list[str]:
    """For r = 0 to 4: the error of the mean over draws, which is the paper's, and that of one."""
    melting_points = table["Tmelt_C"].to_numpy() + ZERO_CELSIUS_K
    conditions = Conditions.of(
        map(parse_molecule, table["solute_smiles"]),
        (match_solvent(text).solvent for text in table["solvent_smiles"]),
        ROOM_K,
        {MELTING_POINT: melting_points} if has_melting_points else {},
    )
    # Against the mole ratio this unit is a shift, so errors are the same in both.
    values = parse_unit("log10 g/100g").to_log_ratio(
        table["solubility_g_100g_log"].to_numpy(), *conditions.amounts()
    )
    forecast, random = model.forecast(conditions), np.random.default_rng(0)
    solutes = [rows for rows in group_rows(conditions.solute) if len(rows) >= LEAST_ROWS]
    scored = np.concatenate(solutes)
    cells = [f"{rmse((forecast.mean - values)[scored]):.3f}"]
    for count in range(1, 5):
        errors: Floats = np.full((DRAWS, len(values)), np.nan)
        for rows in solutes:
            for draw in errors:
                known, rest = np.split(random.permutation(rows), [count])
                posterior = refine(forecast, Evidence.exact(known, values[known], known))
                draw[rest] = posterior.at(rest)[0] - values[rest]
        averaged, squared = (np.nanmean(each[:, scored], axis=0) for each in (errors, errors**2))
        cells.append(f"{rmse(averaged):.3f}, {np.sqrt(squared.mean()):.3f}")
    return cells


def main(data: Path, retrain: bool) -> None:
    folders = folders_of(data)
    hidden = list(map(short_hash, folders.identities(EXTERNAL_SOLUTES)))
    model = model_without(data, "external", lambda rows: np.isin(rows.identities, hidden), retrain)
    rows = [*(organic(model, folders, name) for name in FASTSOLV), *challenge(model, folders)]
    print_table("Outside sets", ["Set", "Rows", "RMSE", "Best elsewhere", "Coverage"], rows)
    paper = folders.table("organic/vassileiou2023")
    rows = [
        [name, *drip_fed(model, paper, has_melting_points)]
        for name, has_melting_points in (
            ("Structure alone", False),
            ("With its melting points", True),
        )
    ]
    print_table("The cross-solvent paper", ["Input", "r = 0", "1", "2", "3", "4"], rows)


if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("data", type=Path, help="the data folder")
    parser.add_argument("--retrain", action="store_true", help="ignore the cached model")
    arguments = parser.parse_args()
    main(arguments.data, arguments.retrain)
