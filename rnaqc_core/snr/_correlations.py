"""Gene-gene correlations, stored as one vector with an entry for each pair of genes."""

import numpy as np
from numpy.typing import NDArray

from rnaqc_core import stats
from rnaqc_core.typing import Float64Array

# A gene is scored if it has a value in more than this fraction of the samples.
MIN_PRESENT_FRACTION = 0.75
# In a row of unit length, a smaller sum of squares is rounding error.
_VARIANCE_TOLERANCE = 1e-10


def build_pair_mask(gene_count: int) -> NDArray[np.bool_]:
    """Return the mask that flattens a square matrix to the pairs (1, 0), (2, 0), (2, 1), ..."""
    return np.tri(gene_count, k=-1, dtype=bool)


def mask_infinite_values(matrix: Float64Array) -> Float64Array:
    """Return a copy of `matrix` with NaN for infinite values, such as logarithms of 0."""
    return np.where(np.isinf(matrix), np.nan, matrix)


def detect_usable_genes(matrix: Float64Array, *, leave_one_out: bool = False) -> NDArray[np.bool_]:
    """Mark the rows that have enough values and are not constant.

    With `leave_one_out`, a row must also vary after the removal of any one sample.
    """
    squares = stats.normalise_rows(matrix) ** 2
    is_usable = (np.isfinite(matrix).mean(axis=1) > MIN_PRESENT_FRACTION) & squares.any(axis=1)
    if leave_one_out:
        inflation = matrix.shape[1] / (matrix.shape[1] - 1)
        is_usable &= 1 - inflation * squares.max(axis=1) > _VARIANCE_TOLERANCE
    return np.asarray(is_usable)


def compute_pair_correlations(matrix: Float64Array) -> Float64Array:
    """Compute Pearson's r for each pair of rows, on the columns where neither is NaN.

    The result is NaN where a row is constant on those columns. Matrix products make this many times
    faster than :meth:`pandas.DataFrame.corr`.
    """
    is_present = np.isfinite(matrix)
    unit_rows = stats.normalise_rows(matrix)
    correlations = unit_rows @ unit_rows.T
    is_incomplete = ~is_present.all(axis=1)
    if is_incomplete.any():
        # x is an incomplete row and y any row. Each sum runs over the columns that both have.
        x, y, weights_y = unit_rows[is_incomplete], unit_rows, is_present.astype(float)
        weights_x = weights_y[is_incomplete]
        counts, sum_x, sum_y = weights_x @ weights_y.T, x @ weights_y.T, weights_x @ y.T
        with np.errstate(divide="ignore", invalid="ignore"):
            squares_x = x**2 @ weights_y.T - sum_x**2 / counts
            squares_y = weights_x @ (y**2).T - sum_y**2 / counts
            products = correlations[is_incomplete] - sum_x * sum_y / counts
            r = products / np.sqrt(squares_x * squares_y)
        r[np.minimum(squares_x, squares_y) < _VARIANCE_TOLERANCE] = np.nan
        correlations[is_incomplete], correlations[:, is_incomplete] = r, r.T
    pairs = correlations[build_pair_mask(len(correlations))]
    # Two genes that share their probes must give exactly 1 despite rounding error.
    is_perfect = np.abs(pairs) > 1 - 1e-12
    pairs[is_perfect] = np.sign(pairs[is_perfect])
    return np.asarray(pairs)
