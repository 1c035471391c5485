import gzip
import subprocess
import sys

import numpy as np
import pandas as pd
import polars as pl
import pytest
from polars.testing import assert_frame_equal

import solvus
from solvus.api import predict_batches
from solvus.chemistry.solvents import catalogue
from solvus.errors import SolvusError
from solvus.tables import parts
from solvus.tables.options import Columns
from solvus.tables.reading import read_table
from tests.faulty import CRASHES, HANGS, RAISES, WAITS, faulty_model, library, until

OURS = ["predicted", "lower", "upper", "unit", "status", "note"]
# In each, a late row changes how the early ones are read.
DECIDED_LATE = {
    "decimal comma": "smiles;T (K);x\nCCO;298,150;1\nCCN;298;1\nCCC;299;1\nCCS;300,5;1\n",
    "percentages": "smiles,solvent,ethanol (v/v)\n"
    + "".join(f"CCO,ethanol:water,{share}\n" for share in (1, 0.5, 0, 70)),
    "types": "smiles,id,n,\nCCO,1,1.5,\nCCN,2,2.5,\nCCC,007,,\nCCS,4,4.5,late\nNote: all dry\n",
    "faults": "smiles,name\nCCO,a\nCCN,b\n\nCCC,c\nCCS,1,2\nc1ccnc1,é\n",
}


@pytest.fixture
def small_batches(monkeypatch):
    monkeypatch.setattr(predict_batches, "_BATCH_ROWS", 5)


def alike(one, other):
    assert_frame_equal(one, other, rel_tol=2e-5)


@pytest.mark.parametrize("text", DECIDED_LATE.values(), ids=DECIDED_LATE)
def test_parts_give_what_the_whole_gives(write, monkeypatch, text):
    path = write("l.csv", text)
    whole = solvus.predict(path)
    assert whole["status"].to_list()[:3].count("error") == 0
    monkeypatch.setattr(parts, "PART_ROWS", 1)
    alike(solvus.predict(path), whole)


def test_what_the_whole_refuses_its_parts_refuse(write, monkeypatch):
    monkeypatch.setattr(parts, "PART_ROWS", 1)
    with pytest.raises(SolvusError, match="mix Celsius and kelvin"):
        solvus.predict(write("l.csv", "smiles,T\nCCO,25\nCCN,298\n"))
    rows = "smiles,solvent,w1,x1\n" + "CCO,ethanol:water,0.5,0.5\n" * 2
    with pytest.raises(SolvusError, match="lines 2, 3: the compositions contradict"):
        solvus.predict(write("l.csv", rows))


def test_a_field_that_only_the_last_record_has_is_a_column(write, examples, monkeypatch):
    records = (examples / "library.sdf").read_text().split("$$$$\n")[:3]
    path = write("l.sdf.gz", gzip.compress(("$$$$\n".join(records) + "> <lot>\n7\n").encode()))
    monkeypatch.setattr(parts, "PART_ROWS", 1)
    result = solvus.predict(path, solvent=["water", "ethanol"])
    assert result["lot"].to_list() == [None] * 4 + [7] * 2
    assert result["smiles"][::2].equals(read_table(path, Columns()).frame["smiles"])
    assert result["smiles"][0] == "CC(=O)Nc1ccc(O)cc1"


@pytest.mark.parametrize("ending", ["csv", "tsv.gz", "parquet", "json", "xlsx"])
def test_a_file_written_in_parts_holds_the_frame(tmp_path, small_batches, ending):
    table = {"smiles": [*library(11), "c1ccnc1"], "name": ["=1+1", *"abcdefghij", "µ"]}
    path = tmp_path / f"out.{ending}"
    counts = solvus.predict(table, output=path)
    expected = solvus.predict(table)
    assert dict(counts.rows())["error"] == 1 and counts["rows"].sum() == 12
    written = pl.read_json(path) if ending == "json" else read_table(path, Columns()).frame
    columns = "smiles", "name", pl.col("predicted").cast(float), "status"
    assert written.select(columns).equals(expected.select(columns))
    assert list(tmp_path.iterdir()) == [path]


def test_several_solvents_give_what_each_gives_alone():
    table = {"smiles": ["aspirin", "c1ccnc1", "[Na+].[Cl-]"], "mp": ["20", "", "x"], "T": [30] * 3}
    names = ["water", "xylene", "ethanol:water 1:1 v/v", "sulfolane", "smiles:CCCCCCCCCCCCS"]
    grid = solvus.predict(table, solvent=names)
    assert grid.columns == [*table, "solvent", *OURS]
    for place, name in enumerate(names):
        alike(grid[place :: len(names)].drop("solvent"), solvus.predict(table, solvent=name))


def test_the_command_takes_every_solvent_or_some(run, write, tmp_path):
    path, out = write("l.smi", "CCO\n"), tmp_path / "out.csv"
    assert run("predict", path, "--solvent", "all", "-o", out)[0] == 0
    assert pl.read_csv(out)["solvent"].to_list() == [each.name for each in catalogue()]
    assert run("predict", path, "--solvent", "IPA", "--solvent", "water", "-o", out)[0] == 0
    assert pl.read_csv(out).height == 2


