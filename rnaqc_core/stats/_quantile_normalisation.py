"""Quantile normalisation of the columns of a matrix."""

import numpy as np
from numpy.typing import ArrayLike

from rnaqc_core.typing import Float64Array


def normalise_quantiles(values: ArrayLike) -> Float64Array:
    """Give every column the same distribution: the mean of the sorted columns.

    Tied values get that distribution's value at their average rank. NaN stays NaN, and the other
    values of its column are interpolated over the full distribution.

    Parameters
    ----------
    values
        Features by samples.

    Returns
    -------
    numpy.ndarray
        The normalised values, in the shape of `values`.

    References
    ----------
    Bolstad et al. (2003) Bioinformatics 19:185. In R: limma's ``normalizeQuantiles``.

    Examples
    --------
    >>> normalise_quantiles([[1, 9], [2, 5], [3, 7]])
    array([[3. , 6. ],
           [4.5, 3. ],
           [6. , 4.5]])
    """
    columns = np.array(np.asarray(values).T, dtype=float, order="C")
    row_count = columns.shape[1]
    value_counts = row_count - np.isnan(columns).sum(axis=1)

    # Columns are processed one at a time, so the result is the only copy of the matrix.
    target = np.zeros(row_count)
    for column, value_count in zip(columns, value_counts, strict=True):
        if value_count:
            target += _resample_sorted(np.sort(column)[:value_count], row_count)
    target /= max(int(np.count_nonzero(value_counts)), 1)

    for column, value_count in zip(columns, value_counts, strict=True):
        order = np.argsort(column)[:value_count]
        ranks = _rank_sorted(column[order]) * ((row_count - 1) / max(value_count - 1, 1))
        column[order] = np.interp(ranks, np.arange(row_count), target)
    return columns.T


def _resample_sorted(sorted_values: Float64Array, length: int) -> Float64Array:
    """Interpolate `sorted_values` at `length` equally spaced quantiles."""
    count = len(sorted_values)
    if count == length:
        return sorted_values
    return np.interp(np.linspace(0, count - 1, length), np.arange(count), sorted_values)


def _rank_sorted(sorted_values: Float64Array) -> Float64Array:
    """Return zero-based average ranks, without the second sort of ``scipy.stats.rankdata``."""
    run_starts = np.flatnonzero(np.diff(sorted_values, prepend=np.nan) != 0)
    run_lengths = np.diff(run_starts, append=len(sorted_values))
    return np.repeat(run_starts + (run_lengths - 1) / 2, run_lengths)
