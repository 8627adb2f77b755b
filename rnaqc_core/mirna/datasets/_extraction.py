"""A model of Feature Extraction's derived columns, so that simulated arrays are consistent."""

from dataclasses import replace

import numpy as np
import pandas as pd

from rnaqc_core import stats
from rnaqc_core.mirna._arrays import Arrays
from rnaqc_core.mirna.preprocessing._summarise import factorize_index, reduce_replicates
from rnaqc_core.typing import Float64Array

# Constants observed in real files: a probe's total is this fraction of its replicates' sum, its
# error combines 10% of its signal with the array's noise, and a gene is detected if any probe's
# signal exceeds 3 times its error.
_TOTAL_SCALE = 0.0717
_RELATIVE_ERROR = 0.1
_DETECTION_ERROR_MULTIPLE = 3
_FENCE_IQR_MULTIPLE = 1.42


def extract_features(arrays: Arrays) -> Arrays:
    """Derive total gene signals, detection calls and outlier flags from raw signal and gBGUsed."""
    net_signal = arrays.require_intensity("extraction") - arrays.extra["gBGUsed"].to_numpy()
    probe_indices, _ = factorize_index(net_signal.index)
    lower_fence = reduce_replicates(net_signal, _compute_lower_fence).to_numpy()[probe_indices]
    upper_fence = -reduce_replicates(-net_signal, _compute_lower_fence).to_numpy()[probe_indices]
    is_outlier = (net_signal < lower_fence) | (net_signal > upper_fence)
    means = reduce_replicates(net_signal.mask(is_outlier), lambda stack: np.nanmean(stack, axis=1))

    negatives = replace(arrays, intensity=net_signal).get_negative_features()
    noise = stats.MAD_TO_SD * (negatives - negatives.median()).abs().median()
    errors = np.hypot(_RELATIVE_ERROR * means, noise.to_numpy())
    totals = means * (_TOTAL_SCALE * np.bincount(probe_indices)[:, None])
    scanner = arrays.scanner.assign(
        outlier_percent=100 * is_outlier.mean(), AddErrorEstimateGreen=noise
    )
    return replace(
        arrays,
        total=totals.groupby("mirna", sort=False).sum(),
        detected=(means > _DETECTION_ERROR_MULTIPLE * errors).groupby("mirna", sort=False).any(),
        scanner=scanner,
        extra={
            "gBGUsed": arrays.extra["gBGUsed"],
            "gTotalProbeSignal": pd.DataFrame(
                totals.to_numpy()[probe_indices], net_signal.index, net_signal.columns
            ),
            "gIsFeatPopnOL": is_outlier.astype(float),
        },
    )


def _compute_lower_fence(stack: Float64Array) -> Float64Array:
    """Compute the value below which a replicate in `stack` is a population outlier."""
    q1, q3 = stats.compute_quantiles(stack, [0.25, 0.75], axis=1)
    return np.asarray(q1 - _FENCE_IQR_MULTIPLE * (q3 - q1))
