import numpy as np
import polars as pl
import pytest
from hypothesis import given
from hypothesis import strategies as st

import solvus
from solvus.errors import SolvusError

# Celecoxib's chloro analogue is in no training table.
NEW = "Clc1ccc(-c2cc(C(F)(F)F)nn2-c2ccc(S(N)(=O)=O)cc2)cc1"
SOLVENTS = ["ethanol", "1-propanol", "acetone", "toluene", "water"]


def measured(*rows, **columns):
    names = ["solvent", "temperature_C", "solubility", "unit"]
    cells = [(solvent, celsius, str(value), unit) for solvent, celsius, value, unit in rows]
    return pl.DataFrame(cells, names, orient="row").with_columns(
        pl.Series(k, v) for k, v in columns.items()
    )


def logs(table=None, solute=NEW, **options):
    """Prediction and interval in log10 x, for each of SOLVENTS in order."""
    frame = solvus.screen(solute, measured=table, solvents=SOLVENTS, unit="log10 x", **options)
    rows = {
        name: values
        for name, *values in frame.select("solvent", "predicted", "lower", "upper").rows()
    }
    return np.array([rows[name] for name in SOLVENTS])


def widths(values):
    return values[:, 2] - values[:, 1]


ETHANOL, ACETONE, TOLUENE = (
    ("ethanol", 25, 40, "mg/mL"),
    ("acetone", 25, 200, "mg/mL"),
    ("toluene", 25, 3, "mg/mL"),
)


def test_a_default_screen(caplog):
    caplog.set_level("INFO")
    frame = solvus.screen("paracetamol", temperature=45)
    assert (
        " ".join(frame.columns)
        == "solvent temperature_C predicted lower upper unit status note ich_class boiling_point_C"
    )
    assert frame["predicted"].is_sorted(descending=True)
    assert (frame["lower"] < frame["predicted"]).all() and (
        frame["predicted"] < frame["upper"]
    ).all()
    ranking = frame["solvent"].to_list()
    assert ranking.index("methanol") < ranking.index("ethyl acetate") < ranking.index("heptane")
    for left_out in ("benzene", "dichloromethane"):
        assert left_out not in ranking and left_out in caplog.text


def test_volumes_rank_the_fewest_first():
    frame = solvus.screen(NEW, unit="volumes")
    assert frame["predicted"].is_sorted() and (frame["lower"] < frame["upper"]).all()


def test_curves_rise_smoothly():
    curves = np.array([logs(temperature=celsius)[:, 0] for celsius in range(0, 60, 10)])
    assert (np.diff(curves, axis=0) > 0).all()
    assert np.abs(np.diff(curves, 2, axis=0)).max() < 0.03


def test_a_measurement_pins_its_solvent_and_sharpens_the_rest():
    before = logs()
    after = logs(measured(("ethanol", 25, before[0, 0] - 0.8, "log10 x")))
    assert after[0, 0] == pytest.approx(before[0, 0] - 0.8, abs=0.03)
    assert after[1, 0] < before[1, 0] - 0.6
    assert (widths(after) < widths(before)).all()


@pytest.mark.parametrize("unit", ["x", "wt%", "g/100g", "mg/mL solvent", "volumes", "mM"])
def test_the_unit_of_a_measurement_does_not_matter(unit):
    def own(unit):
        end = "lower" if unit == "volumes" else "upper"
        value = solvus.screen(NEW, solvents="ethanol", unit=unit, temperature=40)[end][0]
        return logs(measured(("ethanol", 40, value, unit)))

    assert own(unit) == pytest.approx(own("mg/mL"), abs=1e-4)


@given(
    st.permutations(
        [ETHANOL, ACETONE, ("toluene", 25, "<1", "mg/mL"), ("ethanol", 50, ">90", "mg/mL")]
    )
)
def test_the_order_of_measurements_does_not_matter(rows):
    assert np.array_equal(logs(measured(*rows)), logs(measured(*sorted(rows, key=str))))


def test_a_row_pasted_again_counts_once():
    assert np.array_equal(logs(measured(*[ETHANOL] * 9)), logs(measured(ETHANOL)))


def test_a_bound_pulls_to_its_own_side():
    limit = logs()[0, 0]
    below, above = (
        logs(measured(("ethanol", 25, f"{sign}{limit}", "log10 x")))[0, 0] for sign in "<>"
    )
    assert below < limit - 0.2 and above > limit + 0.2


def test_a_bound_in_volumes_is_the_other_way_round():
    assert logs(measured(("ethanol", 25, ">1000", "volumes"))) == pytest.approx(
        logs(measured(("ethanol", 25, "<1", "mg/mL solvent"))), abs=1e-5
    )


def test_a_value_a_thousand_times_too_large_is_flagged_and_does_not_drag(caplog):
    clean = logs(measured(ETHANOL, ACETONE, TOLUENE))
    spoilt = logs(measured(ETHANOL, ACETONE, TOLUENE, ("1-propanol", 25, 30_000, "g/kg")))
    assert spoilt[:, 0] == pytest.approx(clean[:, 0], abs=0.02)
    assert "row 4" in caplog.text and "outlier" in caplog.text


