"""The quality measures of each array, which the checks compare with their limits."""

import numpy as np
import pandas as pd

from rnaqc_core import stats
from rnaqc_core.errors import InputError
from rnaqc_core.mirna._arrays import Arrays
from rnaqc_core.mirna._spots import compute_blemished_percent, replicate_cv
from rnaqc_core.mirna.io._scanner_file import FLAG_STATISTICS
from rnaqc_core.mirna.preprocessing._filters import get_detection_calls
from rnaqc_core.mirna.preprocessing._process import process
from rnaqc_core.mirna.preprocessing._summarise import replicate_medians

_MIN_GROUP_SIZE = 3
_MIN_REPLICATED_ARRAY_COUNT = 4
_MIN_MIRNA_COUNT = 20
_MAX_NEAREST_DISTANCE_RATIO = 1.5


def compute_measures(arrays: Arrays) -> pd.DataFrame:
    """Compute every measure for which the files have the columns, samples x measures."""
    try:
        calls = get_detection_calls(arrays)
    except InputError:  # The files have neither detection calls nor negative controls.
        calls = pd.DataFrame(data=True, index=arrays.mirnas, columns=arrays.samples)
    expressed_mirnas = calls.index[calls.mean(axis="columns") >= 0.5]
    signal = process(arrays).loc[expressed_mirnas].dropna()

    detected_counts = calls.sum()
    detected_ratio = detected_counts / _compute_baseline(detected_counts, arrays.groups)
    measures = {"detected": detected_counts, "undetected_percent": 100 * (1 - detected_ratio)}
    if len(signal) >= _MIN_MIRNA_COUNT and len(arrays.samples) > 1:
        brightness = _compute_brightness(arrays, expressed_mirnas)
        measures["dimness"] = _compute_baseline(brightness, arrays.groups) / brightness
        measures["rle_iqr"] = stats.rle(signal)["iqr"]
        measures |= _measure_distances(stats.compute_sample_distances(signal), arrays.groups)
    if arrays.intensity is not None:
        measures |= _measure_features(arrays)
    measures |= {
        name: arrays.scanner[name] for name in FLAG_STATISTICS.values() if name in arrays.scanner
    }
    measures["copy_of"] = _find_copies(arrays)
    return pd.DataFrame(measures, index=arrays.samples)


def _compute_baseline(values: pd.Series, groups: pd.Series) -> pd.Series:
    """Return each array's group median of `values`, or the study's median for a small group."""
    values_by_group = values.groupby(groups)
    has_large_group = values_by_group.transform("size") >= _MIN_GROUP_SIZE
    return values_by_group.transform("median").where(has_large_group, values.median())


def _compute_brightness(arrays: Arrays, mirnas: pd.Index) -> pd.Series:
    """Compute the upper quartile of the unnormalised, background-subtracted signal of `mirnas`."""
    if arrays.total is not None:
        net_signal = arrays.total.loc[mirnas]
    else:
        probes = replicate_medians(arrays.require_intensity("brightness"))
        background = arrays.get_negative_features().median().fillna(0)
        net_signal = probes.loc[probes.index.isin(mirnas, level="mirna")] - background
    return net_signal.quantile(0.75).clip(lower=0.1)


def _measure_features(arrays: Arrays) -> dict[str, pd.Series]:
    """Compute the measures that need each feature's raw signal."""
    negatives = arrays.get_negative_features()
    background = negatives.median()
    measures = {
        "background": background,
        "background_ratio": background / _compute_baseline(background, arrays.groups),
        "negative_sd": stats.MAD_TO_SD * (negatives - background).abs().median(),
        "replicate_cv_percent": 100 * replicate_cv(arrays, bright=True).median(),
    }
    if arrays.positions is not None:
        measures["blemished_percent"] = compute_blemished_percent(arrays)
    return measures


def _measure_distances(distances: pd.DataFrame, groups: pd.Series) -> dict[str, pd.Series]:
    """Compute ``isolation``, ``misfit`` and ``closest_group`` from the distances between arrays."""
    distances = distances.mask(np.eye(len(distances), dtype=bool))
    nearest_distance = distances.min()
    is_replicated = groups.duplicated(keep=False) & groups.notna()
    measures = {}
    if is_replicated.sum() >= _MIN_REPLICATED_ARRAY_COUNT:
        median_distance = nearest_distance[is_replicated].median()
        if median_distance > 0:
            measures["isolation"] = (nearest_distance / median_distance).where(is_replicated)
    # An array that is distant from all others does not represent its group, and is masked.
    limits = _MAX_NEAREST_DISTANCE_RATIO * nearest_distance.to_numpy()
    is_outlier = nearest_distance.to_numpy()[:, None] > limits
    group_distances = distances.mask(is_outlier).groupby(groups).median()
    if len(group_distances) > 1:
        is_member = group_distances.index.to_numpy()[:, None] == groups.to_numpy()
        labelled_group_distance = group_distances.where(is_member).min()
        measures["misfit"] = (labelled_group_distance / group_distances.min()).where(is_replicated)
        measures["closest_group"] = group_distances.idxmin()
    return measures


def _find_copies(arrays: Arrays) -> pd.Series:
    """Return, for each array, the first earlier array with identical raw values, or ""."""
    raw = arrays.require_total("assessing arrays") if arrays.intensity is None else arrays.intensity
    samples_by_hash: dict[int, str] = {}
    originals = {}
    for sample, values in zip(arrays.samples, raw.to_numpy().T, strict=True):
        original = samples_by_hash.setdefault(hash(values.tobytes()), sample)
        originals[sample] = "" if original == sample else original
    return pd.Series(originals)
