import numpy as np
import pytest
import scipy
from numpy.testing import assert_allclose

from rnaqc_core import stats


def test_the_correction_is_the_mean_of_a_truncated_normal():
    intensities = np.array([1, 90, 100, 500, np.nan])
    mean = intensities - 100 - 0.01 * 5**2
    actual = stats.correct_rma_background(intensities, stats.RmaBackground(0.01, 100, 5))
    expected = [scipy.stats.truncnorm.mean(-loc / 5, np.inf, loc, 5) for loc in mean[:-1]]
    assert_allclose(actual, [*expected, np.nan])


@pytest.mark.parametrize("intensities", [np.arange(49), np.full(500, 50), np.full(500, np.nan)])
def test_too_few_distinct_values_have_no_fit(intensities):
    assert stats.fit_rma_background(intensities) is None
