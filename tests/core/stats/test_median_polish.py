import numpy as np
from numpy.testing import assert_allclose

from rnaqc_core import stats

VALUES = np.random.default_rng(0).normal(size=(60, 9))
INCOMPLETE = np.where(np.random.default_rng(1).random(VALUES.shape) < 0.1, np.nan, VALUES)


def test_each_table_of_a_stack_converges_as_it_does_alone():
    stack = INCOMPLETE.reshape(10, 6, 9)
    actual = stats.fit_median_polish(stack)
    for index, table in enumerate(stack):
        for actual_part, expected_part in zip(actual, stats.fit_median_polish(table), strict=True):
            assert_allclose(actual_part[index], expected_part, atol=1e-12)


def test_effects_and_residuals_add_up_to_the_input():
    fit = stats.fit_median_polish(INCOMPLETE)
    assert_allclose(fit.overall + fit.rows[:, None] + fit.columns + fit.residuals, INCOMPLETE)
