"""Mahalanobis distance quality control (MDQC)."""

import warnings

import numpy as np
import pandas as pd
import scipy

from rnaqc_core.errors import InputError


def mdqc(metrics: pd.DataFrame, *, seed: int = 0) -> pd.DataFrame:
    """Find multivariate outliers in any table of quality metrics (Cohen Freue et al. 2007).

    Parameters
    ----------
    metrics
        One row per sample, and more than twice as many rows as columns. Constant and non-numeric
        columns are ignored.
    seed
        The seed of the search for the minimum covariance determinant.

    Returns
    -------
    pandas.DataFrame
        Each sample's robust Mahalanobis ``distance`` and its chi-square ``p``, or NaN if it lacks a
        metric. The customary flags are p under 0.10, 0.05 and 0.01.
    """
    from sklearn.covariance import MinCovDet

    table = metrics.select_dtypes("number").dropna()
    table = table.loc[:, table.nunique() > 1]
    sample_count, metric_count = table.shape
    if not 0 < 2 * metric_count < sample_count:
        raise InputError(
            "MDQC needs more than twice as many samples as varying metrics, got "
            f"{sample_count} samples and {metric_count} metrics"
        )
    z_scores = ((table - table.median()) / table.std()).to_numpy()
    with warnings.catch_warnings(action="ignore"):  # ties make some trial subsets singular
        squared_distances = MinCovDet(random_state=seed).fit(z_scores).mahalanobis(z_scores)
    columns = {
        "distance": np.sqrt(squared_distances),
        "p": scipy.stats.chi2.sf(squared_distances, metric_count),
    }
    return pd.DataFrame(columns, index=table.index).reindex(metrics.index)
