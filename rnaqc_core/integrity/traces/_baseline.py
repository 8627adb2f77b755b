"""Spike removal and baseline estimation."""

import numpy as np
import scipy

from rnaqc_core.integrity._chips import Trace
from rnaqc_core.integrity.traces._ladder import AXIS, MARKER_POSITION, find_axis_index
from rnaqc_core.integrity.traces._signal import compute_upper_median, estimate_noise
from rnaqc_core.typing import Float64Array

_BLOCK_SIZE = 40


def remove_spikes(trace: Trace) -> Float64Array:
    """Interpolate across peaks that return to their base within 0.15 s, which no RNA band does."""
    signal = trace.signal
    if trace.approximate:
        return signal
    sharpness = signal[8:-8] - np.maximum(signal[5:-11], signal[11:-5])
    threshold = max(12 * estimate_noise(signal), 0.03 * np.ptp(signal))
    candidates = np.flatnonzero(sharpness > threshold) + 8
    bases = signal[np.add.outer(candidates, np.arange(-8, 9))].min(axis=1)
    spikes = candidates[sharpness[candidates - 8] > 0.75 * (signal[candidates] - bases)]
    if not len(spikes):
        return signal
    valid_indices = np.delete(
        np.arange(len(signal)), np.add.outer(spikes, np.arange(-6, 7)).ravel()
    )
    return np.interp(trace.time, trace.time[valid_indices], signal[valid_indices])


def estimate_baseline(signal: Float64Array, start: int, end: int) -> tuple[Float64Array, float]:
    """Estimate the baseline as the lower convex hull of block medians in ``signal[start:end]``.

    Unlike a rolling minimum, this leaves the smear of degraded RNA in the signal. Also return the
    time-corrected area between the hull and the chord that joins its ends.
    """
    first_block_end = max(find_axis_index(MARKER_POSITION - 1.5), start + 5)
    block_count = (end - first_block_end) // _BLOCK_SIZE
    blocks = np.sort(signal[end - block_count * _BLOCK_SIZE : end].reshape(block_count, -1), axis=1)
    centres = np.r_[
        (start + first_block_end) / 2, end - _BLOCK_SIZE * (np.arange(block_count, 0, -1) - 0.5)
    ]
    medians = np.r_[
        compute_upper_median(signal[start:first_block_end]), blocks[:, _BLOCK_SIZE // 2]
    ]
    # If the recording ends before position 62, a raised last block may be RNA instead of drift.
    drift_weight = np.interp(AXIS[end - 1], [56, 62], [0, 1])
    medians[-1] -= (1 - drift_weight) * max(medians[-1] - medians[0], 0)

    # The slopes of the lower convex hull are the isotonic regression of the slopes.
    spacings = np.diff(centres)
    vertices = scipy.optimize.isotonic_regression(
        np.diff(medians) / spacings, weights=spacings
    ).blocks
    indices = np.arange(len(signal))
    baseline = np.interp(indices, centres[vertices], medians[vertices])
    chord = np.interp(indices, centres[[0, -1]], medians[[0, -1]])
    return baseline, float(((chord - baseline) / AXIS).sum())
