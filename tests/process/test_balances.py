"""Mass balances worked by hand, on a model whose solubilities are round numbers."""

from dataclasses import replace

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st
from pytest import approx

import solvus
from solvus.models.forecast import Forecast, Noise
from solvus.process.balance import crystal_yield, dissolved, held

PRODUCT, IMPURITY = "CC(=O)Nc1ccc(O)cc1", "CC(=O)Nc1ccccc1"


class RoundNumbers:
    """Ethanol holds 0.02 g/mL at 0 °C and 0.1 at 60 °C, and water a hundredth of that.

    The logarithm is linear in the temperature, and in a mixture's share of water by volume.
    """

    def predict(self, rows):
        logs = []
        for solute, solvent, kelvin in zip(rows.solute, rows.solvent, rows.kelvin, strict=True):
            liquid = rows.solvents[solvent]
            water = (liquid.density_curve[0] - 0.7851) / (0.9966 - 0.7851)
            grams = 0.02 * 5 ** ((kelvin - 273.15) / 60) * 0.01**water
            moles_of_solvent = liquid.density_curve[0] / liquid.molar_mass
            logs.append(np.log10(grams / rows.solutes[solute].molar_mass / moles_of_solvent))
        return np.array(logs)


class SharedOffset:
    def __init__(self, deviation):
        self.variance = deviation**2

    def forecast(self, rows, prior, domain):
        def covariance(left, right):
            return np.full((len(left), len(right)), self.variance)

        variance, warmth = np.full(len(prior), self.variance), np.zeros(len(prior))
        return Forecast(prior, variance, covariance, Noise(1e-10), rows.solvent, warmth)


def process(offset=0.0, **options):
    model = replace(
        solvus.load_model("default"),
        prior=RoundNumbers(),
        process=SharedOffset(offset),
        interval_factor=1.645,
        cosmo=None,
        learned_mixtures=True,
    )
    options = {"solvent": "ethanol", "hot": 60, "cold": 0, "min_yield": 0.7} | options
    table = solvus.crystallize(PRODUCT, model=model, solvents=["ethanol", "water"], **options)
    return table.row(0, named=True)


def test_cooling():
    # 1 g needs 1 / 0.1 = 10 mL hot. Cold, that holds 10 × 0.02 = 0.2 g.
    row = process()
    assert (row["volumes"], row["yield"], row["loss"]) == approx((10, 0.8, 0.2), rel=1e-3)
    assert (row["process"], row["chance"], row["wash"]) == ("cooling", 1, "water")


def test_extra_solvent_costs_yield():
    # 20 mL holds 0.4 g.
    row = process(volumes=20)
    assert (row["volumes_to_dissolve"], row["yield"]) == approx((10, 0.6), rel=1e-3)
    assert row["chance"] == 0


def test_solid_that_never_dissolves_is_no_yield():
    # 6 mL dissolves 0.6 g, and keeps 0.12 g.
    row = process(volumes=6)
    assert (row["yield"], row["loss"]) == approx((0.48, 0.12), rel=1e-3)
    assert "60% dissolves" in row["note"] and row["chance"] == 0


def test_the_vessel_sets_the_least_volumes():
    # 12 mL holds 0.24 g.
    row = process(min_volumes=12)
    assert (row["volumes"], row["yield"]) == approx((12, 0.76), rel=1e-3)


@pytest.mark.parametrize(("cold", "expected"), [(60, 0.8), (0, 0.96)])
def test_antisolvent_with_dilution_counted(cold, expected):
    # Half water holds a tenth as much: 20 mL × 0.01 at 60 °C, and 20 mL × 0.002 at 0 °C.
    row = process(antisolvent="water", volumes=10, antisolvent_volumes=10, cold=cold)
    assert row["liquor_solvent"] == "ethanol:water 50:50 v/v"
    assert row["yield"] == approx(expected, rel=1e-3)


def test_too_much_liquor_gives_nothing_rather_than_less():
    row = process(volumes=100)
    assert (row["yield"], row["yield_lower"], row["loss"]) == (0, 0, 1)


def test_a_shared_offset_cancels_from_the_yield_but_not_from_the_volumes():
    row = process(offset=0.3, min_volumes=0, max_volumes=10)
    assert (row["yield_lower"], row["yield_upper"]) == approx((0.8, 0.8), abs=1e-3)
    factor = 10 ** (1.645 * 0.3)
    assert (row["volumes_lower"], row["volumes_upper"]) == approx((10 / factor, 10 * factor), 0.01)
    assert row["chance"] == approx(0.5, abs=0.01)


@pytest.mark.parametrize(("level", "stays"), [(15, True), (25, False)])
def test_what_the_liquor_holds_of_an_impurity(level, stays):
    # The same 10 mL holds 0.2 g of it for each gram of product.
    row = process(impurity=IMPURITY, impurity_level=level)
    assert row["impurity_1_held"] == approx(20, rel=1e-3)
    assert row["impurity_1_chance"] == stays
    assert ("cannot hold" in row["note"]) != stays


capacities = st.floats(1e-6, 10)


@given(capacities, capacities, st.floats(0.1, 100), st.floats(0, 5))
def test_mass_is_conserved_and_dilution_never_adds_yield(hot, cold, volumes, ratio):
    crystals = crystal_yield(hot, cold, volumes, ratio)
    in_liquor = min(held(cold, volumes, ratio), dissolved(hot, volumes))
    assert crystals + in_liquor == approx(dissolved(hot, volumes))
    assert 0 <= crystals <= crystal_yield(hot, cold, volumes) <= 1
