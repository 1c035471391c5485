"""Cold start and throughput, in turn with the peers, on the same cores and molecules.

python -m benchmarks.speed DATA --peers VENV

VENV is a virtual environment with chemprop and mordredcommunity installed.
"""

import argparse
import os
import statistics
import subprocess
import sys
import tempfile
import time
from pathlib import Path

import polars as pl

from benchmarks.harness import print_table

LIBRARY_SIZES = (1000, 20_000)
MORDRED_MOLECULES = 400
COLD_RUNS = 7

# fastsolv computes Mordred's 2D descriptors before its networks run: a floor on its cost.
# Mordred's own pool gains nothing from a second core, so each process gets a share of the list.
MORDRED = """
import multiprocessing, sys, time
from mordred import Calculator, descriptors
from rdkit import Chem
calculator = Calculator(descriptors, ignore_3D=True)
def count(smiles):
    return len(calculator(Chem.MolFromSmiles(smiles)))
with multiprocessing.get_context("fork").Pool(int(sys.argv[2])) as pool:
    start = time.perf_counter()
    pool.map(count, open(sys.argv[1]).read().split()[1:], chunksize=5)
    print(time.perf_counter() - start)
"""
SOLVUS = """
import sys, time, solvus
solvus.predict(["c1ccccc1C(=O)O"], solvent="ethanol")
start = time.perf_counter()
solvus.predict(sys.argv[1], solvent="ethanol", jobs=int(sys.argv[2]))
print(time.perf_counter() - start)
"""


def run(*command: object, folder: Path, threads: int | None = None) -> tuple[float, str]:
    """The seconds that a command takes, and what it prints."""
    limit = {"OMP_NUM_THREADS": str(threads), "POLARS_MAX_THREADS": str(threads)} if threads else {}
    start = time.perf_counter()
    result = subprocess.run(
        list(map(str, command)),
        cwd=folder,
        env=os.environ | limit,
        capture_output=True,
        text=True,
        check=True,
    )
    return time.perf_counter() - start, result.stdout


def cold_start(solvus: Path, peers: Path, structures: pl.DataFrame, folder: Path) -> None:
    chemprop = peers / "chemprop"
    structures.head(60).with_row_index("y").select("smiles", "y").write_csv(folder / "train.csv")
    structures.head(1).write_csv(folder / "one.csv")
    run(chemprop, "train", "-i", "train.csv", "-o", "peer", "--epochs", 3, folder=folder)
    commands = {
        "`chemprop predict`, one molecule": (
            chemprop, "predict", "-i", "one.csv", "--model-paths", "peer/model_0/best.pt",
        ),
        "`solvus screen paracetamol`": (solvus, "screen", "paracetamol"),
        "`solvus screen`, with measurements, to XLSX": (
            solvus, "screen", "CC(=O)Nc1ccc(O)cc1", "-o", "screen.xlsx", "--measured",
            Path(__file__).parent.parent.resolve() / "examples/paracetamol.csv",
        ),
        "`solvus predict`, one molecule": (solvus, "predict", "one.csv"),
    }  # fmt: skip
    runs = [
        [run(*command, folder=folder)[0] for command in commands.values()] for _ in range(COLD_RUNS)
    ]
    seconds = [statistics.median(column) for column in zip(*runs, strict=True)]
    rows = [
        [name, f"{each:.2f}", f"{seconds[0] / each:.1f}"]
        for name, each in zip(commands, seconds, strict=True)
    ]
    print_table("Cold start", ["Command", "Seconds", "Times faster than chemprop"], rows)


def throughput(solvus: Path, peers: Path, structures: pl.DataFrame, folder: Path) -> None:
    for size in (MORDRED_MOLECULES, *LIBRARY_SIZES):
        structures.head(size).write_csv(folder / f"{size}.csv")
    rows = []
    for cores in (1, 2):

        def rate(python: Path, script: str, size: int, cores: int = cores) -> float:
            return size / float(
                run(python, "-c", script, f"{size}.csv", cores, folder=folder, threads=1)[1]
            )

        rates = {"Mordred alone": rate(peers / "python", MORDRED, MORDRED_MOLECULES)}
        for size in LIBRARY_SIZES:
            rates[f"`solvus.predict`, {size:,}"] = rate(Path(sys.executable), SOLVUS, size)
        command = (
            solvus,
            "predict",
            f"{size}.csv",
            "--solvent",
            "ethanol",
            "--jobs",
            cores,
            "-o",
            "out.csv",
        )
        rates[f"`solvus predict`, {size:,}, start-up included"] = (
            size / run(*command, folder=folder, threads=cores)[0]
        )
        rows += [
            [name, cores, f"{each:,.0f}", f"{each / rates['Mordred alone']:.0f}"]
            for name, each in rates.items()
        ]
    print_table("Throughput", ["Program", "Cores", "Molecules a second", "Times Mordred"], rows)


if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("data", type=Path, help="the data folder")
    parser.add_argument("--peers", type=Path, required=True)
    arguments = parser.parse_args()
    library = pl.read_csv(arguments.data / "libraries/euos_unlabelled.csv.gz").select("smiles")
    library = library.unique(maintain_order=True).sample(fraction=1.0, shuffle=True, seed=1)
    with tempfile.TemporaryDirectory() as scratch:
        for benchmark in (cold_start, throughput):
            benchmark(
                Path(sys.executable).with_name("solvus"),
                arguments.peers.resolve() / "bin",
                library,
                Path(scratch),
            )
