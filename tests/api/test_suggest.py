import openpyxl
import polars as pl
import pytest

import solvus
from solvus.errors import SolvusError

NEW = "Clc1ccc(-c2cc(C(F)(F)F)nn2-c2ccc(S(N)(=O)=O)cc2)cc1"


def doubt(measured=None):
    frame = solvus.screen(NEW, measured=measured, unit="log10 x")
    return ((frame["upper"] - frame["lower"]) ** 2).mean()


def as_expected(sheet):
    return sheet.with_columns(solubility="predicted")


def test_the_gain_is_real_and_beats_that_of_three_similar_solvents():
    sheet = solvus.suggest(NEW)
    alike = solvus.suggest(NEW, candidates="ethanol, 1-propanol, 2-propanol")
    after = doubt(as_expected(sheet))
    assert after < doubt(as_expected(alike))
    assert 1 - after / doubt() == pytest.approx(sheet["gain"].sum(), abs=0.12)
    assert sheet["gain"].is_sorted(descending=True) and sheet["solubility"].is_null().all()


def test_what_is_measured_or_reactive_is_not_suggested():
    amine, options = "NCc1ccc(cc1)S(N)(=O)=O", {"solvents": "acetone, ethanol, water", "n": 1}
    first = solvus.suggest(amine, **options)
    second = solvus.suggest(amine, measured=as_expected(first), **options)
    assert {first["solvent"].item(), second["solvent"].item()} == {"ethanol", "water"}


def test_material_saturates_the_vial_and_keeps_to_the_limit():
    sheet = solvus.suggest(NEW, solvents="acetone", n=1, sample_volume=2, unit="mg/mL solvent")
    # A fifth more than dissolves in 2 mL.
    assert sheet["material_mg"].item() == pytest.approx(2.4 * sheet["predicted"].item(), rel=0.06)
    assert solvus.suggest(NEW, max_material=5)["material_mg"].max() <= 5


def test_a_process_known_at_room_temperature_needs_its_two_ends():
    known = [{"solvent": "ethanol", "temperature_C": 25, "solubility": 30, "unit": "mg/mL"}]
    sheet = solvus.suggest(NEW, measured=known, goal="crystallize", solvents="ethanol", n=2)
    assert sorted(sheet["temperature_C"]) == [0, 68]


def test_a_workbook_comes_back_partly_filled_in(tmp_path):
    path = tmp_path / "next.xlsx"
    sheet = solvus.suggest(NEW, output=path)
    assert doubt(path) == doubt()
    book = openpyxl.load_workbook(path)
    book.active["C2"], book.active["C4"] = 12.5, "<2"
    book.save(path)
    by_hand = sheet[[0, 2]].select(
        "solvent", "temperature_C", "unit", solubility=pl.Series(["12.5", "<2"])
    )
    assert solvus.screen(NEW, measured=path).equals(solvus.screen(NEW, measured=by_hand))


@pytest.mark.parametrize(
    ("solute", "options", "said"),
    [
        ("C[Se]CCC(N)C(=O)O", {}, "contain Se"),
        ("CN(C)C(=N)NC(N)=N.Cl", {}, "a salt"),
        ("testosterone", {"melting_point": 426}, "if it is in kelvin"),
        ("benzoic acid", {}, "not in a buffer"),
        (NEW, {}, "taken as m-xylene"),
    ],
)
def test_what_a_screen_would_remark_is_said_once(solute, options, said, caplog):
    caplog.set_level("INFO", "solvus")
    solvus.suggest(solute, solvents="water, xylene", n=2, **options)
    assert caplog.text.count(said) == 1


@pytest.mark.parametrize(
    ("options", "said"),
    [
        ({"n": 0}, "from 1 to"),
        ({"goal": "crystalize"}, "did you mean"),
        ({"min_yield": 0.9}, "--goal crystallize"),
        ({"sample_volume": 0}, "above zero"),
        ({"max_material": 0.1}, "needs more than.*raise --max-material"),
        ({"solvents": "acetone", "temperature": 90}, "nothing is left"),
    ],
)
def test_a_mistake_names_its_cause(options, said):
    with pytest.raises(SolvusError, match=said):
        solvus.suggest(NEW, **options)
