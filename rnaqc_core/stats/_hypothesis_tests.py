"""SciPy's t-test and false discovery control, for matrices with missing values."""

from typing import NamedTuple

import numpy as np
import scipy
from numpy.typing import ArrayLike, NDArray

from rnaqc_core.stats._rows import centre_rows
from rnaqc_core.typing import Float64Array


class WelchResult(NamedTuple):
    """Welch's t-test of each row.

    Attributes
    ----------
    difference, standard_error
        The first group's mean minus the second's, and its standard error.
    p
        The two-sided p-value.
    """

    difference: Float64Array
    standard_error: Float64Array
    p: Float64Array


def run_welch_test(first: ArrayLike, second: ArrayLike) -> WelchResult:
    """Run Welch's t-test on each row of two matrices, skipping NaN.

    SciPy is given the moments, because with ``nan_policy="omit"`` it tests one row at a time.

    Parameters
    ----------
    first, second
        Genes by samples, one matrix for each group.

    Returns
    -------
    WelchResult
        The test of each row; ``p`` is NaN where a group has fewer than two values, or both are
        constant.
    """
    with np.errstate(divide="ignore", invalid="ignore"):
        mean_a, sd_a, count_a = _compute_moments(first)
        mean_b, sd_b, count_b = _compute_moments(second)
        test = scipy.stats.ttest_ind_from_stats(
            mean_a, sd_a, count_a, mean_b, sd_b, count_b, equal_var=False
        )
        standard_error = np.sqrt(sd_a**2 / count_a + sd_b**2 / count_b)
    return WelchResult(
        mean_a - mean_b, standard_error, np.where(standard_error > 0, test.pvalue, np.nan)
    )


def _compute_moments(group: ArrayLike) -> tuple[Float64Array, Float64Array, NDArray[np.intp]]:
    """Return the mean, the standard deviation and the number of values of each row."""
    values = np.asarray(group, dtype=float)
    counts = (values == values).sum(axis=1)
    centred, means = centre_rows(values)
    variances = (centred**2).sum(axis=1) / (counts - 1)
    return means, np.sqrt(variances), counts


def adjust_bh(p_values: ArrayLike) -> Float64Array:
    """Adjust p-values by the method of Benjamini and Hochberg.

    Parameters
    ----------
    p_values
        A vector of p-values. NaN is not counted as a test.

    Returns
    -------
    numpy.ndarray
        The adjusted p-values, with NaN where the input has it.

    Examples
    --------
    >>> adjust_bh([0.01, float("nan"), 0.04])
    array([0.02,  nan, 0.04])
    """
    adjusted = np.asarray(p_values, dtype=float).clip(max=1)  # SciPy refuses 1 plus rounding error.
    is_tested = ~np.isnan(adjusted)
    adjusted[is_tested] = scipy.stats.false_discovery_control(adjusted[is_tested])
    return adjusted
