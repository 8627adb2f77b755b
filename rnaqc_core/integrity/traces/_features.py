"""The paper's local and global features, and the conventional quality measures."""

import math
from functools import cache

import numpy as np

from rnaqc_core.integrity.traces._ladder import AXIS, NANO_LADDER, convert_to_size, find_axis_index
from rnaqc_core.integrity.traces._resample import Aligned
from rnaqc_core.integrity.traces._segments import SEGMENTS, Band, Segments
from rnaqc_core.integrity.traces._signal import compute_upper_median, find_peaks, smooth_signal
from rnaqc_core.typing import Float64Array

_EPSILON = 1e-12
_INDEX_200_NT = find_axis_index(NANO_LADDER.times[1])
_INDEX_1000_NT = find_axis_index(NANO_LADDER.times[3])

#: Features that describe the entire trace.
GLOBAL_FEATURES = (
    "total_rna_ratio",
    "band_height_18s",
    "band_height_28s",
    "band_area_18s",
    "band_area_28s",
    "found_18s",
    "found_28s",
    "rrna_to_fast",
    "band_contrast",
    "fast_end_value",
    "fast_slope",
    "fast_peaks",
    "median_to_mean",
    "marker_height",
    "long_fraction",
)
#: Four statistics of each segment.
LOCAL_FEATURES = tuple(
    f"{statistic}_{name.lower()}"
    for name in SEGMENTS
    for statistic in ("area", "height", "mean", "snr")
)
#: The names of all features that a model can use.
FEATURES = GLOBAL_FEATURES + LOCAL_FEATURES
#: The conventional quality measures, which are reported but not used by the models.
MEASURES = ("ratio_28s_18s", "degradation_factor", "dv200", "median_size", "size_18s", "size_28s")


def extract_features(lane: Aligned, segments: Segments) -> dict[str, float]:
    """Compute the scale-invariant `FEATURES` of one trace.

    Heights are divided by the maximum, and time-corrected areas by the total, of the span
    from the 5S to the precursor segment.
    """
    signal = lane.signal
    mass = signal / AXIS
    sample_signal = signal[segments.sample]
    max_height = max(float(sample_signal.max(initial=0)), _EPSILON)
    total_area = max(float(mass[segments.sample].sum()), _EPSILON)
    noise = max(lane.noise, 1e-4 * max_height)

    features = {}
    for name in SEGMENTS:
        span, key = segments[name], name.lower()
        values = signal[span]
        height = float(values.max(initial=0))
        features[f"area_{key}"] = _clip_ratio(float(mass[span].sum()) / total_area, 10)
        features[f"height_{key}"] = _clip_ratio(height / max_height, 10)
        features[f"mean_{key}"] = _clip_ratio(
            float(values.sum()) / max(len(values), 1) / max_height, 10
        )
        features[f"snr_{key}"] = math.log10(1 + height / noise)
    for key, band in (("18s", segments.small), ("28s", segments.large)):
        features[f"band_height_{key}"] = _clip_ratio(measure_band_height(signal, band) / max_height)
        features[f"band_area_{key}"] = _clip_ratio(measure_band_area(signal, band) / total_area)
        features[f"found_{key}"] = float(band.is_detected)

    rrna_ratio = min(features["band_area_18s"] + features["band_area_28s"], 1.0)
    fast_signal = signal[segments["fast"]]
    slope, end_value = _fit_line(fast_signal / max_height)
    fast_prominences = find_peaks(smooth_signal(fast_signal, 2), 20)[1]
    marker_height = max(float(signal[segments.marker.peak]), 0)
    max_band_height = max(features["band_height_18s"], features["band_height_28s"])
    # The factor 4 gives a band_contrast near 0.5 at RIN 6.
    smear_height = 4 * max(end_value, features["mean_fast"])
    return features | {
        "total_rna_ratio": rrna_ratio,
        "rrna_to_fast": rrna_ratio / max(rrna_ratio + features["area_fast"], _EPSILON),
        "band_contrast": max_band_height / max(max_band_height + smear_height, _EPSILON),
        "fast_end_value": end_value,
        "fast_slope": slope,
        "fast_peaks": float((fast_prominences > max(4 * noise, 0.02 * max_height)).sum()),
        "median_to_mean": _clip_ratio(
            compute_upper_median(sample_signal) / max(float(sample_signal.mean()), _EPSILON), 2
        ),
        "marker_height": marker_height / (marker_height + max_height),
        "long_fraction": _clip_ratio(
            float(mass[segments.edges[4] : segments.edges[8]].sum()) / total_area
        ),
    }


def compute_measures(lane: Aligned, segments: Segments) -> dict[str, float]:
    """Return the 28S/18S ratio, degradation factor, DV200, sizes and time-corrected RNA area."""
    signal, small_band, large_band = lane.signal, segments.small, segments.large
    start = segments.marker.stop
    cumulative_area = np.cumsum(signal[start : lane.end] / AXIS[start : lane.end])
    total_area = float(cumulative_area[-1])
    measures = dict.fromkeys(MEASURES, math.nan) | {"rna_area": max(total_area, 0)}
    if total_area > 0:
        short_area = cumulative_area[_INDEX_200_NT - start - 1]
        measures["dv200"] = 100 * _clip_ratio(1 - short_area / total_area)
        median_index = start + int((cumulative_area >= total_area / 2).argmax())
        measures["median_size"] = float(convert_to_size(AXIS[median_index]))
    if (area_18s := measure_band_area(signal, small_band)) > 0 and signal[small_band.peak] > 0:
        smear = signal[find_axis_index(30) : max(small_band.start, _INDEX_1000_NT)]
        measures["degradation_factor"] = max(100 * float(smear.mean()) / signal[small_band.peak], 0)
        measures["ratio_28s_18s"] = measure_band_area(signal, large_band) / area_18s
        measures["size_18s"] = float(convert_to_size(AXIS[small_band.peak]))
        if large_band.is_detected:
            measures["size_28s"] = float(convert_to_size(AXIS[large_band.peak]))
    return measures


def measure_band_area(signal: Float64Array, band: Band) -> float:
    """Return a band's time-corrected area above the straight line that joins its ends."""
    return max(float((_subtract_chord(signal, band) / AXIS[band.start : band.stop + 1]).sum()), 0)


def measure_band_height(signal: Float64Array, band: Band) -> float:
    """Return a band's height above the straight line that joins its ends."""
    return float(_subtract_chord(signal, band).max())


def _subtract_chord(signal: Float64Array, band: Band) -> Float64Array:
    """Return a band's signal minus the straight line that joins its ends."""
    values = signal[band.start : band.stop + 1]
    return np.asarray(values - values[0] - (values[-1] - values[0]) * _build_unit_grid(len(values)))


def _fit_line(values: Float64Array) -> tuple[float, float]:
    """Fit a straight line, and return its rise from start to end and its value at the end."""
    if len(values) < 2:
        return 0.0, 0.0
    x = _build_unit_grid(len(values)) - 0.5
    rise = float(x @ values / (x @ x))
    return rise, float(values.mean()) + rise / 2


@cache
def _build_unit_grid(point_count: int) -> Float64Array:
    """Return `point_count` evenly spaced values in [0, 1]."""
    return np.arange(point_count) / max(point_count - 1, 1)


def _clip_ratio(value: float, maximum: float = 1.0) -> float:
    return min(max(value, 0.0), maximum)
