import math

import pytest
from hypothesis import given
from hypothesis import strategies as st

import solvus
from solvus.errors import SolvusError
from solvus.tables.headers import read_header
from solvus.tables.numbers import parse_quantity


@pytest.mark.parametrize(
    ("header", "role", "detail"),
    [
        ("Solubility(mole_fraction)", "solubility", "x"),
        ("solubility_mg_mL", "solubility", "mg/mL"),
        ("Solubility, g/100 g", "solubility", "g/100g"),
        ("Solubility [mg/mL solvent]", "solubility", "mg/mL solvent"),
        ("Solubility (log10 x)", "solubility", "log10 x"),
        ("LogS exp (mol/L)", "solubility", "log10 mol/L"),
        ("logS/M", "solubility", "log10 M"),
        ("Conc/mgmL-1", "solubility", "mg/mL"),
        ("mole_fraction", "solubility", "x"),
        ("Temperature_K", "temperature", "K"),
        ("T (°F)", "temperature", "F"),
        ("temp in degC", "temperature", "C"),
        ("T/K", "temperature", "K"),
        ("melting_point_C", "melting_point", "C"),
        ("SMILES_Solute", "solute", None),
        ("SMILES_Solvent", "solvent_smiles", None),
        ("Smiles Source", None, None),
        ("Volume/mL", None, None),
    ],
)
def test_headers(header, role, detail):
    found = read_header(header)
    assert (found.role, found.unit.name if found.unit else found.scale) == (role, detail)


@pytest.mark.parametrize(
    ("text", "mark", "value", "bound"),
    [
        ("<2", None, 2, -1),
        ("> 500", None, 500, 1),
        ("≤0,5", None, 0.5, -1),
        ("1,234", ",", 1.234, 0),
        ("1,234", ".", 1234, 0),
        ("1.234,5", ",", 1234.5, 0),
        ("1 234,5", ",", 1234.5, 0),
        ("0,125", None, 0.125, 0),
        ("1.2×10⁻³", None, 0.0012, 0),
        ("−1.5", None, -1.5, 0),
    ],
)
def test_numbers(text, mark, value, bound):
    assert parse_quantity(text, mark, "value")[:2] == (value, bound)


@pytest.mark.parametrize(("text", "mark"), [("1,234", None), ("1.234", ",")])
def test_an_ambiguous_number_is_refused(text, mark):
    with pytest.raises(SolvusError, match=r"1\.234 or 1234"):
        parse_quantity(text, mark, "value")


@given(st.floats(1e-30, 1e30), st.sampled_from(".,"))
def test_numbers_round_trip(value, mark):
    assert parse_quantity(repr(value).replace(".", mark), mark, "value").value == value


@given(st.text("0123456789.,eE+-<>± x^'", max_size=12), st.sampled_from([".", ",", None]))
def test_any_cell_is_a_finite_number_or_a_reason(text, mark):
    try:
        assert math.isfinite(parse_quantity(text, mark, "value").value)
    except SolvusError as error:
        assert text in str(error) or "could be" in str(error) or not text


def table(temperatures, **columns):
    count = len(temperatures)
    return {
        "solvent": ["water"] * count,
        "temperature": temperatures,
        "solubility (g/L)": [1] * count,
    } | columns


@pytest.mark.parametrize(
    ("cells", "said"), [([25, 40], "Celsius"), ([298.15, 313.15], "kelvin"), (["RT", "104 °F"], "")]
)
def test_temperature_scales(cells, said, caplog):
    assert solvus.check(table(cells)).rows["temperature_C"].to_list() == [25, 40]
    assert said in caplog.text


def test_a_mix_of_scales_is_refused():
    with pytest.raises(SolvusError, match="mix Celsius and kelvin"):
        solvus.check(table([25, 313]))


@pytest.mark.parametrize("header", ["solubility", "logS", "Solubility (ppm)"])
def test_a_solubility_without_a_known_unit_is_refused(header):
    with pytest.raises(SolvusError, match="--target-unit"):
        solvus.check({"solvent": ["water"], "temperature": [25], header: [3]})


def test_each_bad_value_costs_only_its_row():
    values = ["n.d.", "0", "-1", "", "5000", "5 furlongs", "5 mM", "<2"]
    rows = solvus.check(table([25] * 8, **{"solubility (g/L)": values})).rows
    assert rows["status"].to_list() == ["error"] * 7 + ["ok"]
    causes = ["not a number", "bound", "bound", "missing", "pure solute", "not a unit", "both", ""]
    assert all(cause in note for cause, note in zip(causes, rows["note"], strict=True))


def test_the_headers_of_bigsoldb(write):
    text = (
        "SMILES_Solute,Temperature_K,Solvent,SMILES_Solvent,Solubility(mole_fraction),"
        "Solubility(mol/L),LogS(mol/L),Compound_Name\nNC(N)=O,298.15,EtOH "
        "abs.,CCO,0.04,0.7,-0.15,u\n"
    )
    row = solvus.check(write("b.csv", text)).rows.row(0)
    assert row == (2, "NC(N)=O", "ethanol", 25.0, None, 0.04, "x", "ok", "")


def test_clear_points_are_per_volume_of_solvent(write):
    text = "Position, Amount/mg, Volume/mL, Conc/mgmL-1, Tclear1/2\nA1, 20.5, 1, 20.5, 41.2\n"
    rows = solvus.check(write("c.csv", text), measured_solvent="MeCN").rows
    assert rows.select("temperature_C", "unit").row(0) == (41.2, "mg/mL solvent")
    with pytest.raises(SolvusError, match="--measured-solvent"):
        solvus.check(write("c.csv", text))
