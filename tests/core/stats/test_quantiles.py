import numpy as np
import pytest
from numpy.testing import assert_allclose

from rnaqc_core import stats

VALUES = np.random.default_rng(0).normal(size=(60, 9))
INCOMPLETE = np.where(np.random.default_rng(1).random(VALUES.shape) < 0.1, np.nan, VALUES)


@pytest.mark.parametrize("axis", [0, 1])
def test_quantiles_equal_numpy(axis):
    levels = [0, 0.05, 0.5, 1]
    np.testing.assert_allclose(
        stats.compute_quantiles(INCOMPLETE, levels, axis=axis),
        np.nanquantile(INCOMPLETE, levels, axis),
    )


@pytest.mark.parametrize("axis", [0, 1, 2])
def test_medians_of_a_stack_equal_numpy(axis):
    stack = INCOMPLETE.reshape(6, 10, 9)
    assert_allclose(stats.compute_median(stack, axis=axis), np.nanmedian(stack, axis=axis))
