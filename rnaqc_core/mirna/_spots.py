"""Feature-level diagnostics: replicate agreement, spatial residuals and single probes."""

import difflib

import numpy as np
import pandas as pd

from rnaqc_core.errors import InputError
from rnaqc_core.mirna._arrays import Arrays
from rnaqc_core.mirna.preprocessing._process import compute_log2
from rnaqc_core.mirna.preprocessing._summarise import (
    factorize_index,
    reduce_replicates,
    replicate_medians,
)
from rnaqc_core.typing import Float64Array

# The grid's rows lie much closer together than its columns.
_TILE_ROWS, _TILE_COLUMNS = 8, 4
_MIN_TILE_FEATURES = 8
_BLEMISH_THRESHOLD_LOG2 = 0.2


def replicate_cv(arrays: Arrays, *, bright: bool = False) -> pd.DataFrame:
    """Compute the coefficient of variation of each miRNA probe's replicate features.

    Parameters
    ----------
    arrays
        From :func:`read`.
    bright
        Return NaN unless the probe is twice as bright as the array's
        background. Most probes measure only background, which varies little
        even on a badly hybridised array.

    Returns
    -------
    pandas.DataFrame
        SD over mean of the raw signal, probes x samples.
    """
    intensity = arrays.require_intensity("the replicate CV")
    cv = reduce_replicates(intensity, _compute_cv)
    if bright:
        means = reduce_replicates(intensity, lambda stack: stack.mean(axis=1))
        cv = cv.where(means > 2 * arrays.get_negative_features().median().fillna(means.median()))
    return cv.loc[cv.index.isin(arrays.mirnas, level="mirna")]


def spatial_residuals(arrays: Arrays) -> pd.DataFrame:
    """Map the regions of each array that are brighter or dimmer than expected.

    Each feature is compared with the median of its probe's replicates, which
    are scattered over the array, so biology cancels and blemishes remain.

    Parameters
    ----------
    arrays
        From :func:`read`, with probes and positions.

    Returns
    -------
    pandas.DataFrame
        Mean log2 residual of each tile of 8 x 4 features, tiles x samples,
        indexed by the tile's first ``row`` and ``col``.
    """
    intensity = arrays.require_intensity("the spatial image")
    if arrays.positions is None:
        raise InputError(f"{arrays.name}: the spatial image needs the columns Row and Col")
    corners = 1 + (arrays.positions - 1) // [_TILE_ROWS, _TILE_COLUMNS] * [
        _TILE_ROWS,
        _TILE_COLUMNS,
    ]
    tile_indices, tiles = factorize_index(pd.MultiIndex.from_frame(corners))
    probe_indices, _ = factorize_index(intensity.index)
    feature_counts = np.bincount(tile_indices)

    means = np.empty((len(tiles), intensity.shape[1]))
    medians = replicate_medians(intensity).to_numpy().T
    for sample_index, (values, probe_medians) in enumerate(
        zip(intensity.to_numpy().T, medians, strict=True)
    ):
        # Clipping limits the influence of one outlying feature on its tile's mean.
        residuals = np.nan_to_num(np.log2(values / probe_medians[probe_indices])).clip(-1, 1)
        means[:, sample_index] = np.bincount(tile_indices, residuals) / feature_counts
    table = pd.DataFrame(means, index=tiles, columns=intensity.columns)
    return table.loc[feature_counts >= _MIN_TILE_FEATURES].sort_index()


def compute_blemished_percent(arrays: Arrays) -> pd.Series:
    """Return the percentage of each array's tiles whose absolute log2 residual exceeds 0.2."""
    return 100 * (spatial_residuals(arrays).abs() > _BLEMISH_THRESHOLD_LOG2).mean()


def probe_signals(arrays: Arrays, mirna: str) -> pd.DataFrame:
    """Return the raw signal of each probe of one miRNA.

    A miRNA's probes are nested sequences that differ in specificity. A change that only one of
    them shows may come from a related miRNA.

    Parameters
    ----------
    arrays
        From :func:`read`.
    mirna
        The miRNA's name. Letter case is ignored unless there is an exact match.

    Returns
    -------
    pandas.DataFrame
        The median log2 signal of the replicate features, probes x samples.
    """
    intensity = arrays.require_intensity("the view of probes")
    names_by_key = {name.casefold(): name for name in arrays.control_type.index}
    key = mirna.strip().casefold()
    if mirna.strip() in arrays.control_type.index:  # hsa-mir-21 is the precursor of hsa-miR-21
        names_by_key[key] = mirna.strip()
    if key not in names_by_key:
        suggestions = [names_by_key[name] for name in difflib.get_close_matches(key, names_by_key)]
        raise InputError(
            f"{arrays.name}: there is no miRNA {mirna!r}."
            + (f" Did you mean {' or '.join(suggestions)}?" if suggestions else "")
        )
    features = intensity.loc[intensity.index.isin([names_by_key[key]], level="mirna")]
    return replicate_medians(compute_log2(features)).droplevel("mirna").sort_index()


def _compute_cv(stack: Float64Array) -> Float64Array:
    """Compute SD over mean along the replicate axis of `stack`; NaN for a single replicate."""
    if stack.shape[1] == 1:
        return np.full_like(stack[:, 0], np.nan)
    return np.asarray(stack.std(axis=1, ddof=1) / stack.mean(axis=1))
