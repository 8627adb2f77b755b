"""The noise score of each sample, which needs no reference."""

import numpy as np
import pandas as pd

from rnaqc_core import stats
from rnaqc_core.typing import Float64Array

# The unit of the score, in log error. These four constants were tuned on a third of the public
# studies, and scripts/evaluate_snr.py evaluates them on the others.
_SMALL_STUDY_UNIT, _SMALL_STUDY_UNIT_WITH_GROUPS = 0.14, 0.125
# In a large study the unit is a fraction of the robust SD among its samples, with a lower bound.
_LARGE_STUDY_SD_FRACTION, _LARGE_STUDY_MIN_UNIT = 0.75, 0.12
_LARGE_STUDY_SAMPLES = 20
_RIDGE_PENALTY = 0.1


def noise_scores(residuals: pd.DataFrame, groups: pd.Series | None = None) -> pd.Series:
    """Score how much of each sample the other samples cannot explain.

    Genes are scaled to a common standard deviation, and each sample is predicted from all the
    others by ridge regression. The score is the log of its mean absolute error, minus the study's
    median, in units of the spread among the samples.

    Fewer than 20 samples explain little of each other's biology and give no stable spread. There
    the less variable half of the genes and a fixed unit are used, and a score of 3 means about 1.5
    times the median error.

    Parameters
    ----------
    residuals
        Polished log values, genes by samples.
    groups
        The group of each sample. If a group of three or more has a higher median score than the
        study, as tumours have beside normal tissue, half of that excess is subtracted from its
        samples. A group in which every sample is bad therefore still scores high.

    Returns
    -------
    pandas.Series
        The score of each sample; above 3 is unusually noisy. All are NaN if no gene varies.
    """
    samples = residuals.columns.rename("sample")
    is_large_study = len(samples) >= _LARGE_STUDY_SAMPLES
    values = residuals.to_numpy(dtype=float)
    is_present = np.isfinite(values)
    values = np.where(is_present, values, 0)
    squares = values**2
    # Excluding each gene's largest value makes its SD independent of a single bad sample.
    gene_sds = np.sqrt(np.maximum(squares.sum(axis=1) - squares.max(axis=1), 0) / len(samples))
    # A gene at the detection floor in most samples has a low SD for no biological reason.
    is_used = (gene_sds > 1e-9) & ((values != 0).mean(axis=1) > 0.3)
    if not is_used.any():
        return pd.Series(np.nan, index=samples, name="noise")
    if not is_large_study:
        is_used &= gene_sds <= np.median(gene_sds[is_used]) + 1e-9
    scales = gene_sds[is_used] + 0.1 * np.median(gene_sds[is_used])
    scaled_values = np.clip(values[is_used] / scales[:, None], -8, 8)

    log_errors = pd.Series(_compute_log_errors(scaled_values, is_present[is_used]), samples)
    excess = log_errors - log_errors.median()
    unit = _SMALL_STUDY_UNIT
    if groups is not None and groups.nunique() > 1:
        by_group = excess.groupby(groups.reindex(samples))
        group_excess = by_group.transform("median").where(by_group.transform("size") >= 3)
        excess -= group_excess.clip(lower=0).fillna(0) / 2
        unit = _SMALL_STUDY_UNIT_WITH_GROUPS
    if is_large_study:
        unit = _LARGE_STUDY_SD_FRACTION * stats.MAD_TO_SD * excess.abs().median()
        unit = max(_LARGE_STUDY_MIN_UNIT, unit)
    return (excess / unit).rename("noise")


def _compute_log_errors(values: Float64Array, is_present: np.ndarray) -> Float64Array:
    """Compute the log mean absolute error of a ridge regression of each column on all others."""
    gram = values.T @ values
    # Each column of the precision matrix holds the coefficients of one sample's regression.
    precision = np.linalg.inv(gram + _RIDGE_PENALTY * gram.diagonal().mean() * np.eye(len(gram)))
    errors = np.abs(values @ precision / precision.diagonal()) * is_present
    with np.errstate(divide="ignore", invalid="ignore"):
        return np.asarray(np.log(errors.sum(axis=0) / is_present.sum(axis=0) + 1e-9))
