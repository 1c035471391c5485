"""How `solvus predict` scales with rows, cores and solvents, in time and in memory.

python -m benchmarks.scaling DATA [--rows 500000] [--molecules 30000]

Each figure is of the whole command, start-up included. Run it on a quiet machine.
"""

import argparse
import tempfile
from pathlib import Path

import polars as pl

from benchmarks.costs import SOLVUS, Cost, cost_of
from benchmarks.harness import print_table


def prediction_cost(library: Path, solvent: str, cores: int) -> Cost:
    options = "--solvent", solvent, "--jobs", cores, "-o", "out.csv"
    return cost_of([SOLVUS, "predict", library, *options], library.parent, cores)


def first_rows(source: Path, rows: int, folder: Path) -> Path:
    path = folder / f"{source.name.partition('.')[0]}-{rows}.csv"
    pl.read_csv(source).head(rows).write_csv(path)
    return path


def main(data: Path, rows: int, molecules: int, folder: Path) -> None:
    moses = data / "libraries/moses_500k.csv.gz"
    tenth, whole = (first_rows(moses, count, folder) for count in (rows // 10, rows))
    euos = folder / "euos.csv"
    structures = pl.read_csv(data / "libraries/euos_unlabelled.csv.gz").head(molecules)
    structures.write_csv(euos)
    runs = [
        ("MOSES", rows // 10, "ethanol", 2, tenth),
        ("MOSES", rows, "ethanol", 2, whole),
        ("MOSES", rows // 10, "ethanol", 1, tenth),
        ("EUOS", structures.height, "ethanol", 2, euos),
        ("EUOS", structures.height, "all", 2, euos),
    ]
    costs = [prediction_cost(path, solvent, cores) for *_, solvent, cores, path in runs]
    print_table(
        "Runs",
        ["Library", "Molecules", "Solvent", "Cores", "Seconds", "Main, MB", "A worker, MB"],
        [
            [name, f"{count:,}", solvent, cores, f"{seconds:.1f}", f"{own:.0f}", f"{worker:.0f}"]
            for (name, count, solvent, cores, _), (seconds, own, worker, _) in zip(
                runs, costs, strict=True
            )
        ],
    )
    small, large, one_core, one_solvent, every_solvent = costs
    ratios = {
        "Ten times the rows: time": large.seconds / small.seconds,
        "Ten times the rows: memory of the largest process": large.memory / small.memory,
        "Two cores against one: speed": one_core.seconds / small.seconds,
        "All catalogue solvents against one: time": every_solvent.seconds / one_solvent.seconds,
    }
    print_table("Ratios", ["What", "Times"], [[name, f"{x:.2f}"] for name, x in ratios.items()])


if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("data", type=Path, help="the data folder")
    parser.add_argument("--rows", type=int, default=500_000, help="of MOSES, and a tenth of them")
    parser.add_argument("--molecules", type=int, default=30_000, help="of EUOS, in every solvent")
    arguments = parser.parse_args()
    with tempfile.TemporaryDirectory() as scratch:
        main(arguments.data, arguments.rows, arguments.molecules, Path(scratch))
