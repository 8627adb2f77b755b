"""Means and normalisation of the rows of a matrix with missing values."""

import numpy as np

from rnaqc_core.typing import Float64Array

# A row whose centred norm is below this fraction of its mean varies by rounding error only.
_CONSTANT_TOLERANCE = 1e-10


def compute_row_means(values: Float64Array) -> Float64Array:
    """Compute the mean along the last axis, skipping NaN.

    Parameters
    ----------
    values
        A matrix, or a stack of matrices.

    Returns
    -------
    numpy.ndarray
        The means; NaN, without a warning, where all values are missing.
    """
    with np.errstate(invalid="ignore"):
        return np.asarray(np.nansum(values, axis=-1) / (values == values).sum(axis=-1))


def centre_rows(values: Float64Array) -> tuple[Float64Array, Float64Array]:
    """Return `values` minus each row's mean, with 0 for missing values, and the means."""
    means = compute_row_means(values)
    return np.nan_to_num(values - means[..., None], copy=False), means


def normalise_rows(values: Float64Array) -> Float64Array:
    """Centre each row and scale it to unit length, so that dot products are Pearson correlations.

    Parameters
    ----------
    values
        A matrix, or a stack of matrices. A missing value counts as its row's mean.

    Returns
    -------
    numpy.ndarray
        The normalised rows. A constant row is all 0, and so is uncorrelated with every other.
    """
    centred, means = centre_rows(values)
    norms = np.linalg.norm(centred, axis=-1, keepdims=True)
    varies = norms > _CONSTANT_TOLERANCE * (1 + np.abs(means)[..., None])
    return np.asarray(centred / np.where(varies, norms, np.inf))
