"""Quantiles, medians and robust z-scores that skip missing values."""

import math

import numpy as np
from numpy.typing import ArrayLike

from rnaqc_core.typing import Float64Array

#: The ratio of the standard deviation to the median absolute deviation in a normal distribution.
MAD_TO_SD = 1.4826
#: The number of values in a temporary array, which bounds the memory that a large table needs.
BLOCK_SIZE = 2**21


def compute_quantiles(values: ArrayLike, levels: ArrayLike, *, axis: int) -> Float64Array:
    """Compute quantiles along one axis, skipping NaN.

    The result equals :func:`numpy.nanquantile`, which loops in Python and is many times slower.

    Parameters
    ----------
    values
        An array of any shape.
    levels
        One or more probabilities in [0, 1].
    axis
        The axis to reduce.

    Returns
    -------
    numpy.ndarray
        One entry per level along the first axis, followed by the remaining axes of `values`.
    """
    moved = np.moveaxis(np.asarray(values, dtype=float), axis, -1)
    rows = moved.reshape(math.prod(moved.shape[:-1]), moved.shape[-1])
    result = np.full((np.size(levels), len(rows)), np.nan)
    step = max(1, BLOCK_SIZE // max(rows.shape[1], 1))
    for start in range(0, len(rows) if rows.size else 0, step):
        block = np.array(rows[start : start + step], order="C")
        block.sort(axis=1)  # NaN sorts last
        last_index = np.maximum((block == block).sum(axis=1, keepdims=True) - 1, 0)
        position = last_index * np.atleast_1d(levels).astype(float)
        low = np.take_along_axis(block, np.floor(position).astype(int), axis=1)
        high = np.take_along_axis(block, np.ceil(position).astype(int), axis=1)
        result[:, start : start + step] = (low + (high - low) * (position % 1)).T
    return result.reshape(len(result), *moved.shape[:-1])


def compute_median(values: ArrayLike, *, axis: int) -> Float64Array:
    """Compute medians along one axis, skipping NaN.

    Parameters
    ----------
    values
        An array of any shape.
    axis
        The axis to reduce.

    Returns
    -------
    numpy.ndarray
        The medians; NaN, without a warning, where all values are missing.
    """
    return np.asarray(compute_quantiles(values, 0.5, axis=axis)[0])


def compute_robust_z(values: ArrayLike, *, min_spread: float = 0.0) -> Float64Array:
    """Compute each value's distance from the median, in robust standard deviations.

    Parameters
    ----------
    values
        A vector, which may hold NaN.
    min_spread
        A lower bound on the standard deviation, which is estimated from the MAD.

    Returns
    -------
    numpy.ndarray
        The z-scores; all NaN if the standard deviation is 0.

    Examples
    --------
    >>> compute_robust_z([1, 2, 3, 4, 20]).round(1)
    array([-1.3, -0.7,  0. ,  0.7, 11.5])
    """
    deviations = np.asarray(values, dtype=float) - compute_median(values, axis=0)
    spread = max(MAD_TO_SD * float(compute_median(np.abs(deviations), axis=0)), min_spread)
    return np.asarray(deviations / (spread or np.nan))
