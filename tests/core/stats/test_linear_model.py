import numpy as np
import pytest
import scipy
from numpy.testing import assert_allclose

from rnaqc_core import stats
from rnaqc_core.stats._linear_model import _solve_trigamma

DESIGN = np.column_stack([np.ones(6), np.repeat([0, 1], 3)])
CONTRASTS = [[0], [1]]


def test_a_single_row_gets_students_t_test():
    values = np.array([[0, 2, 3, 4, 10, 14.0]])
    fit = stats.fit_moderated_model(values, DESIGN, CONTRASTS)
    expected = scipy.stats.ttest_ind(values[0, 3:], values[0, :3])
    assert_allclose([fit.t.item(), fit.p.item()], [expected.statistic, expected.pvalue])
    assert_allclose(fit.effects, stats.estimate_contrasts(values, DESIGN, CONTRASTS))


@pytest.mark.parametrize("prior_df", [1, 4, 12])
def test_the_prior_is_recovered(prior_df):
    rng = np.random.default_rng(0)
    sd = np.sqrt(prior_df / rng.chisquare(prior_df, (20_000, 1)))
    fit = stats.fit_moderated_model(sd * rng.normal(size=(20_000, 6)), DESIGN, CONTRASTS)
    assert_allclose([fit.prior_df, fit.prior_variance], [prior_df, 1], rtol=0.15)


@pytest.mark.parametrize("value", np.geomspace(1e-18, 1e6, 9))
def test_trigamma_is_inverted_over_its_range(value):
    assert_allclose(scipy.special.polygamma(1, _solve_trigamma(value)), value, rtol=1e-10)


def test_input_without_a_variance_raises():
    with pytest.raises(ValueError, match="rank of design"):
        stats.fit_moderated_model([[0, 1]], np.eye(2), CONTRASTS)
    with pytest.raises(ValueError, match="without a missing value"):
        stats.fit_moderated_model([[np.nan] * 6], DESIGN, CONTRASTS)


def test_a_confounded_contrast_is_not_estimable():
    actual = stats.is_estimable(DESIGN[:, [0, 1, 1]], [[0, 0], [1, 1], [0, 1]])
    assert actual.tolist() == [False, True]
