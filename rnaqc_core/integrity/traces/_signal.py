"""SciPy's filters and peak finding, with the settings that all traces share."""

import math

import numpy as np
import scipy
from numpy.typing import NDArray

from rnaqc_core.typing import Float64Array

_NOISE_LAG = 6


def apply_vendor_filter(signal: Float64Array) -> Float64Array:
    """Apply 2100 Expert's default Savitzky-Golay filter: a quartic fitted to 11 points."""
    return np.asarray(scipy.signal.savgol_filter(signal, 11, 4, mode="nearest"))


def smooth_signal(signal: Float64Array, sigma: float) -> Float64Array:
    """Apply a Gaussian filter with a standard deviation of `sigma` points."""
    values = np.asarray(signal, dtype=np.float64)  # The output would inherit an integer dtype.
    return scipy.ndimage.gaussian_filter1d(values, sigma, mode="nearest", radius=int(4 * sigma + 1))


def find_peaks(signal: Float64Array, radius: int) -> tuple[NDArray[np.intp], Float64Array]:
    """Return the indices of the local maxima, and their prominences within `radius` points.

    A flat peak, which is common in digitised traces, is located at its first point.
    """
    indices = scipy.signal.find_peaks(signal, plateau_size=(1, radius))[1]["left_edges"]
    return indices, scipy.signal.peak_prominences(signal, indices, wlen=2 * radius + 1)[0]


def measure_half_widths(signal: Float64Array, peak: int, height: float) -> tuple[float, float]:
    """Return the distances in points from `peak` to where `signal` is `height` / 2 lower."""
    if signal[peak] - height / 2 >= signal[peak]:
        return 0.0, 0.0
    search_range = np.array([float(height)]), np.array([0]), np.array([len(signal) - 1])
    *_, left, right = scipy.signal.peak_widths(signal, [peak], prominence_data=search_range)
    return peak - left.item(), right.item() - peak


def estimate_noise(signal: Float64Array) -> float:
    """Estimate the standard deviation of the noise from the median absolute second difference."""
    lag = _NOISE_LAG
    differences = signal[2 * lag :] - 2 * signal[lag:-lag] + signal[: -2 * lag]
    return compute_upper_median(np.abs(differences)) / (0.6745 * math.sqrt(6))


def compute_upper_median(values: Float64Array) -> float:
    """Return the median or, for an even count, the larger of the two middle values."""
    middle = len(values) // 2
    return float(np.partition(values, middle)[middle])
