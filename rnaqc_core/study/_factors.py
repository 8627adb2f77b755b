"""Test factors against the principal components of expression, and against the groups."""

import numpy as np
import pandas as pd
import scipy

from rnaqc_core import stats

# An association must be both significant and strong, because with many samples a negligible one is
# significant.
_SIGNIFICANCE_LEVEL = 0.05
#: The minimum R² of a strong association.
MIN_R2 = 0.25
_MIN_EXPLAINED_VARIANCE = 0.05


def drivers(components: stats.Components, factors: pd.DataFrame) -> pd.DataFrame:
    """Measure how much of each principal component each factor explains.

    Parameters
    ----------
    components
        The principal components of the samples.
    factors
        Samples by factors. A numeric factor is fitted by linear regression, and any other by
        one-way analysis of variance. Missing values are skipped.

    Returns
    -------
    pandas.DataFrame
        One row per testable ``factor`` and ``component``, with the component's fraction of the
        total ``variance``, the adjusted ``r2``, the F-test's ``p`` (Benjamini-Hochberg adjusted),
        and ``drives``: whether p < 0.05 and r2 >= 0.25 on a component with at least 5% of the
        variance.
    """
    rows = [
        (factor, component, variance, *_run_f_test(components.scores[component], values))
        for factor, values in factors.items()
        for component, variance in components.explained.items()
    ]
    table = pd.DataFrame(rows, columns=["factor", "component", "variance", "r2", "p"]).dropna()
    # Without any test, skip the call, which would import scipy.stats.
    table["p"] = np.nan if table.empty else stats.adjust_bh(table["p"])
    is_main_component = table["variance"] >= _MIN_EXPLAINED_VARIANCE
    return table.assign(drives=_is_associated(table) & is_main_component)


def confounding(groups: pd.Series, factors: pd.DataFrame) -> pd.DataFrame:
    """Measure how strongly each factor is associated with the groups.

    Parameters
    ----------
    groups
        The group of each sample.
    factors
        Samples by factors. Missing values are skipped.

    Returns
    -------
    pandas.DataFrame
        One row per testable ``factor``, with ``r2`` and ``p``: the adjusted R² and the F-test for
        a numeric factor, and the square of Cramér's V and the chi-square test for any other.
        ``confounded`` is true if p < 0.05 and r2 >= 0.25, or if r2 is 1, as when no batch holds
        two groups.

    Examples
    --------
    >>> factors = pd.DataFrame({"batch": list("aaabbb"), "rin": [9, 7, 8, 8, 9, 7]})
    >>> confounding(pd.Series(list("xxxyyy")), factors).round(3)
      factor   r2      p  confounded
    0  batch  1.0  0.014        True
    1    rin  0.0  1.000       False
    """
    rows = []
    for factor, values in factors.items():
        run_test = _run_f_test if pd.api.types.is_numeric_dtype(values) else _run_chi_square_test
        rows.append((factor, *run_test(values, groups)))
    table = pd.DataFrame(rows, columns=["factor", "r2", "p"]).dropna()
    return table.assign(confounded=_is_associated(table) | np.isclose(table["r2"], 1))


def _is_associated(tests: pd.DataFrame) -> pd.Series:
    return (tests["p"] < _SIGNIFICANCE_LEVEL) & (tests["r2"] >= MIN_R2)


def _run_f_test(response: pd.Series, factor: pd.Series) -> tuple[float, float]:
    """Return the adjusted R² and the p-value of ``response ~ factor``, or NaN if untestable."""
    pairs = pd.DataFrame({"response": response, "factor": factor}).dropna()
    response, factor = pairs["response"].astype(float), pairs["factor"]
    is_numeric = pd.api.types.is_numeric_dtype(factor)
    residual_df = len(pairs) - (2 if is_numeric else factor.nunique())
    if residual_df < 1 or factor.nunique() < 2 or response.nunique() < 2:
        return np.nan, np.nan
    if is_numeric:
        r2 = response.corr(factor.astype(float)) ** 2
    else:
        r2 = response.groupby(factor).transform("mean").var() / response.var()
    # scipy.stats.f_oneway gives NaN for a perfect fit, which is the strongest association.
    model_df = len(pairs) - 1 - residual_df
    statistic = (r2 / model_df) / (max(1 - r2, 1e-15) / residual_df)
    p_value = scipy.stats.f.sf(statistic, model_df, residual_df)
    return max(0.0, 1 - (1 - r2) * (len(pairs) - 1) / residual_df), float(p_value)


def _run_chi_square_test(factor: pd.Series, groups: pd.Series) -> tuple[float, float]:
    """Return the square of Cramér's V and the p-value of independence, or NaN if untestable."""
    counts = pd.crosstab(factor, groups).to_numpy()
    sample_count = counts.sum()
    if min(counts.shape) < 2 or len(counts) == sample_count:
        return np.nan, np.nan
    test = scipy.stats.chi2_contingency(counts, correction=False)
    return float(test.statistic / sample_count / (min(counts.shape) - 1)), float(test.pvalue)
