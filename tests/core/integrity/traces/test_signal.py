import numpy as np
import pytest
from scipy import signal as scipy_signal

from rnaqc_core.integrity.traces import _signal


def test_filters_and_peaks_agree_with_scipy():
    values = np.random.default_rng(0).normal(size=300)
    expected = scipy_signal.savgol_filter(values, 11, 4, mode="nearest")
    assert np.allclose(_signal.apply_vendor_filter(values), expected)
    index, details = scipy_signal.find_peaks(values, prominence=0, wlen=41)
    peaks, prominences = _signal.find_peaks(values, 20)
    assert np.array_equal(peaks, index)
    assert np.allclose(prominences, details["prominences"])


def test_a_flat_peak_is_located_at_its_first_point():
    peaks, prominences = _signal.find_peaks(np.array([0.0, 1, 3, 3, 3, 1, 0]), 5)
    assert (peaks.tolist(), prominences.tolist()) == ([2], [3])


def test_a_plateau_wider_than_the_radius_is_not_a_peak():
    assert _signal.find_peaks(np.r_[0.0, np.ones(20), 0], 5)[0].size == 0


@pytest.mark.parametrize(
    ("height", "expected"), [(6, (1.5, 3)), (20, (3, 6)), (0, (0, 0)), (-1, (0, 0))]
)
def test_half_widths_are_interpolated_and_bounded_by_the_signal(height, expected):
    signal = np.array([0.0, 2, 4, 6, 5, 4, 3, 2, 1, 0])
    assert _signal.measure_half_widths(signal, 3, height) == pytest.approx(expected)


def test_smoothing_does_not_truncate_integer_signals():
    assert _signal.smooth_signal(np.r_[[0] * 10, 1, [0] * 10], 2).sum() == pytest.approx(1)
