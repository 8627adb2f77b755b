"""A linear model for each row of a matrix, with empirical Bayes moderated t and F tests."""

from typing import NamedTuple

import numpy as np
import scipy
from numpy.typing import ArrayLike, NDArray

from rnaqc_core.typing import Float64Array

# Singular values of a design matrix below this fraction of the largest count as zero.
_RANK_TOLERANCE = 1e-10
_CONTRAST_TOLERANCE = 1e-8
_MIN_VARIANCE_TO_MEDIAN = 1e-5


class ModeratedFit(NamedTuple):
    """The moderated tests of each row. A row with a missing value has NaN throughout.

    Attributes
    ----------
    effects, t, p
        Rows by contrasts: the estimate, its moderated t statistic and the two-sided p-value.
    f, f_p
        For each row, the moderated F statistic of all contrasts together, and its p-value.
    variance, moderated_variance
        For each row, the residual variance before and after moderation.
    residual_df
        The degrees of freedom of `variance`.
    prior_df, prior_variance
        The degrees of freedom, which may be infinite, and the scale of the variances' prior.
    """

    effects: Float64Array
    t: Float64Array
    p: Float64Array
    f: Float64Array
    f_p: Float64Array
    variance: Float64Array
    moderated_variance: Float64Array
    residual_df: int
    prior_df: float
    prior_variance: float


def fit_moderated_model(values: ArrayLike, design: ArrayLike, contrasts: ArrayLike) -> ModeratedFit:
    """Fit a linear model to each row, and test contrasts with variances shrunk towards a prior.

    The moderated variance is ``(d0 * s0**2 + d * s**2) / (d0 + d)``, where the prior
    ``(d0, s0)`` is fitted to the moments of all rows' log variances.

    Parameters
    ----------
    values
        Genes by samples, on a log scale.
    design
        Samples by coefficients. Its rank must be less than the number of samples.
    contrasts
        Coefficients by contrasts. They may be linearly dependent.

    Returns
    -------
    ModeratedFit
        The estimates, the tests and the prior.

    Raises
    ------
    ValueError
        If `design` leaves no residual degrees of freedom, or every row has a missing value.

    References
    ----------
    Smyth (2004) Stat Appl Genet Mol Biol 3:3. In R: limma's ``lmFit``, ``contrasts.fit`` and
    ``eBayes``.

    Examples
    --------
    >>> design = [[1, 0], [1, 0], [1, 1], [1, 1]]
    >>> fit = fit_moderated_model([[0, 1, 4, 5], [2, 3, 3, 4]], design, [[0], [1]])
    >>> fit.effects.round(2).tolist(), fit.t.round(2).tolist()
    ([[4.0], [1.0]], [[5.66], [1.41]])
    """
    values, design, contrasts = (np.asarray(a, dtype=float) for a in (values, design, contrasts))
    residual_df = int(len(design) - np.linalg.matrix_rank(design))
    if not residual_df:
        raise ValueError(f"the rank of design must be less than its {len(design)} rows")
    pseudoinverse = np.linalg.pinv(design, rcond=_RANK_TOLERANCE)
    coefficients = values @ pseudoinverse.T
    variance = np.square(values - coefficients @ design.T).sum(axis=1) / residual_df
    is_tested = np.isfinite(variance)
    if not is_tested.any():
        raise ValueError("values must have at least one row without a missing value")

    prior_df, prior_variance = _fit_variance_prior(variance[is_tested], residual_df)
    residual_weight = residual_df / (residual_df + prior_df)
    moderated_variance = residual_weight * variance + (1 - residual_weight) * prior_variance
    moderated_variance[moderated_variance == 0] = np.nan  # a single, constant row has no test
    total_df = min(residual_df + prior_df, residual_df * is_tested.sum())

    effects = coefficients @ contrasts
    sample_weights = contrasts.T @ pseudoinverse
    t = effects / np.sqrt(np.outer(moderated_variance, np.square(sample_weights).sum(axis=1)))
    p = 2 * scipy.special.stdtr(total_df, -np.abs(t))

    # Contrasts may be linearly dependent, so F is computed in an orthonormal basis of their span.
    unit_weights = sample_weights / np.linalg.norm(sample_weights, axis=1, keepdims=True)
    basis = scipy.linalg.orth(unit_weights.T, rcond=_CONTRAST_TOLERANCE)
    f, contrast_df = np.square(values @ basis).mean(axis=1) / moderated_variance, basis.shape[1]
    if np.isinf(prior_df):
        f_p = scipy.special.chdtrc(contrast_df, contrast_df * f)
    else:
        f_p = scipy.special.fdtrc(contrast_df, residual_df + prior_df, f)
    return ModeratedFit(
        effects, t, p, f, f_p, variance, moderated_variance, residual_df, prior_df, prior_variance
    )


def estimate_contrasts(values: ArrayLike, design: ArrayLike, contrasts: ArrayLike) -> Float64Array:
    """Estimate each contrast for each row by least squares, without testing it.

    Parameters
    ----------
    values, design, contrasts
        As in :func:`fit_moderated_model`.

    Returns
    -------
    numpy.ndarray
        Rows by contrasts.
    """
    pseudoinverse = np.linalg.pinv(np.asarray(design, dtype=float), rcond=_RANK_TOLERANCE)
    sample_weights = np.asarray(contrasts, dtype=float).T @ pseudoinverse
    return np.asarray(np.asarray(values, dtype=float) @ sample_weights.T)


def is_estimable(design: ArrayLike, contrasts: ArrayLike) -> NDArray[np.bool_]:
    """Test whether each contrast lies in the row space of a design matrix.

    Parameters
    ----------
    design, contrasts
        As in :func:`fit_moderated_model`.

    Returns
    -------
    numpy.ndarray
        One boolean for each contrast; False if it is confounded with another term.
    """
    design, contrasts = np.asarray(design, dtype=float), np.asarray(contrasts, dtype=float)
    projection = np.linalg.pinv(design, rcond=_RANK_TOLERANCE) @ design
    return np.asarray(np.abs(contrasts - projection @ contrasts).max(axis=0) < _CONTRAST_TOLERANCE)


def _fit_variance_prior(variance: Float64Array, df: int) -> tuple[float, float]:
    """Fit a scaled inverse chi-square prior, and return its degrees of freedom and its scale."""
    variance = np.maximum(variance, _MIN_VARIANCE_TO_MEDIAN * (np.median(variance) or 1.0))
    if len(variance) == 1:
        return 0.0, float(variance[0])
    log_variance = np.log(variance) - scipy.special.digamma(df / 2) + np.log(df / 2)
    excess = log_variance.var(ddof=1) - scipy.special.polygamma(1, df / 2)
    if excess <= 0:
        return np.inf, float(variance.mean())
    half_df = _solve_trigamma(excess)
    log_scale = log_variance.mean() + scipy.special.digamma(half_df) - np.log(half_df)
    return 2 * half_df, float(np.exp(log_scale))


def _solve_trigamma(value: float) -> float:
    """Return the x at which the trigamma function equals the positive `value`."""
    # The bracket follows from 1/x < trigamma(x) < 1/x + 1/x**2.
    low, high = 0.5 / value, 2 / min(value, value**0.5)
    return float(
        scipy.optimize.brentq(
            lambda x: float(scipy.special.polygamma(1, x)) - value, low, high, xtol=1e-15
        )
    )
