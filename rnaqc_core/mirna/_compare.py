"""The paper's comparison of the methods' noise, and measures of their signal."""

from collections.abc import Mapping
from dataclasses import dataclass
from typing import Final

import numpy as np
import pandas as pd
import scipy

from rnaqc_core import stats
from rnaqc_core.errors import InputError, check_range
from rnaqc_core.mirna._arrays import Arrays
from rnaqc_core.mirna.differential._design import make_design
from rnaqc_core.mirna.differential._moderated import fold_changes, moderated_tests
from rnaqc_core.mirna.io._read import ArraysLike, as_arrays
from rnaqc_core.mirna.preprocessing._filters import is_detected
from rnaqc_core.mirna.preprocessing._process import (
    available_methods,
    background_subtracted,
    process,
    total_gene_signal,
)
from rnaqc_core.typing import Float64Array

_UNNORMALISED: Final = "unnormalised"
_CURVE_POINT_COUNT = 101


@dataclass(frozen=True)
class Comparison:
    """The noise and the signal of each method on one study.

    Attributes
    ----------
    summary
        Per method, noise and signal. ``sd_all`` is the mean SD between
        replicates over all miRNAs; the other columns use the detected ones:
        ``sd``, then ``sd_dim`` and ``sd_bright`` for the dimmest and the
        brightest third, ``rle_iqr`` (mean over arrays), ``rle_shift`` (mean
        absolute RLE median), ``fold_change_slope`` (on the background-subtracted
        fold changes; under 1 is compression), ``variance_ratio`` (median of
        between- over within-group variance), ``calls`` (at 5% FDR, summed
        over the contrasts) and ``calls_dim`` (those in the dimmest third).
    curves
        ``method``, ``mean`` and ``sd`` along each method's :func:`sd_curve`.
    rle
        Box statistics of the detected miRNAs' relative log expression, per
        method and sample, the unnormalised total gene signal included.
    detected, mirnas
        The number of miRNAs that passed the detection filter, and of all.
    name
        The study's name.
    is_simulated, geo_series
        The study's provenance, as in :class:`Arrays`.
    """

    summary: pd.DataFrame
    curves: pd.DataFrame
    rle: pd.DataFrame
    detected: int
    mirnas: int
    name: str
    is_simulated: bool = False
    geo_series: str | None = None