def test_twenty_points_of_one_series_do_not_outvote_three_others():
    clear = [("ethanol", 25 + n / 100, 50, "mg/mL") for n in range(20)]
    assays = [("ethanol", 25 + n / 100, 40, "mg/mL") for n in range(3)]
    table = measured(*clear, *assays, series=["clear"] * 20 + ["HPLC"] * 3)
    assert solvus.screen(NEW, measured=table, solvents="ethanol")["predicted"][0] == pytest.approx(
        45, abs=1.5
    )


def test_an_uncertain_value_counts_for_less():
    assert (
        widths(logs(measured(ETHANOL, uncertainty=[60])))[0]
        > 1.5 * widths(logs(measured(ETHANOL)))[0]
    )


def test_two_forms_are_never_pooled():
    table = measured(ETHANOL, ("ethanol", 25, 70, "mg/mL"), form=["Form I", "Form II"])
    with pytest.raises(SolvusError, match=r"'Form I', 'Form II'.*--form"):
        logs(table)
    assert np.array_equal(logs(table, form="i"), logs(measured(ETHANOL)))


@pytest.mark.parametrize(
    ("solvent", "columns", "said"),
    [
        ("water", {"pH": [7.4]}, "pH 7.4"),
        ("PBS", {}, "buffer"),
        ("water", {"form": ["monohydrate"]}, "monohydrate"),
        ("water", {"smiles": [NEW + ".O"]}, "hydrate"),
    ],
)
def test_a_buffer_or_hydrate_informs_its_own_solvent_only(solvent, columns, said):
    table = measured((solvent, 25, 0.5, "mg/mL"), **columns)
    before, after = logs(), logs(table)
    assert np.array_equal(after[:4], before[:4]) and after[4, 0] > before[4, 0] + 0.5
    assert said in solvus.screen(NEW, measured=table, solvents="water")["note"][0]


def test_an_anhydrate_is_no_hydrate():
    assert np.array_equal(logs(measured(ETHANOL, form=["anhydrate"])), logs(measured(ETHANOL)))


def test_an_enantiomers_measurement_does_not_refine_the_racemate(caplog):
    racemate, table = "COc1ccc2cc(C(C)C(=O)O)ccc2c1", measured(ETHANOL, solute=["naproxen"])
    assert np.array_equal(logs(table, racemate), logs(None, racemate))
    assert "stereoisomer" in caplog.text


def test_measurements_without_temperatures_are_not_taken_for_the_screens():
    table = measured(ETHANOL).drop("temperature_C")
    with pytest.raises(SolvusError, match="--measured-temperature"):
        logs(table, temperature=60)
    assert np.array_equal(
        logs(table, temperature=60, measured_temperature=25),
        logs(measured(ETHANOL), temperature=60),
    )


@pytest.mark.parametrize(
    ("solute", "options", "said"),
    [
        ("testosterone", {"melting_point": 426}, "kelvin"),
        ("ibuprofen", {"melting_point": 60, "temperature": 65}, "melting point"),
        ("ibuprofen", {"temperature": 90}, "boiling point"),
        ("ibuprofen", {"temperature": -40}, "outside"),
        (
            "ibuprofen",
            {"solvents": "smiles:FC(F)(F)c1ccccc1", "unit": "x"},
            "no training data in this solvent",
        ),
        ("NCC(=O)OC.Cc1ccc(S(=O)(=O)O)cc1", {}, "salt"),
    ],
)
def test_warnings_name_their_cause(solute, options, said):
    row = solvus.screen(solute, **{"solvents": "ethanol"} | options).row(0, named=True)
    assert row["status"] == "warning" and said in row["note"]


def test_an_acid_in_water_says_which_solubility_is_meant():
    assert "pure water" in solvus.screen("ibuprofen", solvents="water")["note"][0]


def test_a_solvent_outside_the_catalogue_needs_a_unit_without_density():
    assert solvus.screen(NEW, solvents="CCCCCCCCCCCO", unit="g/100g")["predicted"][0] > 0
    with pytest.raises(SolvusError, match="density"):
        solvus.screen(NEW, solvents="CCCCCCCCCCCO")


def test_a_measurement_above_its_solvents_boiling_point_is_questioned(caplog):
    logs(measured(("acetone", 77, 200, "mg/mL")))
    assert "row 1: above the boiling point of acetone" in caplog.text


def test_a_slip_of_units_in_a_poor_solvent_does_not_drag_its_neighbours():
    measured = {
        "solvent": ["ethanol", "acetone", "methanol", "water", "heptane"],
        "solubility (mg/mL)": [145, 80, 230, 14, 30],
    }
    result = solvus.screen("paracetamol", measured=measured, solvents=["heptane", "hexane"])
    assert result["predicted"].max() < 1 and "in doubt" in " ".join(result["note"])
