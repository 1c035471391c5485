import pytest

import solvus
from solvus.errors import SolvusError

GRID = "w1,x1,293.15,313.15\n0,0,1,2\n0.25,0.1153,3,4\n0.5,0.2811,5,\n0.75,0.5398,7,8\n"
OPTIONS = {"measured_solvent": "ethanol:water", "target_unit": "g/kg"}


def solvents(columns, **options):
    measured = {name: [cell] for name, cell in columns.items()} | {"solubility (g/kg)": [5]}
    return solvus.check(measured, **options).rows.select("solvent", "note").row(0)


@pytest.mark.parametrize(
    "columns",
    [
        {"solvent": "EtOH/H2O (7:3, w/w)"},
        {"Solvent_1": "EtOH", "Solvent_2": "water", "Solvent_1_weight_fraction": 0.7},
        {"solvent_1_smiles": "CCO", "solvent_2_smiles": "O", "w2": 0.3, "x1": None},
        {"solvent": "EtOH", "antisolvent": "water", "antisolvent (wt%)": 30},
        {"solvent": "EtOH", "water (% w/w)": "30"},
        {"solvent": "EtOH/water", "ratio (w/w)": "7:3"},
        {"solvent": "EtOH:water", "composition": "70:30 w/w"},
        {"solvent": "EtOH:water", "mass fraction of ethanol": 0.7, "x_water": 0.52},
        {"wt% ethanol": 70, "wt% water": 30},
    ],
)
def test_the_ways_to_lay_out_a_composition(columns):
    assert solvents(columns) == ("ethanol:water 70:30 w/w", "")


@pytest.mark.parametrize(
    ("columns", "cause"),
    [
        ({"solvent": "EtOH", "solvent 2": "water"}, "no composition"),
        ({"solvent": "EtOH", "w1": 0.7}, "only ethanol is named"),
        ({"solvent": "EtOH", "w1": 0}, "only ethanol is named"),
        ({"solvent": "EtOH:water", "ratio": "7:3"}, "no basis"),
        ({"solvent": "EtOH:water", "w1": 70}, "% in the header"),
        ({"solvent": "EtOH:water", "w1": 0.7, "x1": 0.7}, "disagree"),
        ({"solvent": "EtOH:water", "THF (vol%)": 5}, "neither"),
        ({"solvent": "heptane", "water (vol%)": 50}, "immiscible"),
    ],
)
def test_a_bad_composition_is_an_error_of_its_row(columns, cause):
    solvent, note = solvents(columns)
    assert solvent is None and cause in note


def test_columns_that_only_look_like_compositions_change_nothing():
    columns = {"solvent": "EtOH", "x2": 0.01, "ratio": 3, "water (vol%)": 0}
    assert solvents(columns) == ("ethanol", "")


@pytest.mark.parametrize(
    "text",
    [
        GRID,
        GRID.replace("313.15", "3.1315E+02"),
        "Lot 7\n" + GRID.replace(",", ";").replace(".", ",").replace("293,15", "T = 20 °C"),
    ],
)
def test_a_grid_of_compositions_by_temperatures(write, text):
    checked = solvus.check(write("grid.csv", text), **OPTIONS)
    rows = checked.rows.select("solvent", "temperature_C", "solubility").rows()
    assert len(rows) == 7
    assert rows[1] == ("water", 40, 2)
    assert rows[4:6] == [("ethanol:water 50:50 w/w", 20, 5), ("ethanol:water 75:25 w/w", 20, 7)]
    assert checked.columns["unit"].to_list()[:2] == ["w/w", "mol/mol"]


def test_a_grid_of_temperatures_by_solvents():
    grid = {"T (°C)": [20, 40], "water": [1, 2], "IPA:water 1:1 v/v": [3, 4]}
    rows = solvus.check(grid, target_unit="g/L").rows
    assert rows.select("solvent", "temperature_C", "solubility").row(3) == (
        "2-propanol:water 50:50 v/v",
        40,
        4,
    )


def test_one_contradictory_row_of_a_grid_is_named(write, caplog):
    path = write("grid.csv", GRID.replace("0.5398", "0.5998").replace(",3,4", ",3,4000"))
    solvus.screen("urea", measured=path, solvents="water", **OPTIONS)
    assert "line 5 and 1 more: not used: the fractions w1 = 0.75 and x1 = 0.5998" in caplog.text
    assert "line 3: it is about" in caplog.text


def test_a_grid_of_other_solvents_is_refused_whole(write):
    with pytest.raises(SolvusError, match=r"lines 3, 4, 5: .* disagree for methanol"):
        solvus.check(write("grid.csv", GRID), **OPTIONS | {"measured_solvent": "MeOH:water"})


def test_a_grid_must_say_whose_fraction_it_gives(write):
    with pytest.raises(SolvusError, match="say whose"):
        solvus.check(write("grid.csv", GRID.replace("w1", "mass fraction")), **OPTIONS)


def test_numbered_columns_of_a_library_are_no_grid():
    assert len(solvus.check({"smiles": ["CCO"], "1": [0], "2": [1]}).rows) == 1


def test_clear_points_in_a_mixture_are_reproduced(write):
    text = "Position, Conc/mgmL-1, Tclear1/2\nA1, 10, 20\nA2, 20, 40\nA3, 38, 60\n"
    mixture = "acetonitrile:water (80:20 v:v)"
    found = solvus.screen(
        "Cc1ccnc(NS(=O)(=O)c2ccc(N)cc2)n1",
        measured=write("clear.csv", text),
        measured_solvent=mixture,
        solvents=mixture,
        temperature=40,
        unit="mg/mL solvent",
    )
    assert found["predicted"][0] == pytest.approx(20, rel=0.05)