def compare_methods(
    arrays: ArraysLike, *, detection_limit: float = 75, knots: int = 5, offset: float | None = 2.0
) -> Comparison:
    """Run every available method, and measure its noise and its signal.

    A low SD alone does not make a method better: omitting the background correction compresses
    real differences as much as noise.

    Parameters
    ----------
    arrays
        The result of :func:`read`, or a source that it accepts, with at least two groups and
        some replicates.
    detection_limit
        The limit of :func:`is_detected`, in percent.
    knots
        As in :func:`sd_curve`.
    offset
        For ``"rma-bg"``: see :func:`correct_background`.

    Returns
    -------
    Comparison
        The measures, SD curves and RLE statistics of each method.

    References
    ----------
    López-Romero et al. (2010) BMC Research Notes 3:18.

    Examples
    --------
    >>> from rnaqc_core import mirna
    >>> summary = mirna.compare_methods(mirna.simulate_example()).summary
    >>> summary["fold_change_slope"].round(1).to_dict()
    {'rma': 0.6, 'rma-bg': 1.1, 'quantile': 1.0, 'p75': 0.9}
    """
    arrays = as_arrays(arrays)
    design = make_design(arrays.targets)
    is_selected = is_detected(arrays, limit=detection_limit)
    detected_mirnas = is_selected.index[is_selected]
    signals = {
        method: process(arrays, method, offset=offset) for method in available_methods(arrays)
    }
    subtracted_signal = background_subtracted(arrays).loc[detected_mirnas]
    reference_changes = fold_changes(subtracted_signal, design).fillna(0).to_numpy()
    dim_mirnas = subtracted_signal.mean(axis="columns").nsmallest(len(detected_mirnas) // 3).index
    rle = _compute_rle_statistics(arrays, signals, detected_mirnas)

    rows, curves = {}, {}
    for method, signal in signals.items():
        points = sd_against_mean(signal, arrays.groups)
        curves[method] = sd_curve(points, knots=knots)
        detected_points = points.loc[points.index.isin(detected_mirnas, level="mirna")]
        lower_tertile, upper_tertile = detected_points["mean"].quantile([1 / 3, 2 / 3])
        changes = fold_changes(signal.loc[detected_mirnas], design).fillna(0).to_numpy()
        is_called = moderated_tests(signal.loc[detected_mirnas], design).table["fdr"] <= 0.05
        method_rle = rle.loc[method]
        rows[method] = {
            "sd_all": points["sd"].mean(),
            "sd": detected_points["sd"].mean(),
            "sd_dim": detected_points["sd"][detected_points["mean"] <= lower_tertile].mean(),
            "sd_bright": detected_points["sd"][detected_points["mean"] >= upper_tertile].mean(),
            "rle_iqr": method_rle["iqr"].mean(),
            "rle_shift": method_rle["median"].abs().mean(),
            "fold_change_slope": _fit_slope(reference_changes, changes),
            "variance_ratio": variance_ratio(signal.loc[detected_mirnas], arrays.groups).median(),
            "calls": int(is_called.sum()),
            "calls_dim": int(is_called[is_called.index.isin(dim_mirnas, level="mirna")].sum()),
        }
    return Comparison(
        summary=pd.DataFrame.from_dict(rows, orient="index").rename_axis("method"),
        curves=pd.concat(curves, names=["method"]).reset_index("method").reset_index(drop=True),
        rle=rle,
        detected=len(detected_mirnas),
        mirnas=len(is_selected),
        name=arrays.name,
        is_simulated=arrays.is_simulated,
        geo_series=arrays.geo_series,
    )


def sd_against_mean(signal: pd.DataFrame, groups: pd.Series) -> pd.DataFrame:
    """Compute the mean and the SD of each miRNA within each group of two or more arrays.

    Parameters
    ----------
    signal
        Log2 signal, miRNAs x samples.
    groups
        Each sample's group, such as ``arrays.groups``.

    Returns
    -------
    pandas.DataFrame
        ``mean`` and ``sd``, indexed by ``group`` and ``mirna``.
    """
    points = {
        group: pd.DataFrame(
            {
                "mean": signal[members].mean(axis="columns"),
                "sd": signal[members].std(axis="columns"),
            }
        )
        for group, members in groups.groupby(groups, sort=False).groups.items()
        if len(members) > 1
    }
    if not points:
        raise InputError("no group has two arrays, so there is no SD between replicates")
    return pd.concat(points, names=["group", "mirna"]).dropna()


def sd_curve(points: pd.DataFrame, *, knots: int = 5) -> pd.DataFrame:
    """Fit SD on mean with a natural cubic spline.

    Parameters
    ----------
    points
        From :func:`sd_against_mean`.
    knots
        The number of knots, at least 2. They lie at equally spaced quantiles of the means, both
        ends included. If knots would coincide, as when many values are at the scanner's floor,
        the quantiles are those of the distinct means.

    Returns
    -------
    pandas.DataFrame
        ``mean`` and fitted ``sd`` at 101 equally spaced points.
    """
    check_range("knots", knots, 2)
    means, sds = points["mean"].to_numpy(), points["sd"].to_numpy()
    grid = np.linspace(means.min(), means.max(), _CURVE_POINT_COUNT)
    positions = _select_knots(means, knots)
    if len(positions) == 1:
        return pd.DataFrame({"mean": grid, "sd": sds.mean()})
    # The natural splines that are 1 at one knot and 0 at the others are a basis of all of them.
    basis = scipy.interpolate.CubicSpline(positions, np.eye(len(positions)), bc_type="natural")
    coefficients, *_ = np.linalg.lstsq(basis(means), sds)
    return pd.DataFrame({"mean": grid, "sd": basis(grid) @ coefficients})


def variance_ratio(signal: pd.DataFrame, groups: pd.Series) -> pd.Series:
    """Compute each miRNA's between-group over its within-group variance (one-way F).

    The ratio is invariant under scaling of the signal. Pure noise gives about 1.

    Parameters
    ----------
    signal
        Log2 signal, miRNAs x samples.
    groups
        Each sample's group, such as ``arrays.groups``.

    Returns
    -------
    pandas.Series
        The ratio per miRNA; NaN for a constant miRNA.
    """
    signal, groups = signal.drop(columns=groups.index[groups.isna()]), groups.dropna()
    group_means = signal.T.groupby(groups).transform("mean").T
    between_variance = group_means.var(axis="columns") / (groups.nunique() - 1)
    within_variance = (signal - group_means).var(axis="columns") / (len(groups) - groups.nunique())
    # After quantile normalisation the brightest miRNA can vary by rounding error only.
    return (between_variance / within_variance).where(signal.std(axis="columns") > 1e-10)


def _select_knots(means: Float64Array, count: int) -> Float64Array:
    """Return at most `count` increasing knot positions, at equally spaced quantiles of `means`."""
    distinct_means = np.unique(means.round(8))
    if len(distinct_means) < count:
        return distinct_means
    levels = np.linspace(0, 1, count)
    positions = np.quantile(means, levels)
    return positions if np.diff(positions).min() >= 1e-8 else np.quantile(distinct_means, levels)


def _fit_slope(reference: Float64Array, changes: Float64Array) -> float:
    """Regress fold changes on the reference's, with an intercept for each contrast."""
    centred = reference - reference.mean(axis=0)
    return float((centred * changes).sum() / (np.square(centred).sum() or np.nan))


def _compute_rle_statistics(
    arrays: Arrays, signals: Mapping[str, pd.DataFrame], detected_mirnas: pd.Index
) -> pd.DataFrame:
    """Compute the RLE box statistics of each signal, and of the unnormalised total gene signal."""
    if arrays.total is not None:
        signals = {_UNNORMALISED: total_gene_signal(arrays, normalise=None), **signals}
    statistics = {
        method: stats.rle(signal.loc[detected_mirnas]).assign(group=arrays.groups)
        for method, signal in signals.items()
    }
    return pd.concat(statistics, names=["method", "sample"])
