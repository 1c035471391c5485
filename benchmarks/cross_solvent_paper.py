"""The study of Vassileiou et al. on its public rows. The forests take about 45 core-minutes.

python -m benchmarks.cross_solvent_paper DATA [--parts forests gp open trained]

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
from solvus.chemistry.molecules import parse_molecule
from solvus.models.recipes import find_recipe
from solvus.sampling.folds import FOLD_COUNT, fold_of
from solvus.sampling.metrics import rmse_estimate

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
OPEN_TREES = 300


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
    forest = replace(find_recipe("rf-hybrid"), trees=OPEN_TREES)
    for scheme, recipes in (
        ("solute", ["gp", "gp-hybrid", forest]),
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


def trained_models(table: Path, jobs: int | None) -> None:
    """Models as `train` makes them, on new solutes. `benchmarks.external` has the default."""
    rows = pl.read_csv(table, infer_schema_length=None)
    identities = [parse_molecule(smiles).identity for smiles in rows["solute_smiles"]]
    rows = rows.with_columns(
        identity=pl.Series(identities),
        fold=pl.Series(map(fold_of, identities)),
    )
    learning = {key: value for key, value in READING.items() if key != "baseline"}
    asking = {key: READING[key] for key in ("solute_column", "solvent_column", "temperature")}

    def predicted(model: object, some: pl.DataFrame) -> pl.DataFrame:
        return solvus.predict(some, model=model, unit=READING["target_unit"], jobs=1, **asking)

    results = {"shipped `cosmo`": predicted("cosmo", rows)}
    for name in ("gp", "gp-hybrid", "rf"):
        recipe = replace(find_recipe(name), trees=DRIP_TREES)
        results[f"`{name}`"] = pl.concat(
            predicted(
                solvus.train(
                    rows.filter(pl.col("fold") != fold), recipe=recipe, jobs=jobs, **learning
                ),
                rows.filter(fold=fold),
            )
            for fold in range(FOLD_COUNT)
        )
    truth = pl.col(str(READING["target"]))
    summary = []
    for name, result in results.items():
        scored = result.drop_nulls("predicted").with_columns(
            error=pl.col("predicted") - truth, is_covered=truth.is_between("lower", "upper")
        )
        summary.append(
            [
                name,
                scored["identity"].n_unique(),
                f"{rmse_estimate(scored['error'], scored['identity']):.2f}",
                f"{scored['is_covered'].mean():.0%}",
                f"{(scored['upper'] - scored['lower']).mean():.2f}",
            ]
        )
    header = ["Model", "Solutes", "RMSE", "Coverage", "Width"]
    print_table("Trained models, five folds of solutes", header, summary)


PARTS = {"forests": forests, "gp": gp, "open": open_features, "trained": trained_models}

if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("data", type=Path, help="the data folder")
    parser.add_argument("--parts", nargs="+", choices=PARTS, default=list(PARTS))
    parser.add_argument("--jobs", type=int)
    arguments = parser.parse_args()
    for part in arguments.parts:
        PARTS[part](arguments.data / "organic/vassileiou2023.csv.gz", arguments.jobs)
