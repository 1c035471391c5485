"""The study of Vassileiou et al. on its public rows. The forests take about 45 core-minutes.

python -m benchmarks.cross_solvent_paper DATA [--parts forests gp open]

Reports are left in .cache/benchmarks/paper, and a run that is stopped resumes from there.
"""

import argparse
import subprocess
import sys
import time
from dataclasses import replace
from pathlib import Path

import polars as pl

import solvus
from benchmarks.harness import CACHE, print_table
from solvus.models.recipes import find_recipe

COSMOTHERM = "cosmo_solubility_g_100g_log"
READING = {
    "solute_column": "solute_smiles",
    "solvent_column": "solvent_smiles",
    "temperature": 25,
    "target": "solubility_g_100g_log",
    "target_unit": "log10 g/100g",
    "baseline": COSMOTHERM,
}
FOLDER = CACHE / "paper"
# Each of these 1,700 refits has fewer trees than the paper's; averaging over draws hides that.
DRIP_TREES, DRIP_DRAWS = 100, 4


def show(title: str, metrics: pl.DataFrame) -> None:
    header = [
        "Recipe",
        "Scheme",
        "r",
        "Rows",
        "RMSE",
        "Per draw",
        "MAE",
        "R²",
        "FI",
        "Ranking",
        "COSMOtherm",
    ]
    rows = [
        [
            *(row[key] for key in ("recipe", "scheme", "r", "n")),
            "{rmse:.3f} ({rmse_lower:.2f} to {rmse_upper:.2f})".format(**row),
            *(
                f"{row[key]:.3f}"
                for key in ("rmse_per_draw", "mae", "r2", "fi", "spearman", "baseline_rmse")
            ),
        ]
        for row in metrics.iter_rows(named=True)
    ]
    print_table(title, header, rows)


def forests(table: Path, jobs: int | None) -> None:
    pure = replace(
        find_recipe(Path(__file__).parent.parent / "examples/moe_forest.toml"), name="RF-pure"
    )
    both = [replace(pure, name="RF-hybrid", features=[COSMOTHERM]), pure]
    for scheme in ("kfold", "solute", "dripfeed"):
        recipes = (
            [replace(each, trees=DRIP_TREES) for each in both] if scheme == "dripfeed" else both
        )
        result = solvus.validate(
            table,
            recipe=recipes,
            scheme=scheme,
            draws=DRIP_DRAWS,
            jobs=jobs,
            output=FOLDER / scheme,
            **READING,
        )
        show(f"The paper's forests: {scheme}", result.metrics)


def gp(table: Path, jobs: int | None) -> None:
    options = READING | {
        "recipe": "gp",
        "scheme": "dripfeed",
        "feature": COSMOTHERM,
        "output": FOLDER / "gp",
    }
    arguments = [
        str(part)
        for key, value in options.items()
        for part in (f"--{key.replace('_', '-')}", value)
    ]
    start = time.perf_counter()
    subprocess.run(
        [sys.executable, "-m", "solvus", "validate", table, *arguments],
        check=True,
        capture_output=True,
    )
    title = (
        f"gp with the COSMOtherm column: the whole command took {time.perf_counter() - start:.0f} s"
    )
    show(title, pl.read_csv(FOLDER / "gp/metrics.csv"))


def open_features(table: Path, jobs: int | None) -> None:
    for scheme, recipes in (
        ("solute", ["gp", "gp-hybrid", "rf-hybrid"]),
        ("dripfeed", ["gp-hybrid"]),
    ):
        result = solvus.validate(
            table,
            recipe=recipes,
            scheme=scheme,
            jobs=jobs,
            output=FOLDER / f"open_{scheme}",
            **READING,
        )
        show(f"Without COSMOtherm: {scheme}", result.metrics)


PARTS = {"forests": forests, "gp": gp, "open": open_features}

if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("data", type=Path, help="the data folder")
    parser.add_argument("--parts", nargs="+", choices=PARTS, default=list(PARTS))
    parser.add_argument("--jobs", type=int)
    arguments = parser.parse_args()
    for part in arguments.parts:
        PARTS[part](arguments.data / "organic/vassileiou2023.csv.gz", arguments.jobs)
