import numpy as np
from numpy.testing import assert_allclose

from rnaqc_core import stats

VALUES = np.random.default_rng(0).normal(size=(60, 9))


def test_products_of_normalised_rows_are_correlations():
    rows = stats.normalise_rows(np.vstack([VALUES, np.full(9, 0.1), np.full(9, np.nan)]))
    assert_allclose(rows[:-2] @ rows[:-2].T, np.corrcoef(VALUES), atol=1e-12)
    assert not rows[-2:].any()
