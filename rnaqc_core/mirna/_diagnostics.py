"""Densities, MA values and clustering: the tables that the quality charts plot."""

from dataclasses import dataclass

import numpy as np
import pandas as pd
import scipy

from rnaqc_core import stats
from rnaqc_core.errors import InputError, check_choice
from rnaqc_core.mirna._arrays import Arrays

_DENSITY_BIN_COUNT = 320
_TREND_BIN_COUNT = 12
_MIN_POINTS_PER_BIN = 5
_KINDS_BY_CONTROL_TYPE = {0: "miRNA", 1: "positive control", -1: "negative control"}


def densities(signal: pd.DataFrame) -> pd.DataFrame:
    """Estimate each array's distribution of log2 values from a smoothed histogram.

    Parameters
    ----------
    signal
        Log2 signal, features or miRNAs x samples.

    Returns
    -------
    pandas.DataFrame
        Densities at 160 equally spaced points x samples.
    """
    values = signal.to_numpy(dtype=float)
    edges = np.linspace(np.nanmin(values) - 0.5, np.nanmax(values) + 0.5, _DENSITY_BIN_COUNT + 1)
    kernel = np.exp(-0.5 * (np.arange(-9, 10) / 3) ** 2)
    curves = [
        np.convolve(
            np.histogram(column, len(edges) - 1, (edges[0], edges[-1]), density=True)[0],
            kernel / kernel.sum(),
            "same",
        )
        for column in values.T
    ]
    centres = pd.Index((edges[1:] + edges[:-1]) / 2, name="signal")
    return pd.DataFrame(np.transpose(curves), centres, signal.columns).iloc[::2]


@dataclass(frozen=True)
class MaValues:
    """Each array against the median array.

    Attributes
    ----------
    points
        Per sample and gene: ``a`` (the mean of the two), ``m`` (their difference) and ``kind``.
    trend
        Per sample, the median ``m`` in equal-width bins of ``a``.
    """

    points: pd.DataFrame
    trend: pd.DataFrame


def ma_values(signal: pd.DataFrame, arrays: Arrays) -> MaValues:
    """Compare each array with the median array.

    Parameters
    ----------
    signal
        Log2 signal, genes x samples, with or without controls.
    arrays
        From :func:`read`, for each gene's control type.

    Returns
    -------
    MaValues
        The points and the trend of each array's MA plot.
    """
    reference = stats.compute_median(signal, axis=1)[:, None]
    points = pd.DataFrame(
        {"a": ((signal + reference) / 2).T.stack(), "m": (signal - reference).T.stack()}
    )
    points = points.rename_axis(["sample", "mirna"]).dropna().reset_index()
    points["kind"] = points["mirna"].map(arrays.control_type).map(_KINDS_BY_CONTROL_TYPE)
    bins = points.groupby(
        ["sample", pd.cut(points["a"], _TREND_BIN_COUNT, labels=False).rename("step")], sort=False
    )
    trend = (
        bins[["a", "m"]]
        .median()[bins.size() >= _MIN_POINTS_PER_BIN]
        .reset_index("sample")
        .reset_index(drop=True)
    )
    return MaValues(points, trend)


@dataclass(frozen=True)
class Clustering:
    """Samples and the most variable miRNAs, each in the order of its dendrogram.

    Attributes
    ----------
    centred
        Log2 signal minus the miRNA's mean, miRNAs x samples.
    branches
        The sample dendrogram's line segments, from ``x``, ``y`` to ``x2``, ``y2``. ``x`` counts the
        samples from 0, and ``y`` is the distance.
    distance
        The distance that was used.
    """

    centred: pd.DataFrame
    branches: pd.DataFrame
    distance: str


def cluster(
    signal: pd.DataFrame, *, top: int | None = 50, distance: str = "euclidean"
) -> Clustering:
    """Cluster samples and miRNAs by average linkage.

    Parameters
    ----------
    signal
        Log2 signal, miRNAs x samples.
    top
        Use this many of the most variable miRNAs; ``None`` uses all.
    distance
        Between samples: ``"euclidean"`` (as a root mean square) or ``"pearson"`` (1 - r).

    Returns
    -------
    Clustering
        The reordered signal and the samples' dendrogram.
    """
    hierarchy = scipy.cluster.hierarchy
    check_choice("distance", distance, ("euclidean", "pearson"))
    complete_rows = signal.dropna()
    top_rows = complete_rows.loc[
        complete_rows.var(axis="columns").nlargest(top or len(complete_rows)).index
    ]
    if min(top_rows.shape) < 2:
        raise InputError("clustering needs at least two arrays and two miRNAs")
    centred = top_rows.sub(top_rows.mean(axis="columns"), axis="index")
    distances = (
        stats.compute_sample_distances(top_rows)
        if distance == "euclidean"
        else (1 - top_rows.corr()).fillna(1).clip(lower=0)
    )
    tree = hierarchy.linkage(distances.to_numpy()[np.triu_indices(len(distances), 1)], "average")
    sample_order = hierarchy.leaves_list(tree)

    x, y, branches = list(np.argsort(sample_order).astype(float)), [0.0] * len(sample_order), []
    for left, right, height in zip(
        tree[:, 0].astype(int), tree[:, 1].astype(int), tree[:, 2], strict=True
    ):
        branches += [(x[child], y[child], x[child], height) for child in (left, right)]
        branches.append((x[left], height, x[right], height))
        x.append((x[left] + x[right]) / 2)
        y.append(height)
    mirna_order = hierarchy.leaves_list(hierarchy.linkage(centred, "average"))
    return Clustering(
        centred.iloc[mirna_order, sample_order],
        pd.DataFrame(branches, columns=["x", "y", "x2", "y2"]),
        distance,
    )
