"""Tukey's median polish, of one table or of a stack of tables."""

from typing import NamedTuple

import numpy as np
from numpy.typing import ArrayLike

from rnaqc_core.stats._quantiles import BLOCK_SIZE, compute_median
from rnaqc_core.typing import Float64Array


class MedianPolish(NamedTuple):
    """An additive fit: value = overall + row effect + column effect + residual.

    For a stack of tables, each attribute has the stack's leading axes.

    Attributes
    ----------
    overall
        The overall effect.
    rows, columns
        The row effects and the column effects.
    residuals
        The residuals, in the shape of the input.
    """

    overall: Float64Array
    rows: Float64Array
    columns: Float64Array
    residuals: Float64Array


def fit_median_polish(
    values: ArrayLike, *, max_iterations: int = 10, tolerance: float = 0.01
) -> MedianPolish:
    """Fit row and column effects by alternately subtracting medians, skipping NaN.

    Rows are swept first. The result and the stopping rule are those of R's ``medpolish``.

    Parameters
    ----------
    values
        A table, or a stack of tables along the leading axes. Each table converges separately.
    max_iterations
        The maximum number of sweeps over both axes.
    tolerance
        A table has converged once its sum of absolute residuals changes by less than this fraction.

    Returns
    -------
    MedianPolish
        The effects and the residuals.

    Examples
    --------
    >>> fit_median_polish([[1, 2, 3], [2, 3, 4], [3, 4, 50]]).residuals
    array([[ 0.,  0.,  0.],
           [ 0.,  0.,  0.],
           [ 0.,  0., 45.]])
    """
    shape = np.shape(values)
    residuals = np.array(values, dtype=float).reshape(-1, *shape[-2:])
    table_count, row_count, column_count = residuals.shape
    rows, columns = np.zeros((table_count, row_count)), np.zeros((table_count, column_count))
    overall, previous_total = np.zeros(table_count), np.zeros(table_count)
    active = np.arange(table_count)
    for _ in range(max_iterations):
        # A slice gives a view, so a single large table is never copied.
        selection = slice(None) if len(active) == table_count else active
        tables = residuals[selection]
        for axis, effects, other_effects in ((2, rows, columns), (1, columns, rows)):
            medians = compute_median(tables, axis=axis)
            tables -= np.expand_dims(medians, axis)
            effects[selection] += medians
            shift = compute_median(other_effects[selection], axis=1)
            other_effects[selection] -= shift[:, None]
            overall[selection] += shift
        residuals[selection] = tables

        blocks = np.array_split(tables, 1 + tables.size // BLOCK_SIZE, axis=1)
        total = np.sum([np.nansum(np.abs(block), axis=(1, 2)) for block in blocks], axis=0)
        is_changing = (total > 0) & (np.abs(total - previous_total) >= tolerance * total)
        active, previous_total = active[is_changing], total[is_changing]
        if not len(active):
            break
    return MedianPolish(
        overall.reshape(shape[:-2]),
        rows.reshape(shape[:-1]),
        columns.reshape(*shape[:-2], column_count),
        residuals.reshape(shape),
    )
