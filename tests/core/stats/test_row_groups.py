import numpy as np
from numpy.testing import assert_allclose

from rnaqc_core import stats


def test_interleaved_groups_equal_each_group_polished_separately():
    rng = np.random.default_rng(0)
    values, group_indices = rng.normal(size=(60, 5)), rng.permutation(np.arange(60) % 13)
    values[3, 2] = np.nan
    fits = [stats.fit_median_polish(values[group_indices == index]) for index in range(13)]
    expected = [fit.overall + fit.columns for fit in fits]
    assert_allclose(stats.polish_row_groups(values, group_indices), expected)


def test_a_group_without_rows_is_nan():
    actual = stats.reduce_row_groups([[1], [2]], [0, 2], lambda stack: stack.sum(axis=1))
    assert_allclose(actual, [[1], [np.nan], [2]])
