import tracemalloc

import numpy as np
import pytest

from solvus.descriptors.filtering import informative_columns


def at_angles(*degrees):
    """Columns whose correlations are the cosines of the angles between them."""
    angles = np.radians(degrees)
    return np.outer([1, -1, 0, 0], np.cos(angles)) + np.outer([0, 0, 1, -1], np.sin(angles))


def test_the_limit_is_a_correlation_of_095_of_either_sign():
    # The arccosine of 0.95 is 18.19 degrees.
    assert informative_columns(at_angles(0, 18.1, 198.1, 18.3)).tolist() == [0, 3]


def test_a_dropped_column_does_not_drop_another():
    assert informative_columns(at_angles(0, 15, 30)).tolist() == [0, 2]


def test_constant_columns_go_and_a_rare_bit_stays():
    table = np.zeros((5000, 3), np.float32)
    table[:, 1] = 0.1
    table[-1, 2] = 1
    assert informative_columns(table).tolist() == [2]


@pytest.mark.parametrize("rows", [0, 1])
def test_too_few_rows_keep_nothing(rows):
    assert informative_columns(np.ones((rows, 3))).tolist() == []


@pytest.mark.parametrize(("offset", "scale"), [(1e5, 1), (0, 1e30), (0, 1e-30)])
def test_single_precision_agrees_with_the_definition(offset, scale):
    random = np.random.default_rng(0)
    mixed = random.normal(size=(9000, 3)) @ random.normal(size=(3, 40))
    table = (offset + scale * mixed).astype(np.float32)
    correlations = np.abs(np.corrcoef(table.astype(float).T))
    expected = []
    for column in range(40):
        if (correlations[column, expected] <= 0.95).all():
            expected.append(column)
    assert 3 < len(expected) < 40
    assert informative_columns(table).tolist() == expected


def test_a_long_table_is_neither_copied_nor_changed():
    table = np.random.default_rng(0).random((100_000, 20), np.float32)
    before = table.copy()
    tracemalloc.start()
    informative_columns(table)
    peak = tracemalloc.get_traced_memory()[1]
    tracemalloc.stop()
    assert peak < table.nbytes / 2
    assert (table == before).all()
