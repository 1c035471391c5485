import numpy as np
import polars as pl
import pytest

import solvus
from solvus.errors import SolvusError


def in_ethanol(solute="paracetamol", **options):
    return solvus.screen(
        solute, **{"model": "cosmo", "solvents": "ethanol", "unit": "x"} | options
    ).row(0, named=True)


def test_given_melting_data_win_and_the_output_says_so():
    estimated = in_ethanol()
    low, high = (in_ethanol(melting_point=value, fusion_enthalpy=27) for value in (120, 220))
    assert estimated["note"].count("(estimated)") == 2
    assert "120 °C (given)" in low["note"] and "27.0 kJ/mol (given)" in low["note"]
    assert low["predicted"] > 2 * high["predicted"]


def test_a_tables_melting_data_hold_row_by_row():
    table = {
        "smiles": ["paracetamol"] * 2,
        "melting_point_C": [120, None],
        "fusion_enthalpy_kJ_mol": [27, None],
    }
    found = solvus.predict(table, model="cosmo", solvent="ethanol", unit="x")["predicted"]
    expected = [
        in_ethanol(melting_point=120, fusion_enthalpy=27)["predicted"],
        in_ethanol()["predicted"],
    ]
    assert found.to_list() == pytest.approx(expected, rel=1e-4)


def test_it_ranks_solvents_and_learns_from_measurements(examples):
    before, after = (
        solvus.screen("paracetamol", model="cosmo", measured=each)
        for each in (None, examples / "paracetamol.csv")
    )
    ranking = before["solvent"].to_list()
    assert (
        ranking.index("dimethyl sulfoxide")
        < ranking.index("ethanol")
        < ranking.index("toluene")
        < ranking.index("hexane")
    )
    assert after.filter(solvent="ethanol")["predicted"][0] == pytest.approx(145, rel=0.1)


def test_the_published_constants_stay_selectable():
    assert in_ethanol(model="cosmo-published")["predicted"] != pytest.approx(
        in_ethanol()["predicted"], rel=0.02
    )


def test_what_cosmo_does_not_cover_costs_only_its_row():
    result = solvus.predict(["C[Se]C", "CC(=O)[O-].[Na+]", "aspirin"], model="cosmo")
    assert result["predicted"].is_null().to_list() == [True, True, False]
    assert "Se" in result["note"][0] and "salts" in result["note"][1]


def test_xtb_surfaces_give_nearly_the_learned_result(tmp_path, monkeypatch):
    pytest.importorskip("tblite")
    monkeypatch.setenv("SOLVUS_CACHE", str(tmp_path))
    ratio = (
        in_ethanol("benzamide", surface="xtb")["predicted"] / in_ethanol("benzamide")["predicted"]
    )
    assert 0 < abs(np.log10(ratio)) < 0.3
    with pytest.raises(SolvusError, match="--model cosmo"):
        solvus.screen("benzamide", surface="xtb")


@pytest.mark.parametrize(
    ("ending", "start"),
    [("svg", b"<svg"), ("png", b"\x89PNG"), ("html", b"<!doctype"), ("csv", b"molecule,")],
)
def test_sigma_profiles_are_plotted(tmp_path, ending, start):
    profiles = solvus.sigma("hexane", solvents="water", output=tmp_path / f"p.{ending}")
    assert (tmp_path / f"p.{ending}").read_bytes().startswith(start)
    tails = dict(
        profiles.filter(pl.col("sigma").abs() > 0.01)
        .group_by("molecule")
        .agg(pl.sum("area"))
        .rows()
    )
    assert tails["CCCCCC"] < 0.5 and tails["water"] > 15


def test_a_melting_point_among_the_measurements_is_used_unless_one_is_given(examples):
    table = pl.read_csv(examples / "paracetamol.csv")
    stated = table.with_columns(melting_point_C=pl.Series([None, 150, None, None]))
    assert in_ethanol(measured=stated) == in_ethanol(measured=table, melting_point=150)
    assert in_ethanol(measured=stated, melting_point=169) == in_ethanol(
        measured=table, melting_point=169
    )
