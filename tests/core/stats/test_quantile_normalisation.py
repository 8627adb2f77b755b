import numpy as np
from numpy.testing import assert_allclose

from rnaqc_core import stats


def test_columns_get_the_mean_sorted_values_and_the_input_is_not_mutated():
    values = np.asfortranarray(np.random.default_rng(0).normal(size=(20, 3)))
    original = values.copy()
    actual = stats.normalise_quantiles(values)
    assert_allclose(actual, np.sort(original, axis=0).mean(axis=1)[original.argsort(0).argsort(0)])
    assert_allclose(values, original)
