"""Size calibration: find a ladder's bands, and map any lane onto one standard axis.

The standard axis is the aligned time of a typical Eukaryote Total RNA Nano chip. A position on it
corresponds to one molecule size, independent of instrument, gel age and temperature.
"""

from functools import cache, lru_cache
from itertools import combinations

import numpy as np
from numpy.typing import ArrayLike, NDArray

from rnaqc_core.integrity._chips import Ladder, Trace
from rnaqc_core.integrity.traces._signal import (
    compute_upper_median,
    find_peaks,
    measure_half_widths,
    smooth_signal,
)
from rnaqc_core.typing import Float64Array

#: The position of the lower marker, in seconds.
MARKER_POSITION = 22.5
#: The spacing of `AXIS`, in seconds.
AXIS_STEP = 0.05
#: The standard axis: the 1,060 positions, in seconds, onto which each trace is resampled.
AXIS: Float64Array = np.round(np.arange(17, 70, AXIS_STEP), 2)

#: The ladders of a typical Nano and Pico chip.
NANO_LADDER = Ladder(
    (25, 200, 500, 1000, 2000, 4000, 6000), (MARKER_POSITION, 28.7, 32.8, 37.7, 43.2, 50.8, 56.0)
)
PICO_LADDER = Ladder(NANO_LADDER.sizes, (22.0, 27.5, 31.2, 36.1, 41.6, 49.1, 54.3))

_BAND_COUNT = 6  # Excludes the 6,000 nt band, which a slow chip does not record.
_MAX_CANDIDATE_PEAKS = 10
_MAX_SPACING_ERROR = 0.2


def position(size: ArrayLike) -> Float64Array:
    """Convert molecule sizes to positions on the standard axis.

    Parameters
    ----------
    size
        Sizes in nucleotides. Values outside [0, 20000] are clipped.

    Returns
    -------
    numpy.ndarray
        The positions in seconds, in the shape of `size`.
    """
    sizes, positions = _build_size_curve()
    return np.asarray(np.interp(np.asarray(size, dtype=float), sizes, positions))


def convert_to_size(axis_position: ArrayLike) -> Float64Array:
    """Convert positions on the standard axis to sizes in nucleotides; the inverse of `position`."""
    sizes, positions = _build_size_curve()
    return np.asarray(np.interp(np.asarray(axis_position, dtype=float), positions, sizes))


def find_axis_index(axis_position: float) -> int:
    """Return the index of the point of `AXIS` that is nearest to `axis_position`."""
    return min(max(round((axis_position - AXIS[0]) / AXIS_STEP), 0), len(AXIS) - 1)


def find_ladder(trace: Trace) -> Ladder | None:
    """Find the marker and the bands of 200 to 4,000 nt in a Bioanalyzer ladder well.

    Parameters
    ----------
    trace
        The trace of the ladder well.

    Returns
    -------
    Ladder or None
        The six bands, or None if no six sharp peaks have the spacing of an RNA ladder.
    """
    signal = smooth_signal(trace.signal, 2)
    peaks, prominences = find_peaks(signal, 50)
    candidates = np.sort(np.argsort(prominences)[-_MAX_CANDIDATE_PEAKS:])
    if len(candidates) < _BAND_COUNT:
        return None
    subsets = candidates[_list_band_subsets(len(candidates))]
    times = trace.time[peaks[subsets]]
    spacing_errors = _compute_spacing_errors(times)
    log_prominences = np.log(prominences[subsets] + 1e-12).mean(axis=1)
    # Bands 2 to 7 are spaced like bands 1 to 6, so penalise a late first band.
    start_penalties = np.log(np.maximum(times[:, 0], 1))
    best_index = int(np.argmin(8 * spacing_errors + 2 * start_penalties - log_prominences))
    bands, heights = peaks[subsets[best_index]], prominences[subsets[best_index]]
    if spacing_errors[best_index] > _MAX_SPACING_ERROR or heights.min() < 0.01 * heights.max():
        return None

    # On a failed chip the bands are broad, or superimposed on a raised background.
    max_width = trace.step * max(
        sum(measure_half_widths(signal, band, height))
        for band, height in zip(bands[1:4], heights[1:4], strict=True)
    )
    total_heights = signal[bands] - compute_upper_median(signal[: bands[0] + 1])
    is_sharp = max_width < 0.06 * trace.time[bands[0]]
    is_resolved = compute_upper_median(heights - total_heights / 2) > 0
    if not (is_sharp and is_resolved):
        return None
    return Ladder(NANO_LADDER.sizes[:_BAND_COUNT], tuple(times[best_index].tolist()))


