"""Summaries of groups of rows, such as the probes of each gene."""

from collections.abc import Callable

import numpy as np
from numpy.typing import ArrayLike

from rnaqc_core.stats._median_polish import fit_median_polish
from rnaqc_core.typing import Float64Array

# The number of values in one stack: large enough to amortise NumPy's calls, and within the cache.
_STACK_SIZE = 250_000


def reduce_row_groups(
    values: ArrayLike, group_indices: ArrayLike, reduce: Callable[[Float64Array], Float64Array]
) -> Float64Array:
    """Reduce each group of rows to one row.

    Groups of equal size are stacked, so that `reduce` is called a few times in all.

    Parameters
    ----------
    values
        A matrix.
    group_indices
        The group of each row, from 0 to the number of groups minus 1.
    reduce
        A function from a stack (groups, rows, columns) to a matrix (groups, columns).

    Returns
    -------
    numpy.ndarray
        Groups by columns; NaN for a group without rows.

    Examples
    --------
    >>> reduce_row_groups([[1, 2], [5, 5], [3, 4]], [0, 1, 0], lambda stack: stack.sum(axis=1))
    array([[4., 6.],
           [5., 5.]])
    """
    matrix, indices = np.asarray(values, dtype=float), np.asarray(group_indices, dtype=np.intp)
    sizes = np.bincount(indices)
    row_order, starts = np.argsort(indices, kind="stable"), np.cumsum(sizes) - sizes
    result = np.full((len(sizes), matrix.shape[1]), np.nan)
    for size in np.unique(sizes[sizes > 0]):
        groups = np.flatnonzero(sizes == size)
        step = max(1, _STACK_SIZE // (size * matrix.shape[1]))
        for batch in np.split(groups, range(step, len(groups), step)):
            result[batch] = reduce(matrix[row_order[starts[batch, None] + np.arange(size)]])
    return result


def polish_row_groups(values: ArrayLike, group_indices: ArrayLike) -> Float64Array:
    """Summarise each group of rows by median polish, as RMA summarises a gene's probes.

    Parameters
    ----------
    values
        Probes by samples, on a log scale. NaN is skipped.
    group_indices
        The group of each row, from 0 to the number of groups minus 1.

    Returns
    -------
    numpy.ndarray
        Groups by samples: the overall effect plus the column effect of :func:`fit_median_polish`.

    Examples
    --------
    >>> polish_row_groups([[1, 2, 3], [2, 3, 4], [3, 4, 50]], [0, 0, 0])
    array([[2., 3., 4.]])
    """
    return reduce_row_groups(values, group_indices, _polish_stack)


def _polish_stack(stack: Float64Array) -> Float64Array:
    """Return the overall effect plus the column effects of each table in `stack`."""
    fit = fit_median_polish(stack)
    return fit.overall[:, None] + fit.columns
