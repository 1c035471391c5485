"""Each stated limit is refused in one line, by a process that is capped in memory and time."""

import gzip
import json
import os
import subprocess
import sys
import zipfile
from itertools import combinations

import openpyxl
import polars as pl
import pytest

import solvus
from solvus.errors import SolvusError
from solvus.parallel import ONE_THREAD
from tests.synthetic import synthetic_assay

CAPPED = """
import json, resource, sys
resource.setrlimit(resource.RLIMIT_CPU, (60, 60))
resource.setrlimit(resource.RLIMIT_DATA, (2 * 1024**3,) * 2)
from solvus.cli.main import main
for arguments in json.loads(sys.argv[1]):
    assert main(arguments) == 1, arguments
"""


def stating_size(path, name, size):
    with zipfile.ZipFile(path, "w") as archive:
        archive.writestr(name, "{}")
        archive.getinfo(name).file_size = size


def dense_structure(atoms):
    bonds = list(enumerate(combinations(range(atoms), 2), start=100))
    return ".".join(
        "[Fe]" + "".join(f"%({number})" for number, ends in bonds if atom in ends)
        for atom in range(atoms)
    )


@pytest.mark.skipif(sys.platform != "linux", reason="the caps are Linux's")
def test_every_limit_is_refused_under_a_cap(tmp_path, write):
    write("l.smi", "CCO\n")
    write("bomb.csv.gz", gzip.compress(b"C\n" * 5_000_000) * 300)
    write("line.csv", "C" * 10_000_001)
    write("wide.csv", "smiles" + ",a" * 20_000)
    write("record.sdf", ("C" * 999 + "\n") * 10_100)
    write("recipe.toml", "#" * 11 * 1024**2)
    write("many.csv", "solvent,S (g/L)\n" + "".join(f"water,{n}\n" for n in range(1, 1002)))
    with (tmp_path / "huge.csv").open("wb") as sparse:
        sparse.truncate(3 * 1024**3)
    pl.DataFrame({"smiles": ["C"] * 500_001, "S (uM)": 1}).write_parquet(tmp_path / "assay.parquet")
    stating_size(tmp_path / "bomb.xlsx", "xl/worksheets/sheet1.xml", 2 * 1024**3)
    stating_size(tmp_path / "bomb.solvus", "weights.npy", 3 * 1024**3)
    stating_size(tmp_path / "wordy.solvus", "manifest.json", 1024**3)
    book = openpyxl.Workbook()
    book.active["A1"], book.active["XFD1048576"] = "smiles", "stray"
    book.save(tmp_path / "stray.xlsx")
    limits = {
        "limit is 500": ["screen", "C" * 501],
        "limit is 500 heavy": ["screen", "C" * 10_001],
        "limit is 100": ["screen", dense_structure(30)],
        "limit is 1000 measurements": ["screen", "urea", "--measured", "many.csv"],
        "200 times its size": ["predict", "bomb.csv.gz"],
        "line longer than the limit": ["predict", "line.csv"],
        "20,000 columns": ["predict", "wide.csv"],
        "record is longer than the limit": ["predict", "record.sdf"],
        "holds more than the limit of 2 GB": ["check", "huge.csv"],
        "limit of 1 GB": ["predict", "bomb.xlsx"],
        "row 1048576 and column XFD": ["predict", "stray.xlsx"],
        "unpacks to more than the limit of 2 GB": ["predict", "l.smi", "--model", "bomb.solvus"],
        "limit of 50 MB": ["predict", "l.smi", "--model", "wordy.solvus"],
        "limit of 10 MB": ["train", "many.csv", "--recipe", "recipe.toml", "-o", "m"],
        "500,000 rows": ["train", "assay.parquet", "--recipe", "consensus-quick", "-o", "m"],
    }
    result = subprocess.run(
        [sys.executable, "-c", CAPPED, json.dumps(list(limits.values()))],
        cwd=tmp_path,
        env=os.environ | ONE_THREAD,
        capture_output=True,
        text=True,
    )
    assert result.returncode == 0, result.stderr
    for limit, message in zip(limits, result.stderr.splitlines(), strict=True):
        assert limit in message


def test_an_assay_needs_twenty_compounds():
    table = synthetic_assay().unique("smiles", maintain_order=True).head(19)
    with pytest.raises(SolvusError, match="at least 20 compounds"):
        solvus.train(table, recipe=solvus.Recipe(members=["linear:physchem"]), jobs=1)