def has_standard_spacing(ladder: Ladder) -> bool:
    """Return whether the first six bands are spaced like a Bioanalyzer RNA ladder."""
    times = np.array([ladder.times[:_BAND_COUNT]])
    return bool(_compute_spacing_errors(times)[0] <= _MAX_SPACING_ERROR)


@lru_cache(maxsize=64)
def compute_migration_times(ladder: Ladder) -> Float64Array:
    """Return the migration time, according to `ladder`, of each point of the standard axis.

    The curve interpolates the bands and is smooth, so resampling along it adds no discontinuities.
    """
    positions = np.r_[MARKER_POSITION, position(ladder.sizes[1:])]
    is_increasing = np.diff(positions, prepend=0) > 0
    positions, times = positions[is_increasing], np.array(ladder.times)[is_increasing]
    grid = np.arange(AXIS[0] - 10, AXIS[-1] + 10, 10 * AXIS_STEP)
    knot_times = times.copy()
    for _ in range(4):
        # Smoothing biases the curve at the bands, so add the residuals back to the knots.
        curve = smooth_signal(_extrapolate_linearly(grid, positions, knot_times), 3)
        knot_times += times - np.interp(positions, grid, curve)
    return np.maximum.accumulate(np.interp(AXIS, grid, curve))


def _extrapolate_linearly(
    x: Float64Array, knot_x: Float64Array, knot_y: Float64Array
) -> Float64Array:
    """Interpolate like `numpy.interp`, but continue the first and last slope beyond the knots."""
    slopes = np.diff(knot_y) / np.diff(knot_x) if len(knot_x) > 1 else np.ones(1)
    left_offsets, right_offsets = np.minimum(x - knot_x[0], 0), np.maximum(x - knot_x[-1], 0)
    return np.asarray(
        np.interp(x, knot_x, knot_y) + slopes[0] * left_offsets + slopes[-1] * right_offsets
    )


def _compute_spacing_errors(times: Float64Array) -> Float64Array:
    """Return each row's deviation from the standard band spacing, allowing for the run's speed."""
    gaps = np.diff(times, axis=1) / np.maximum(times[:, :1], 1e-9)
    log_ratios = np.log(gaps / (np.diff(NANO_LADDER.times[:_BAND_COUNT]) / MARKER_POSITION))
    return np.asarray(np.hypot(log_ratios.std(axis=1), 0.6 * log_ratios.mean(axis=1)))


@cache
def _list_band_subsets(candidate_count: int) -> NDArray[np.intp]:
    """Return all ordered selections of six of `candidate_count` peaks, one per row."""
    return np.array(list(combinations(range(candidate_count), _BAND_COUNT)))


@cache
def _build_size_curve() -> tuple[Float64Array, Float64Array]:
    """Return sizes and their positions: linear in size up to 200 nt, and in log size above."""
    sizes = np.geomspace(200, 20_000, 400)
    positions = _extrapolate_linearly(
        np.log(sizes), np.log(NANO_LADDER.sizes), np.array(NANO_LADDER.times)
    )
    zero_position = MARKER_POSITION - 25 * (NANO_LADDER.times[1] - MARKER_POSITION) / 175
    return np.r_[0, sizes], np.r_[zero_position, positions]
