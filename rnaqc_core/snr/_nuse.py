"""Normalised unscaled standard errors (NUSE) of probe-level data."""

import numpy as np
import pandas as pd

from rnaqc_core import expression, stats
from rnaqc_core.errors import InputError
from rnaqc_core.typing import Float64Array

_HUBER_THRESHOLD = 1.345
_ITERATION_COUNT = 20


def nuse(probes: pd.DataFrame) -> pd.DataFrame:
    """Compute normalised unscaled standard errors (Bolstad 2004).

    Each probe set is fitted as probe effect + array effect with Huber's weights. An array whose
    probes fit badly gets small weights and so a large error.

    Parameters
    ----------
    probes
        Perfect-match intensities of three or more arrays, linear or log, with one row per probe
        and indexed by its probe set. Correct their background and normalise them first.

    Returns
    -------
    pandas.DataFrame
        The errors, probe sets by arrays. Summarise them with
        :func:`rnaqc_core.stats.box_statistics`: a median over 1.05 is the customary flag.
    """
    if probes.shape[1] < 3 or not probes.index.has_duplicates or probes.isna().any(axis=None):
        raise InputError(
            "NUSE needs 3 or more arrays without missing values, and several probes per probe "
            f"set; got {probes.shape[1]} arrays, {probes.isna().to_numpy().sum()} missing values "
            f"and {len(probes)} probes in {probes.index.nunique()} probe sets"
        )
    if expression.detect_scale(probes) != "log":
        probes = expression.to_log2(probes, "linear", min_samples=1)
    probes = probes.sort_index(kind="stable")
    set_sizes = probes.groupby(level=0).transform("size").to_numpy()
    results = []
    for set_size in np.unique(set_sizes[set_sizes > 1]):
        block = probes[set_sizes == set_size]
        probe_sets = block.to_numpy(dtype=float).reshape(-1, set_size, block.shape[1])
        errors = 1 / np.sqrt(_compute_huber_weights(probe_sets).sum(axis=1))
        errors /= np.median(errors, axis=1, keepdims=True)
        results.append(pd.DataFrame(errors, index=block.index[::set_size], columns=block.columns))
    return pd.concat(results).sort_index()


def _compute_huber_weights(probe_sets: Float64Array) -> Float64Array:
    """Compute the weights of a robust two-way fit to each probes-by-arrays matrix of a stack."""
    weights, residuals = np.ones_like(probe_sets), probe_sets.copy()
    for _ in range(_ITERATION_COUNT):
        for axis in (2, 1):
            residuals -= np.average(residuals, axis=axis, weights=weights, keepdims=True)
        magnitudes = np.abs(residuals) + 1e-12
        scale = stats.MAD_TO_SD * np.median(magnitudes, axis=(1, 2), keepdims=True)
        weights = np.minimum(1, _HUBER_THRESHOLD * scale / magnitudes)
    return weights
