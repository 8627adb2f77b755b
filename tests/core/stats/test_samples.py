import numpy as np
import pandas as pd
import pytest
import scipy
import sklearn
from sklearn.decomposition import PCA

from rnaqc_core import stats

VALUES = np.random.default_rng(0).normal(size=(60, 9))


def test_components_and_distances_equal_the_libraries():
    actual, expected = stats.pca(pd.DataFrame(VALUES)), PCA(5).fit(VALUES.T)
    np.testing.assert_allclose(abs(actual.scores), abs(expected.transform(VALUES.T)), atol=1e-9)
    np.testing.assert_allclose(actual.explained, expected.explained_variance_ratio_)
    distances = scipy.spatial.distance.cdist(VALUES.T, VALUES.T) / np.sqrt(60)
    np.testing.assert_allclose(
        stats.compute_sample_distances(pd.DataFrame(VALUES)), distances, atol=1e-7
    )


@pytest.mark.parametrize("shape", [(20, 1), (20, 2), (0, 4), (1, 4), (20, 4)])
def test_a_constant_table_has_no_variance_to_explain(shape):
    components = stats.pca(pd.DataFrame(np.full(shape, 7.0)))
    assert components.scores.shape == (shape[1], shape[1])
    assert not components.scores.any(axis=None)
    assert not components.explained.any()


def test_components_do_not_depend_on_scikit_learns_configuration():
    table = pd.DataFrame(VALUES)
    with sklearn.config_context(transform_output="pandas"):
        actual = stats.pca(table).scores
    pd.testing.assert_frame_equal(actual, stats.pca(table).scores)
