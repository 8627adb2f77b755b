import numpy as np
import scipy

from rnaqc_core import stats

VALUES = np.random.default_rng(0).normal(size=(60, 9))
INCOMPLETE = np.where(np.random.default_rng(1).random(VALUES.shape) < 0.1, np.nan, VALUES)


def test_welch_and_adjustment_equal_scipy():
    actual = stats.run_welch_test(INCOMPLETE[:, :4], INCOMPLETE[:, 4:]).p
    expected = scipy.stats.ttest_ind(
        INCOMPLETE[:, :4], INCOMPLETE[:, 4:], axis=1, equal_var=False, nan_policy="omit"
    ).pvalue
    is_defined = np.isfinite(actual)
    assert is_defined.sum() > 50
    np.testing.assert_allclose(actual[is_defined], expected[is_defined])
    adjusted = stats.adjust_bh([np.nan, *actual[is_defined]])
    np.testing.assert_allclose(
        adjusted, [np.nan, *scipy.stats.false_discovery_control(actual[is_defined])]
    )


def test_groups_without_variance_have_no_p_value():
    assert np.isnan(stats.run_welch_test([[1, 1], [1, 1]], [[2, 2], [1, 1]]).p).all()


def test_a_p_value_above_one_by_rounding_error_is_adjusted_to_one():
    assert stats.adjust_bh([0.01, np.nextafter(1, 2)]).tolist() == [0.02, 1]
