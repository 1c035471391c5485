import math

import pytest
from hypothesis import given
from hypothesis import strategies as st

from solvus.chemistry.temperatures import parse_temperature
from solvus.chemistry.units import Amounts, find_unit, parse_unit
from solvus.errors import SolvusError

# 0.1 mol (20 g, 16 mL) of solute in one mole (40 g, 50 mL) of solvent, worked by hand.
SOLUTE, SOLVENT = Amounts(grams=200, millilitres=160), Amounts(grams=40, millilitres=50)
BY_HAND = {
    "mg/mL": 20_000 / 66,
    "g/L": 20_000 / 66,
    "ug/mL": 20e6 / 66,
    "mol/L": 100 / 66,
    "mM": 100e3 / 66,
    "uM": 100e6 / 66,
    "mg/mL solvent": 400,
    "volumes": 2.5,
    "g/100g": 50,
    "g/kg": 500,
    "mg/g": 500,
    "wt%": 100 / 3,
    "x": 1 / 11,
    "mol/kg": 2.5,
    "log10 x": math.log10(1 / 11),
    "log10 g/100g": math.log10(50),
}


@pytest.mark.parametrize(("name", "value"), BY_HAND.items())
def test_each_unit_both_ways(name, value):
    unit = parse_unit(name)
    assert unit.name == name
    assert unit.from_log_ratio(-1, SOLUTE, SOLVENT) == pytest.approx(value)
    assert unit.to_log_ratio(value, SOLUTE, SOLVENT) == pytest.approx(-1)


@given(st.sampled_from(list(BY_HAND)), st.floats(-12, 2))
def test_units_round_trip(name, log_ratio):
    unit = parse_unit(name)
    value = unit.from_log_ratio(log_ratio, SOLUTE, SOLVENT)
    assert unit.to_log_ratio(value, SOLUTE, SOLVENT) == pytest.approx(log_ratio, abs=1e-8)


@pytest.mark.parametrize(
    ("spelling", "name"),
    [
        ("µg/mL", "ug/mL"),
        ("μM", "uM"),
        ("MG/ML", "mg/mL"),
        ("mg mL⁻¹", "mg/mL"),
        ("mg_per_ml", "mg/mL"),
        ("g / 100 g", "g/100g"),
        ("g/100 g solvent", "g/100g solvent"),
        ("mol dm-3", "mol/L"),
        ("% w/w", "wt%"),
        ("mole_fraction", "x"),
        ("L/kg", "volumes"),
        ("log(mol/L)", "log10 mol/L"),
    ],
)
def test_usual_spellings(spelling, name):
    assert parse_unit(spelling).name == name


@pytest.mark.parametrize("text", ["", "%", "ppm", "m", "mg", "log log x", "ln x"])
def test_unclear_units_are_not_guessed(text):
    assert find_unit(text) is None


@pytest.mark.parametrize("text", [40, "40", "40 °C", "313.15K", "104F", "40,0"])
def test_temperature_options(text):
    assert parse_temperature(text) == pytest.approx(313.15)


@pytest.mark.parametrize("text", ["298", "25K", "hot", "nan", "-300"])
def test_unclear_or_impossible_temperatures_are_refused(text):
    with pytest.raises(SolvusError):
        parse_temperature(text)
