import numpy as np
import pandas as pd
import pytest
import scipy.stats

from rnaqc_core import stats, study


def test_factor_tests_equal_scipy():
    generator = np.random.default_rng(0)
    groups, batch = (pd.Series(generator.choice(list("abc"), 40)) for _ in range(2))
    rin = pd.Series(generator.normal(size=40))
    p_values = study.confounding(groups, pd.DataFrame({"rin": rin, "batch": batch})).set_index(
        "factor"
    )["p"]
    assert p_values["rin"] == pytest.approx(
        scipy.stats.f_oneway(*(values for _, values in rin.groupby(groups))).pvalue
    )
    assert p_values["batch"] == pytest.approx(
        scipy.stats.chi2_contingency(pd.crosstab(batch, groups)).pvalue
    )
    components = stats.Components(
        pd.DataFrame({"PC1": generator.normal(size=40)}), pd.Series({"PC1": 0.5})
    )
    (row,) = study.drivers(components, rin.to_frame("rin")).itertuples()
    assert row.p == pytest.approx(scipy.stats.pearsonr(components.scores["PC1"], rin).pvalue)


def test_batches_nested_in_groups_are_confounded_at_any_sample_count():
    columns = {
        "sample": list("uvwxyz"),
        "group": list("AAABBB"),
        "batch": list("aabccd"),
        "RINe": 9,
    }
    overview = study.assess(pd.DataFrame(columns))
    assert overview.findings()[0].startswith("Batch is confounded")


def test_chi_square_test_has_no_continuity_correction():
    factors = pd.DataFrame({"batch": list("aaababbb")})
    (row,) = study.confounding(pd.Series(list("xxxxyyyy")), factors).itertuples()
    assert (row.r2, row.p) == pytest.approx((0.25, scipy.stats.chi2.sf(2, df=1)))


@pytest.mark.filterwarnings("error")
def test_numeric_factor_without_variance_within_groups_is_confounded():
    factors = pd.DataFrame({"rin": [9.1, 9.1, 9.1, 4.3, 4.3]})
    (row,) = study.confounding(pd.Series(list("xxxyy")), factors).itertuples()
    assert (row.r2, row.p, row.confounded) == (pytest.approx(1), pytest.approx(0), True)


def test_constant_and_unique_factors_are_not_tested():
    factors = pd.DataFrame({"rin": 9.0, "batch": "a", "tube": list("abcd")})
    assert study.confounding(pd.Series(list("xxyy")), factors).empty


def test_a_factor_that_explains_a_component_exactly_drives_it():
    factors = pd.DataFrame({"batch": list("aabbcc")})
    for seed in range(40):
        values = np.random.default_rng(seed).normal(size=(50, 3)).repeat(2, axis=1)
        table = study.drivers(stats.pca(pd.DataFrame(values), components=2), factors)
        assert table["drives"].tolist() == [True, True]
