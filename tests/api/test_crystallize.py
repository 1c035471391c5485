import polars as pl
import pytest

import solvus
from solvus.chemistry.solvent_pairs import are_miscible
from solvus.chemistry.solvents import catalogued, match_solvent
from solvus.errors import SolvusError
from solvus.process.crystallization import first_choice

PARACETAMOL, ACETANILIDE = "CC(=O)Nc1ccc(O)cc1", "CC(=O)Nc1ccccc1"
COOLING = {"solvent": "ethanol", "hot": 60, "cold": 5}


def measured(*rows, **columns):
    frame = pl.DataFrame(list(rows), ["solvent", "temperature_C", "solubility"], orient="row")
    constants = {"unit": "mg/mL solvent"} | columns
    return frame.with_columns(**{name: pl.lit(value) for name, value in constants.items()})


def only(solute=PARACETAMOL, **options):
    [row] = solvus.crystallize(solute, **options).to_dicts()
    return row


@pytest.fixture(scope="module")
def everything():
    known = measured(("ethanol", 25, 165), ("water", 25, 15), ("heptane", 25, 0.05))
    return solvus.crystallize(PARACETAMOL, measured=known, melting_point=169)


def test_the_order_is_by_chance_and_then_by_yield(everything):
    order = everything.select("chance", "yield").rows()
    assert order == sorted(order, reverse=True)
    assert set(everything["process"]) == {"cooling", "antisolvent"}


def test_every_number_is_possible_and_inside_its_interval(everything):
    for name in ("yield", "loss", "volumes", "volumes_to_dissolve", "liquor"):
        lower, middle, upper = everything.select(f"{name}_lower", name, f"{name}_upper")
        assert ((lower >= 0) & (lower <= middle) & (middle <= upper)).all(), name
    assert (everything["yield"] + everything["loss"]).is_between(0.999, 1.001).all()
    assert everything["volumes"].min() >= 5


def test_the_default_solvents_are_acceptable_and_pairs_mix(everything):
    used = {*everything["solvent"], *everything["antisolvent"].drop_nulls(), *everything["wash"]}
    assert {"water", "ethanol", "toluene"} <= used
    assert not used & {"benzene", "chloroform", "diethyl ether", "nitromethane", "diglyme"}
    pairs = everything.select("solvent", "antisolvent").drop_nulls().rows()
    assert all(are_miscible(*map(catalogued, pair)) for pair in pairs)


def test_nothing_boils_or_freezes(everything):
    for row in everything.to_dicts():
        start, end = (match_solvent(row[name]).solvent for name in ("solvent", "liquor_solvent"))
        assert row["hot_C"] + 273.15 <= min(start.boiling_point, end.boiling_point) - 9.99
        assert row["cold_C"] + 273.15 > end.melting_point
    [pair] = everything.filter(solvent="ethanol", antisolvent="heptane")["hot_C"]
    [alone] = everything.filter(solvent="ethanol", process="cooling")["hot_C"]
    assert 59 <= pair <= 62 and alone == 68


def test_limits_are_kept():
    table = solvus.crystallize(
        PARACETAMOL,
        solvents="ethanol, methanol, acetone, water",
        ich_class=3,
        exclude="acetone",
        min_temperature=10,
        max_temperature=50,
        min_volumes=8,
    )
    assert set(table["solvent"]) == {"ethanol", "water"}
    assert set(table.select("hot_C", "cold_C").rows()) == {(50, 10)}
    assert table["volumes"].min() >= 8


def test_measuring_both_ends_pins_the_yield():
    # 1 - 30 / 100
    before = only(**COOLING, min_volumes=0)
    after = only(**COOLING, measured=measured(("ethanol", 60, 100), ("ethanol", 5, 30)))
    assert (after["yield"], after["volumes"]) == pytest.approx((0.7, 10), rel=0.1)
    assert (
        after["yield_upper"] - after["yield_lower"] < before["yield_upper"] - before["yield_lower"]
    )


def test_a_reactive_pair_is_flagged_and_is_not_the_first_choice():
    table = solvus.crystallize("NCc1ccc(cc1)S(N)(=O)=O", solvents="acetone, ethanol, heptane")
    in_acetone = pl.col("liquor_solvent").str.contains("acetone")
    flagged = pl.col("flags").str.contains("reactive") & pl.col("note").str.contains("imine")
    assert table.select((in_acetone == flagged).all() & flagged.any()).item()
    assert "acetone" not in first_choice(table.sort(~in_acetone))["liquor_solvent"]


def test_a_low_melting_solid_is_kept_cool_and_may_oil_from_water():
    known = measured(("water", 25, 0.02), ("ethanol", 25, 900), ("toluene", 25, 500))
    table = solvus.crystallize(
        "ibuprofen", measured=known, melting_point=76, solvents="ethanol, water, toluene"
    )
    assert table["hot_C"].max() == 66
    assert table.filter(solvent="ethanol", antisolvent="water")["flags"].item() == "oiling"
    assert table.filter(solvent="toluene", process="cooling")["flags"].item() == ""
    assert "above its melting" in only("ibuprofen", **COOLING, melting_point=55)["note"]


def test_a_process_that_boils_has_no_chance():
    row = only(solvent="acetone", hot=70, cold=-10, min_yield=0, max_volumes=1000)
    assert row["chance"] == 0 and "boiling" in row["note"]


def test_each_impurity_follows_its_own_measurements():
    product, own = measured(("ethanol", 25, 165)), measured(("ethanol", 5, 1))
    options = COOLING | {"volumes": 10, "impurity": [ACETANILIDE, "Nc1ccc(O)cc1"]}
    row = only(**options, measured=product, impurity_measured=[own, None], impurity_level=[5, 0.1])
    # 10 mL × 1 mg/mL is 1% of a gram.
    assert row["impurity_1_held"] == pytest.approx(1, rel=0.2)
    assert row["impurity_1_chance"] < 0.05 and row["impurity_2_level"] == 0.1
    together = only(**options, measured=[product, own.with_columns(solute=pl.lit(ACETANILIDE))])
    assert together["impurity_1_held"] == row["impurity_1_held"]
    assert together["yield"] == row["yield"]


@pytest.mark.parametrize(
    ("options", "said"),
    [
        ({"solvent": "water", "antisolvent": "heptane"}, "not miscible"),
        ({"hot": 10, "cold": 20}, "below --cold"),
        ({"hot": 90, "max_temperature": 60}, "--max-temperature"),
        ({"solvent": "toluene", "ich_class": 3}, "ruled out"),
        ({"solvents": "toluene", "ich_class": 3}, "no solvent is left"),
        ({"antisolvent_volumes": 5}, "needs --antisolvent"),
        ({"volumes": -1}, "not an amount"),
        ({"min_yield": "lots"}, "not a yield"),
        ({"min_volumes": 40}, "no range"),
        ({"solvents": "smiles:CCCCCCCCCCCCCCO"}, "density"),
        ({"solvents": "water", "max_temperature": 8}, "no process fits"),
        ({"impurity": PARACETAMOL}, "the compound itself"),
        ({"impurity": ACETANILIDE, "impurity_level": [1, 2]}, "one for each"),
    ],
)
def test_a_mistake_names_its_cause(options, said):
    with pytest.raises(SolvusError, match=said):
        solvus.crystallize(PARACETAMOL, **options)
