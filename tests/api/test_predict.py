import numpy as np
import pandas as pd
import polars as pl
import pytest

import solvus
from solvus.api import predict_batches
from solvus.errors import SolvusError

OURS = ["predicted", "lower", "upper", "unit", "status", "note"]
C60 = (
    "c12c3c4c5c1c1c6c7c2c2c8c3c3c9c4c4c%10c5c5c1c1c6c6c%11c7c2c2c7c8c3c3c8c9c4c4c9c%10c5c5c1c1c6"
    "c6c%11c2c2c7c3c3c8c4c4c9c5c1c1c6c2c3c41"
)
PEPTIDE = "N" + "C(Cc1c[nH]cn1)C(=O)NC(C)C(=O)NC(CO)C(=O)N" * 10


def test_rows_come_back_whole_and_in_order(write):
    text = "id,SMILES,mass\n007,CCO,1.50\n008,c1ccnc1,2\n009,,3\n\n010,NC(N)=O,4\n"
    result = solvus.predict(write("l.csv", text))
    assert result.columns == ["id", "SMILES", "mass", *OURS]
    assert result.select("id", "mass").rows() == [
        ("007", "1.50"),
        ("008", "2"),
        ("009", "3"),
        ("010", "4"),
    ]
    assert result["predicted"].is_null().to_list() == [False, True, True, False]
    assert result["note"][1].startswith("line 3: ") and result["note"][2].startswith("line 4: ")
    with pytest.raises(SolvusError, match="line 3"):
        solvus.predict(write("l.csv", text), strict=True)


def test_predict_agrees_with_screen_given_the_same_measurements(examples):
    measured = pl.read_csv(examples / "paracetamol.csv").with_columns(solute=pl.lit("paracetamol"))
    library = pd.DataFrame(
        {
            "solute_smiles": ["NC(N)=O", "OC1=CC=C(NC(C)=O)C=C1"],
            "solvent_smiles": ["O", "CC(C)=O"],
            "temperature": [298.15, 313.15],
        }
    )
    refined, plain = (solvus.predict(library, measured=table) for table in (measured, None))
    screened = solvus.screen("paracetamol", measured=measured, solvents="acetone", temperature=40)
    assert refined.select(OURS).row(1) == screened.select(OURS).row(0) != plain.select(OURS).row(1)
    assert refined.row(0) == plain.row(0)


def test_a_molecules_value_does_not_depend_on_its_batch_or_process(monkeypatch):
    monkeypatch.setattr(predict_batches, "_BATCH_ROWS", 20)
    monkeypatch.setattr(predict_batches, "_FEW_ROWS", 10)
    library = [f"{'C' * length}Oc1ccccc1" for length in range(39)] + ["O", "paracetamol"]
    together = solvus.predict(library, solvent="ethanol", unit="log10 x", jobs=2)
    assert together.equals(solvus.predict(library, solvent="ethanol", unit="log10 x", jobs=1))
    for row in (0, 39, 40):
        alone = solvus.predict([library[row]], solvent="ethanol", unit="log10 x")
        assert alone["predicted"][0] == pytest.approx(together["predicted"][row], abs=1e-5)


def test_strange_molecules_get_a_warning_and_spare_their_neighbours():
    strange = [
        C60,
        PEPTIDE,
        "C" * 200,
        "c1ccccc1[Se]c1ccccc1",
        "N.N.Cl[Pt]Cl",
        "[Fe]",
        "[Na+].[Cl-]",
        "[CH3]",
    ]
    result = solvus.predict([*strange, "aspirin"], solvent="toluene")
    assert result["status"].to_list() == ["warning"] * len(strange) + ["ok"]
    assert np.isfinite(result.select(OURS[:3]).to_numpy()).all()


def test_our_columns_step_aside(caplog):
    result = solvus.predict(
        {"smiles": ["CCO"], "Note": ["mine"], "unit": ["B"], "solvus_unit": [1]}
    )
    assert result.row(0)[:4] == ("CCO", "mine", "B", 1)
    assert result.columns[-3:] == ["solvus_solvus_unit", "status", "solvus_note"]
    assert "solvus_note" in caplog.text


def test_an_option_overrides_the_files_column_and_says_so():
    result = solvus.predict({"smiles": ["NC(N)=O"], "solvent": ["DMSO"]}, solvent="ethanol")
    assert result["predicted"][0] == solvus.predict(["NC(N)=O"], solvent="ethanol")["predicted"][0]
    assert "predicted in ethanol" in result["note"][0]


def test_bad_solvents_and_temperatures_cost_only_their_rows():
    table = {
        "smiles": ["aspirin"] * 5,
        "solvent": ["etanol", "PBS", None, "IPA", "IPA"],
        "T": ["25", "25", "25", "hot", "25"],
    }
    assert solvus.predict(table)["status"].to_list() == ["error"] * 4 + ["ok"]


def test_column_options_fit_either_table():
    library = {"cpd": ["aspirin", "urea"]}
    measured = {"smiles": ["aspirin"], "liquid": ["water"], "T": [25], "y": [1.0]}
    options = {"solute_column": "cpd", "target": "y", "target_unit": "g/L"}
    result = solvus.predict(library, measured=measured, solvent_column="liquid", **options)
    assert result["predicted"][0] == pytest.approx(1, rel=0.1)
    with pytest.raises(SolvusError, match="no column 'liquor'"):
        solvus.predict(library, measured=measured, solvent_column="liquor", **options)


def test_measurements_of_absent_compounds_are_not_ignored_silently(caplog):
    measured = {
        "solute": ["aspirin", "urea"],
        "solvent": ["water"] * 2,
        "solubility (g/L)": [4, 500],
    }
    solvus.predict(["aspirin", "caffeine"], measured=measured)
    assert "1 of 2 measurements are of other compounds" in caplog.text


def test_a_hydrate_and_its_anhydrate_in_one_table_each_get_their_own_refinement():
    solids = ["Cn1c(=O)c2[nH]cnc2n(C)c1=O", "Cn1c(=O)c2[nH]cnc2n(C)c1=O.O"]
    measured = {"smiles": solids[1:], "solvent": ["water"], "solubility (g/L)": [3]}
    together = solvus.predict(solids, measured=measured)
    assert together.equals(pl.concat(solvus.predict([each], measured=measured) for each in solids))
