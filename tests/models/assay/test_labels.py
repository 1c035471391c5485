import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

from solvus.models.assay.censoring import beyond_bounds, pile_up
from solvus.models.assay.data import Rows
from solvus.models.assay.labels import labels_of
from solvus.models.assay.plates import PlateEncoder, encode_training_rows
from solvus.tables.plates import Wells


def rows_of(molecules, values, uncertainties=0.0):
    molecules, count = np.array(molecules), len(values)
    spreads = np.broadcast_to(uncertainties, count)
    return Rows(
        molecules,
        molecules,
        molecules,
        np.array(values, float),
        np.zeros(count, int),
        spreads,
        np.zeros((count, 0)),
    )


def test_replicates_are_averaged_and_count_for_more_but_not_for_all():
    rows = rows_of([0] * 50 + [1, 2], [1.0, 3.0] * 25 + [0.0, 5.0])
    labels = labels_of(rows, rows.features, None)
    assert labels.values == pytest.approx([2, 0, 5])
    assert 1.1 < labels.weights[0] / labels.weights[1] < 2


def test_an_uncertain_value_counts_for_less():
    rows = rows_of([0, 0, 1, 2], [1.0, 3.0, 0.0, 5.0], [0.0, 9.0, 0.0, 9.0])
    labels = labels_of(rows, rows.features, None)
    assert labels.values[0] == pytest.approx(1, abs=0.05)
    assert labels.weights[2] < 0.05 * labels.weights[1]


def test_bounds_give_back_the_slope_that_capping_hides():
    random = np.random.default_rng(0)
    x = random.normal(size=3000)
    truth = x + random.normal(0, 0.5, 3000)
    capped = truth.clip(max=0.3)
    filled = beyond_bounds(
        capped, (truth > 0.3).astype(int), lambda y: np.polyval(np.polyfit(x, y, 1), x)
    )
    assert np.polyfit(x, capped, 1)[0] < 0.7
    assert np.polyfit(x, filled, 1)[0] == pytest.approx(1, abs=0.05)
    assert (filled >= capped).all()


@given(st.integers(0, 1000), st.integers(100, 3000), st.sampled_from([-1, 1]), st.floats(0, 1))
def test_a_cap_is_found_on_its_own_side_only(seed, count, side, cap):
    values = side * np.random.default_rng(seed).normal(size=count).clip(max=cap)
    if np.mean(values == side * cap) > 0.15:
        assert pile_up(values, side) == pytest.approx(side * cap, abs=0.02)
    assert pile_up(values, -side) is None


@given(st.integers(0, 1000), st.integers(20, 3000), st.sampled_from([1, 2, 6]))
def test_plain_or_rounded_values_have_no_pile(seed, count, decimals):
    random = np.random.default_rng(seed)
    assert pile_up(random.uniform(0, 3, count).round(decimals), 1) is None


def test_no_rows_plate_level_knows_its_own_label():
    wells = Wells(np.array(["a", "b"] * 20), np.tile([[1, 1], [2, 3], [4, 5], [3, 2]], (10, 1)))
    values = np.arange(40) % 3.0

    def encoded(labels):
        return encode_training_rows(["position", "identity"], wells, rows_of(range(40), labels), 3)

    changed = np.where(np.arange(40) == 6, 2.0, values)
    assert np.array_equal(encoded(values)[6], encoded(changed)[6])
    assert not np.array_equal(encoded(values), encoded(changed))
    assert encoded(values)[:4, :3].tolist() == [[1, 1, 0], [2, 3, 1], [4, 5, 0], [3, 2, 1]]


def test_a_new_plate_gets_the_shares_of_all_plates():
    wells = Wells(np.array(["p1"] * 30 + ["p2"] * 10), np.zeros((40, 2), int))
    encoder = PlateEncoder.fit(["identity"], wells, np.repeat([0.0, 1.0], [30, 10]), 2)
    asked = Wells(np.array(["p2", "p7", "zz"]), np.zeros((3, 2), int))
    assert encoder(asked) == pytest.approx(np.array([[2, 0.5], [7, 0.75], [-1, 0.75]]))
