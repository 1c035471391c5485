"""The time and peak memory of every command and its Python function, on two cores.

python -m benchmarks.commands DATA

A command's time includes its start. A function's is that of its call in a process that has
already screened one compound. `benchmarks.scaling` has 500,000 molecules.
"""

import argparse
import json
import sys
import tempfile
from collections.abc import Iterator
from pathlib import Path
from typing import Any

import polars as pl

from benchmarks.costs import SOLVUS, cost_of, new_molecules
from benchmarks.harness import print_table

FUNCTION = """
import json, sys, time, solvus
name, arguments, options = json.loads(sys.argv[1])
solvus.screen("c1ccccc1C(=O)O")
function, start = getattr(solvus, name), time.perf_counter()
function(*arguments, **options)
print(time.perf_counter() - start)
"""
CELECOXIB = "Cc1ccc(-c2cc(C(F)(F)F)nn2-c2ccc(S(N)(=O)=O)cc2)cc1"
# The command, its size in words, its arguments and its options.
Case = tuple[str, str, list[str], dict[str, Any]]


def cases(data: Path, folder: Path) -> Iterator[Case]:
    library = new_molecules(data)
    for size in (1, 1000, 30_000):
        library.head(size).write_csv(folder / f"{size}.csv")
        yield "predict", f"{size:,}", [f"{size}.csv"], {"output": "out.csv"}
    for model in ("cosmo", "kinetic", "euos"):
        options = {"model": model, "output": "out.csv"}
        yield "predict", f"1,000, `--model {model}`", ["1000.csv"], options
    yield "predict", "1,000, to XLSX", ["1000.csv"], {"output": "out.xlsx"}
    for size in (1000, 30_000):
        yield "check", f"{size:,}", [f"{size}.csv"], {}
    for name in ("screen", "suggest", "crystallize", "sigma"):
        yield name, "1", [CELECOXIB], {}
    yield "crystallize", "1, to HTML", [CELECOXIB], {"output": "plan.html"}
    yield "solvents", "", [], {}

    organic = pl.read_csv(data / "organic/bigsoldb.csv.gz").filter(temperature_K=298.15)
    organic.head(1000).write_csv(folder / "organic.csv")
    yield "train", "1,000 rows, `default`", ["organic.csv"], {"output": "lab.solvus"}
    yield "validate", "The same", ["organic.csv"], {"output": "study"}
    yield "explain", "That model", ["lab.solvus"], {"output": "explained"}
    aqueous = pl.read_csv(data / "aqueous/aqsoldb_tdc_split.csv.gz").sample(5000, seed=0)
    aqueous.select(smiles="Drug", **{"logS (mol/L)": "Y"}).write_csv(folder / "aqueous.csv")
    options = {"recipe": "consensus-quick", "output": "assay.solvus", "cache": "cache"}
    yield "train", "5,000 rows, `consensus-quick`", ["aqueous.csv"], options


def row(case: Case, folder: Path) -> list[object]:
    name, size, arguments, options = case
    flags = [word for key, value in options.items() for word in (f"--{key}", value)]
    command = cost_of([SOLVUS, name, *arguments, *flags], folder)
    fresh = options | ({"cache": "another cache"} if "cache" in options else {})
    function = cost_of(
        [sys.executable, "-c", FUNCTION, json.dumps([name, arguments, fresh])], folder
    )
    return [
        f"`{name}`",
        size,
        f"{command.seconds:.2f}",
        f"{float(function.printed):.2f}",
        f"{max(command.memory, function.memory):.0f}",
    ]


if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("data", type=Path, help="the data folder")
    with tempfile.TemporaryDirectory() as scratch:
        rows = [row(each, Path(scratch)) for each in cases(parser.parse_args().data, Path(scratch))]
    print_table("Commands", ["Job", "Molecules", "Command, s", "Function, s", "Peak, MB"], rows)
