import json
import os
import subprocess
import sys

import openpyxl
import polars as pl
import pytest


def test_screen_prints_a_table_and_keeps_messages_apart(run, examples):
    status, out, err = run("screen", "paracetamol", "--measured", examples / "paracetamol.csv")
    assert status == 0
    [ethanol] = [line.split() for line in out.splitlines() if line.startswith("ethanol ")]
    assert float(ethanol[1]) == pytest.approx(145, rel=0.1)
    assert "CC(=O)Nc1ccc(O)cc1" in err and "ICH class 1" in err and "ICH class 1" not in out


def test_screen_to_a_workbook(run, examples, tmp_path):
    arguments = (
        "--measured",
        examples / "paracetamol.csv",
        "--temperature",
        40,
        "-o",
        tmp_path / "s.xlsx",
    )
    assert run("screen", "CC(=O)Nc1ccc(O)cc1", *arguments)[:2] == (0, "")
    sheet = openpyxl.load_workbook(tmp_path / "s.xlsx").active
    assert (sheet["A1"].value, sheet["B2"].value) == ("solvent", 40) and sheet.max_row > 80


def test_solvents_may_be_repeated_or_listed_and_temperatures_negative(run, tmp_path):
    arguments = (
        "--solvents",
        "IPA",
        "--solvents",
        "1,4-dioxane,N,N-dimethylformamide",
        "--temperature",
        -5,
    )
    run("screen", "urea", *arguments, "-o", tmp_path / "s.json")
    rows = json.loads((tmp_path / "s.json").read_text())
    assert {row["solvent"] for row in rows} == {
        "2-propanol",
        "1,4-dioxane",
        "N,N-dimethylformamide",
    }
    assert rows[0]["temperature_C"] == -5


def test_screen_takes_a_mol_file(run, examples, write):
    block = (examples / "library.sdf").read_text().split("$$$$")[0]
    assert (
        run("screen", write("p.mol", block.replace("\n", "\r\n")))[1]
        == run("screen", "paracetamol")[1]
    )


def test_predict_a_library(run, examples, tmp_path):
    assert (
        run("predict", examples / "library.sdf", "--solvent", "ethanol", "-o", tmp_path / "o.csv")[
            0
        ]
        == 0
    )
    result = pl.read_csv(tmp_path / "o.csv")
    assert result.height == 6 and (result["predicted"] > 0).all()


def test_error_rows_fail_only_a_strict_run(run, write):
    path = write("l.csv", "smiles,name\nCCO,[bold]\x1b[2J\nc1ccnc1,b\n")
    status, out, _ = run("predict", path)
    assert status == 0 and "[bold]" in out and "\x1b" not in out
    assert run("predict", path, "--strict")[0] == 1


def test_check_shows_columns_and_units(run, examples):
    _, out, _ = run("check", examples / "paracetamol.csv")
    assert "Celsius" in out and "g/kg" in out and "4 ok" in out


def test_solvents_lists_the_catalogue_with_its_sources(run, tmp_path):
    assert "141-78-6" in run("solvents")[1]
    run("solvents", "-o", tmp_path / "s.parquet")
    ethanol = pl.read_parquet(tmp_path / "s.parquet").row(
        by_predicate=pl.col("name") == "ethanol", named=True
    )
    assert (ethanol["ich_class"], ethanol["chem21_rank"]) == (3, "recommended")
    assert all(value for name, value in ethanol.items() if name.endswith("_source"))


@pytest.mark.parametrize(
    "arguments",
    [
        "screen c1ccnc1",
        "screen urea --unit furlongs",
        "screen urea --solvents etanol",
        "screen urea --measured absent.csv",
        "screen urea --model absent.solvus",
        "screen urea --fusion-enthalpy -3",
        "screen urea -o absent/out.csv",
        "screen urea -o out.docx",
        "screen urea --colour",
        "predict .",
        "scren",
    ],
)
def test_a_mistake_gives_one_line(run, arguments):
    status, out, err = run(*arguments.split())
    assert status != 0 and out == ""
    assert err.startswith("error: ") and err.count("\n") == 1


def test_the_input_is_never_overwritten(run, write, monkeypatch):
    path = write("l.csv", "smiles\nCCO\n")
    monkeypatch.chdir(path.parent)
    status, _, err = run("predict", path, "-o", "l.csv")
    assert status == 1 and "l.csv" in err and path.read_text() == "smiles\nCCO\n"


def test_screening_imports_nothing_slow():
    script = "import sys, solvus; solvus.screen('urea'); print(*sys.modules)"
    loaded = subprocess.run(
        [sys.executable, "-c", script], capture_output=True, text=True, check=True
    )
    assert not {"torch", "sklearn", "scipy", "pandas", "autograd", "altair"} & set(
        loaded.stdout.split()
    )


def test_screening_leaves_no_trace_in_the_home_folder(tmp_path):
    # ONNX Runtime's telemetry, were it on, would store its device identifier there.
    hidden = ("ORT_DISABLE_TELEMETRY", "XDG_CACHE_HOME", "CI")
    environment = {name: value for name, value in os.environ.items() if name not in hidden}
    command = [sys.executable, "-m", "solvus", "screen", "urea"]
    subprocess.run(
        command, env=environment | {"HOME": str(tmp_path)}, capture_output=True, check=True
    )
    assert not list(tmp_path.iterdir())