def test_python_objects_stay_in_their_rows(monkeypatch):
    monkeypatch.setattr(predict_batches, "_FEW_ROWS", 0)
    table = pd.DataFrame({"smiles": ["CCO", "CCN"], "thing": [object(), lambda: 0]})
    assert solvus.predict(table, jobs=1)["thing"].to_list() == table["thing"].to_list()


def test_an_exception_costs_only_its_row():
    structures = library(20)
    result = solvus.predict([*structures[:7], RAISES, *structures[7:]], model=faulty_model())
    assert result["note"][7].startswith("row 8: the prediction failed (OverflowError")
    alike(result.filter(pl.col("smiles") != RAISES), solvus.predict(structures))


def test_a_crash_and_a_hang_cost_only_their_rows(monkeypatch):
    monkeypatch.setattr(predict_batches, "ROW_SECONDS", 3)
    # One large structure is enough to keep a small table out of the caller's process.
    structures = [HANGS, "C" * 160, CRASHES, "CCO"]
    result = solvus.predict(structures, model=faulty_model(), jobs=1)
    assert "crashed" in result["note"][2] and "longer than the limit" in result["note"][0]
    alike(result[1::2], solvus.predict(structures[1::2]))


def test_measurements_are_reported_from_workers(monkeypatch, small_batches, caplog):
    monkeypatch.setattr(predict_batches, "_FEW_ROWS", 0)
    solutes = ["aspirin", "aspirin", "urea"]
    measured = {"solute": solutes, "solvent": ["water"] * 3, "solubility (g/L)": [4, 4, 500]}
    result = solvus.predict([*library(7), "aspirin"], measured=measured, jobs=1)
    assert "measured in this solvent" in result["note"][7]
    assert "1 of 3 measurements are of other" in caplog.text and "row 2: it repeats" in caplog.text


RUN = """
import sys, pathlib, solvus
from solvus.api import predict_batches
from tests.faulty import faulty_model
predict_batches._BATCH_ROWS = 5
folder = pathlib.Path(sys.argv[1])
solvus.predict(folder / "l.smi", output=folder / "out.csv", model=faulty_model(folder), jobs=1)
"""


def test_a_killed_run_leaves_no_result_and_resumes(write, tmp_path, examples):
    structures = [*library(10), WAITS, "CCO"]
    path = write("l.smi", "\n".join(structures))
    command = [sys.executable, "-c", RUN, tmp_path]
    with subprocess.Popen(command, cwd=examples.parent) as process:
        try:
            until(lambda: list(tmp_path.glob("waiting-*")))
        finally:
            process.kill()
    assert not (tmp_path / "out.csv").exists()
    [journal] = tmp_path.glob(".out.csv.*")
    journal.write_bytes(journal.read_bytes()[:-3])  # as if it died while noting its second batch
    write("go", "")
    write("seen", "")
    subprocess.run(command, cwd=examples.parent, check=True)
    assert len((tmp_path / "seen").read_text().split()) == 7
    assert not list(tmp_path.glob(".out.csv.*"))
    alike(pl.read_csv(tmp_path / "out.csv").drop("note"), solvus.predict(path).drop("note"))


@pytest.mark.parametrize("change", [None, "input", "solvent", "measured", "model"])
def test_only_the_same_run_resumes(write, tmp_path, small_batches, caplog, examples, change):
    caplog.set_level("INFO")
    shipped = examples.parent / "src/solvus/shipped"
    sheet = "smiles,solvent,solubility (g/L)\nCOc1ccccc1,water,{}\n"
    options = {
        "source": write("l.smi", "\n".join([*library(6), "c1ccnc1"])),
        "measured": write("m.csv", sheet.format(1)),
        "model": write("m.solvus", (shipped / "default.solvus").read_bytes()),
    }
    with pytest.raises(SolvusError, match="1 of 7 rows"):
        solvus.predict(**options, output=tmp_path / "out.parquet", strict=True)
    if change == "input":
        write("l.smi", "\n".join([*library(6)[::-1], "c1ccnc1"]))
    elif change == "measured":
        write("m.csv", sheet.format(2))
    elif change == "model":
        write("m.solvus", (shipped / "cosmo.solvus").read_bytes())
    elif change == "solvent":
        options["solvent"] = "ethanol"
    solvus.predict(**options, output=tmp_path / "out.parquet")
    assert ("Resuming" in caplog.text) == (change is None)
    assert pl.read_parquet(tmp_path / "out.parquet").equals(solvus.predict(**options))
    assert not list(tmp_path.glob(".out*"))


def test_a_result_too_long_for_a_workbook_is_refused_before_any_work(tmp_path):
    with pytest.raises(SolvusError, match="workbook's limit"):
        solvus.predict(np.full(11_000, RAISES), solvent="all", output=tmp_path / "out.xlsx")
