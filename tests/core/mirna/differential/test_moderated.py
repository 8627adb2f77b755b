import numpy as np
import pandas as pd
import pytest
from numpy.testing import assert_allclose
from scipy import stats

from rnaqc_core import mirna
from tests.fixtures.mirna import (
    THREE_GROUPS,
)


def test_one_mirna_gets_the_ordinary_tests():
    values = np.array([0, 2, 3, 4, 10, 14.0])
    signal = pd.DataFrame([values], columns=THREE_GROUPS.index)
    overall = mirna.moderated_tests(
        signal, mirna.make_design(THREE_GROUPS, formula="~ group")
    ).overall
    assert_allclose(overall[["F", "p"]].iloc[0], stats.f_oneway(*values.reshape(3, 2)))


def test_equal_variances_give_an_infinite_prior():
    signal = pd.DataFrame(
        np.add.outer(np.arange(40), [0, 1, 3, 4, 0, 1.0]), columns=THREE_GROUPS.index
    )
    tests = mirna.moderated_tests(signal, mirna.make_design(THREE_GROUPS, formula="~ group"))
    assert (tests.prior_df, tests.prior_variance) == (np.inf, pytest.approx(0.5))
    assert_allclose(tests.table.loc["B-A", "t"], 3 / np.sqrt(0.5))


def test_null_p_values_are_uniform_and_a_row_with_nan_is_retained():
    rng = np.random.default_rng(0)
    sd = np.sqrt(4 / rng.chisquare(4, (4000, 1)))
    signal = pd.DataFrame(sd * rng.normal(size=(4000, 6)), columns=THREE_GROUPS.index)
    signal.iloc[0, 0] = np.nan
    tests = mirna.moderated_tests(signal, mirna.make_design(THREE_GROUPS))
    assert tests.prior_df == pytest.approx(4, rel=0.25)
    assert tests.overall["p"].isna().tolist() == [True] + 3999 * [False]
    for p in (tests.table.loc["B-A", "p"], tests.overall["p"]):
        assert stats.kstest(p.dropna(), "uniform").pvalue > 0.01
