"""Cold start and throughput, in turn with the peers, on the same two cores and molecules.

python -m benchmarks.speed DATA --peers VENV

VENV is a virtual environment with chemprop and mordredcommunity installed.
"""

import argparse
import statistics
import sys
import tempfile
from pathlib import Path

import polars as pl
from rdkit import Chem

from benchmarks.costs import SOLVUS, cost_of, new_molecules
from benchmarks.harness import print_table

LIBRARY, TRIAL, MORDRED_MOLECULES = 30_000, 3000, 600
COLD_RUNS = 3
CHEMPROP_OPTIONS = [
    [*featuriser, "--batch-size", batch, "--num-workers", workers]
    for featuriser, batch, workers in (
        ([], 64, 1),
        (["--use-cuikmolmaker-featurization"], 64, 0),
        (["--use-cuikmolmaker-featurization"], 64, 1),
        (["--use-cuikmolmaker-featurization"], 256, 0),
    )
]

# Each prints the seconds that two processes, already started, take to do `work` on a list.
STAGE = """
import multiprocessing, sys, time
from rdkit import Chem
{}
with multiprocessing.get_context("fork").Pool(2) as pool:
    start = time.perf_counter()
    pool.map(work, open(sys.argv[1]).read().split()[1:], chunksize=int(sys.argv[2]))
    print(time.perf_counter() - start)
"""
# fastsolv computes Mordred's 2D descriptors before its networks run: a floor on its cost.
MORDRED = """
from mordred import Calculator, descriptors
calculator = Calculator(descriptors, ignore_3D=True)
def work(smiles): calculator(Chem.MolFromSmiles(smiles))
"""
PARSING = "def work(smiles): Chem.MolFromSmiles(smiles)"
STANDARDISING = """
from solvus.chemistry.molecules import parse_molecule
def work(smiles): parse_molecule(smiles).parent
"""


def chemprop(peers: Path, name: str, *options: object) -> list[object]:
    model = "peer/model_0/best.pt"
    return [peers / "chemprop", "predict", "-i", name, "--model-paths", model, *options]


def cold_start(peers: Path, folder: Path) -> list[float]:
    """Prints the table, and returns the seconds of chemprop and of solvus for one molecule."""
    measured = Path(__file__).parent.parent.resolve() / "examples/paracetamol.csv"
    commands = {
        "`chemprop predict`, one molecule": chemprop(peers, "1.csv"),
        "`solvus predict`, one molecule": [SOLVUS, "predict", "1.csv"],
        "`solvus screen paracetamol`": [SOLVUS, "screen", "paracetamol"],
        "`solvus screen`, with measurements, to XLSX": [
            *(SOLVUS, "screen", "CC(=O)Nc1ccc(O)cc1", "-o", "screen.xlsx", "--measured", measured)
        ],
    }
    runs = [[cost_of(each, folder).seconds for each in commands.values()] for _ in range(COLD_RUNS)]
    seconds = [statistics.median(column) for column in zip(*runs, strict=True)]
    rows = [
        [name, f"{each:.2f}", f"{seconds[0] / each:.1f}"]
        for name, each in zip(commands, seconds, strict=True)
    ]
    print_table("Cold start", ["Command", "Seconds", "Times faster than chemprop"], rows)
    return seconds[:2]


def throughput(peers: Path, folder: Path, their_start: float, our_start: float) -> None:
    def stage(python: object, work: str, size: int, chunk: int) -> float:
        command = [python, "-c", STAGE.format(work), f"{size}.csv", chunk]
        return size / float(cost_of(command, folder).printed)

    def ours(name: str, solvent: str) -> float:
        command = [SOLVUS, "predict", name, "--solvent", solvent, "-o", "out.csv"]
        return LIBRARY / (cost_of(command, folder).seconds - our_start)

    def theirs(size: int, options: list[object]) -> float:
        return cost_of(chemprop(peers, f"{size}.csv", *options), folder).seconds

    fastest = min(CHEMPROP_OPTIONS, key=lambda options: theirs(TRIAL, options))
    rates = {
        "Mordred alone": stage(peers / "python", MORDRED, MORDRED_MOLECULES, 5),
        "`chemprop predict`": LIBRARY / (theirs(LIBRARY, fastest) - their_start),
        "`solvus predict`, in ethanol": ours(f"{LIBRARY}.csv", "ethanol"),
        "The same in water": ours(f"{LIBRARY}.csv", "water"),
        "The same in ethanol, from Kekulé SMILES": ours("kekule.csv", "ethanol"),
        "Floor: parsing and standardising": stage(sys.executable, STANDARDISING, LIBRARY, 250),
        "Floor: RDKit's parsing alone": stage(sys.executable, PARSING, LIBRARY, 250),
    }
    mordred, peer, *_ = rates.values()
    rows = [
        [name, f"{x:,.0f}", f"{x / mordred:.0f}", f"{x / peer:.2f}"] for name, x in rates.items()
    ]
    header = ["Program", "Molecules a second", "Times Mordred", "Times chemprop"]
    print_table(f"Throughput; chemprop with {' '.join(map(str, fastest))}", header, rows)


def main(data: Path, peers: Path, folder: Path) -> None:
    library = new_molecules(data).head(LIBRARY)
    for size in (1, MORDRED_MOLECULES, TRIAL, LIBRARY):
        library.head(size).write_csv(folder / f"{size}.csv")
    redrawn = [
        Chem.MolToSmiles(Chem.MolFromSmiles(x), kekuleSmiles=True) for x in library["smiles"]
    ]
    pl.DataFrame({"smiles": redrawn}).write_csv(folder / "kekule.csv")
    library.head(60).with_row_index("y").select("smiles", "y").write_csv(folder / "train.csv")
    cost_of([peers / "chemprop", "train", "-i", "train.csv", "-o", "peer", "--epochs", 3], folder)
    throughput(peers, folder, *cold_start(peers, folder))


if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("data", type=Path, help="the data folder")
    parser.add_argument("--peers", type=Path, required=True)
    arguments = parser.parse_args()
    with tempfile.TemporaryDirectory() as scratch:
        main(arguments.data, arguments.peers.resolve() / "bin", Path(scratch))
