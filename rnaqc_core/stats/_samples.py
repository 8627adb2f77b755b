"""Summaries that compare the samples of an expression table."""

from dataclasses import dataclass

import numpy as np
import pandas as pd

from rnaqc_core.stats._quantiles import compute_median, compute_quantiles
from rnaqc_core.stats._rows import centre_rows

_BOX_LEVELS = {"low": 0.05, "q1": 0.25, "median": 0.5, "q3": 0.75, "high": 0.95}


def box_statistics(table: pd.DataFrame) -> pd.DataFrame:
    """Compute the quantiles of each sample that a box plot shows.

    Parameters
    ----------
    table
        Genes by samples. Missing values are skipped.

    Returns
    -------
    pandas.DataFrame
        One row per sample, with the columns ``low`` (5th percentile), ``q1``, ``median``, ``q3``,
        ``high`` (95th percentile) and ``iqr``.
    """
    quantiles = compute_quantiles(table, list(_BOX_LEVELS.values()), axis=0)
    boxes = pd.DataFrame(
        quantiles.T, index=table.columns.rename("sample"), columns=list(_BOX_LEVELS)
    )
    return boxes.assign(iqr=boxes["q3"] - boxes["q1"])


def rle(table: pd.DataFrame) -> pd.DataFrame:
    """Summarise relative log expression: each value minus the median of its gene.

    Parameters
    ----------
    table
        Log2 values, genes by samples.

    Returns
    -------
    pandas.DataFrame
        The :func:`box_statistics` of the relative values.

    Examples
    --------
    >>> rle(pd.DataFrame({"a": [5, 8], "b": [5, 8], "c": [7, 10]}))["median"].tolist()
    [0.0, 0.0, 2.0]
    """
    values = table.to_numpy(dtype=float)
    relative = values - compute_median(values, axis=1)[:, None]
    return box_statistics(pd.DataFrame(relative, columns=table.columns, copy=False))


@dataclass(frozen=True)
class Components:
    """The principal components of a table's samples.

    Attributes
    ----------
    scores
        Samples by components, named ``PC1``, ``PC2`` and so on.
    explained
        The fraction of the total variance that each component explains.
    """

    scores: pd.DataFrame
    explained: pd.Series


def pca(table: pd.DataFrame, *, components: int = 5) -> Components:
    """Compute the principal components of the samples.

    Parameters
    ----------
    table
        Log2 values, genes by samples. A missing value counts as the mean of its gene.
    components
        The maximum number of components.

    Returns
    -------
    Components
        The scores, signed so that each component's largest is positive, and the explained variance.
    """
    distances = compute_sample_distances(table)
    return compute_principal_coordinates(distances, gene_count=len(table), components=components)


def compute_principal_coordinates(
    distances: pd.DataFrame, *, gene_count: int, components: int = 5
) -> Components:
    """Compute the result of :func:`pca` from the distances between the samples alone.

    Classical scaling of Euclidean distances is exactly PCA, and the matrix of distances is usually
    hundreds of times smaller than the expression table.

    Parameters
    ----------
    distances
        The result of :func:`compute_sample_distances`.
    gene_count
        The number of genes that `distances` was computed on.
    components
        The maximum number of components.

    Returns
    -------
    Components
        As for :func:`pca`.
    """
    from sklearn.decomposition import KernelPCA

    squared_distances = gene_count * distances.to_numpy() ** 2
    total_variance = squared_distances.sum() / (2 * len(distances))
    model = KernelPCA(components, kernel="precomputed", eigen_solver="dense")
    # With scikit-learn's `transform_output="pandas"`, the result would have labels of its own.
    scores = np.asarray(model.fit_transform(-squared_distances / 2))
    names = [f"PC{index + 1}" for index in range(scores.shape[1])]
    return Components(
        pd.DataFrame(scores, index=distances.index.rename("sample"), columns=names),
        pd.Series(model.eigenvalues_ / (total_variance or 1.0), index=names),
    )


def compute_sample_distances(table: pd.DataFrame) -> pd.DataFrame:
    """Compute the root mean square difference between every two samples.

    Parameters
    ----------
    table
        Log2 values, genes by samples. A missing value counts as the mean of its gene.

    Returns
    -------
    pandas.DataFrame
        The symmetric matrix of distances, samples by samples.
    """
    centred, _ = centre_rows(table.to_numpy(dtype=float))
    # One matrix product is many times faster than scipy.spatial.distance.pdist.
    products = centred.T @ centred / max(len(table), 1)
    squares = products.diagonal()
    distances = np.sqrt(np.maximum(squares[:, None] + squares - 2 * products, 0))
    return pd.DataFrame(distances, index=table.columns, columns=table.columns)
