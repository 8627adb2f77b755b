"""Marker detection, and resampling of traces onto the standard axis."""

import math
from collections.abc import Iterator
from dataclasses import dataclass, field
from enum import StrEnum
from typing import Literal

import numpy as np

from rnaqc_core.integrity._assays import parse_assay
from rnaqc_core.integrity._chips import BIOANALYZER, TAPESTATION, Chip, Ladder, Lane, Trace
from rnaqc_core.integrity.traces._baseline import estimate_baseline, remove_spikes
from rnaqc_core.integrity.traces._ladder import (
    AXIS,
    MARKER_POSITION,
    NANO_LADDER,
    PICO_LADDER,
    compute_migration_times,
    find_axis_index,
    find_ladder,
    has_standard_spacing,
)
from rnaqc_core.integrity.traces._signal import (
    estimate_noise,
    find_peaks,
    measure_half_widths,
    smooth_signal,
)
from rnaqc_core.typing import Float64Array

type Sizing = Literal["ladder", "typical", "bad ladder"]


class AlignmentFailure(StrEnum):
    """The reason why a lane cannot be aligned. Each value is the note for the user."""

    NO_TRACE = "no trace in the export, so the vendor's score is unchecked"
    NO_CALIBRATION_FILE = (
        "no sizes: put the run's Size Calibration file beside its electropherogram"
    )
    NO_XML_EXPORT = "no sizes: put the run's XML export beside its electropherogram"
    NO_LADDER = "no sizes: the run has no ladder"
    NO_MARKER = "no lower marker found"
    TRUNCATED = "the trace stops short of the ribosomal bands, or starts after the marker"

    @property
    def is_lane_fault(self) -> bool:
        """True if the lane itself is faulty; false if its trace or calibration is missing."""
        return self in (AlignmentFailure.NO_MARKER, AlignmentFailure.TRUNCATED)


@dataclass(frozen=True, eq=False)
class Aligned:
    """A trace on the standard axis, with its baseline and spikes removed.

    Attributes
    ----------
    signal
        Fluorescence at each point of `AXIS`. Divided by `AXIS`, it is proportional to mass.
    time
        The lane's original time at each point.
    end
        The index after the last recorded point. From there on, `signal` is zero.
    noise
        The standard deviation of the noise.
    drift, sag
        The baseline's range, and the time-corrected area between the baseline and its chord.
    spike
        The height of the largest spike that was removed.
    sizing
        ``"ladder"`` if sizes come from the run's ladder. A typical chip's sizes are used if the
        ladder is missing (``"typical"``) or failed (``"bad ladder"``).
    instrument
        As in `Chip.instrument`.
    """

    signal: Float64Array = field(repr=False)
    time: Float64Array = field(repr=False)
    end: int
    noise: float
    drift: float
    sag: float
    spike: float
    sizing: Sizing
    instrument: str


def align(chip: Chip) -> Iterator[Aligned | AlignmentFailure]:
    """Resample each lane of a chip onto the standard axis, and subtract its baseline.

    Parameters
    ----------
    chip
        A chip from `read` or `simulate_chip`.

    Yields
    ------
    Aligned or AlignmentFailure
        For each of ``chip.lanes``, the aligned trace or the reason why there is none. The reason
        is a string.
    """
    chip_ladder = _find_chip_ladder(chip) if chip.instrument == BIOANALYZER else None
    for lane in chip.lanes:
        if lane.trace is None:
            yield AlignmentFailure.NO_TRACE
        elif chip.instrument == BIOANALYZER:
            yield _align_bioanalyzer_lane(lane, lane.trace, chip_ladder, chip)
        elif ladder := lane.ladder or chip.ladder:
            yield _resample_trace(
                lane.trace, compute_migration_times(ladder), chip.instrument, "ladder"
            )
        elif chip.instrument != TAPESTATION:
            yield AlignmentFailure.NO_CALIBRATION_FILE
        elif not chip.assay:
            yield AlignmentFailure.NO_XML_EXPORT
        elif math.isnan(lane.marker_time):
            yield AlignmentFailure.NO_MARKER
        else:
            yield AlignmentFailure.NO_LADDER


def find_marker(
    trace: Trace, *, expected: float = MARKER_POSITION, tolerance: float = 0.12
) -> float | None:
    """Find the lower marker: a narrow peak near the expected time with no signal before it.

    Height is not a criterion, because the marker is often much smaller than the sample's peaks.

    Parameters
    ----------
    trace
        A Bioanalyzer trace.
    expected
        The expected time of the marker, in seconds.
    tolerance
        The typical relative deviation from `expected`. Peaks beyond three times this are ignored.

    Returns
    -------
    float or None
        The time of the marker in seconds, or None if no peak qualifies.
    """
    search_end = int(np.searchsorted(trace.time, 1.6 * expected))
    if search_end < 50:
        return None
    signal = smooth_signal(remove_spikes(trace)[:search_end], 1.5)
    # The noise estimate of a digitised trace is bounded below by the pixel size.
    resolution = (2e-3 if trace.approximate else 1e-4) * float(np.ptp(signal))
    noise = max(estimate_noise(signal[:50]), resolution, 1e-12)
    peaks, prominences = find_peaks(signal, 25)
    scores = {}
    for peak, prominence in zip(peaks.tolist(), prominences.tolist(), strict=True):
        time = float(trace.time[peak])
        deviation = (time / expected - 1) / tolerance
        if prominence < 3 * noise or peak < 10 or abs(deviation) > 3:
            continue
        left_width, right_width = measure_half_widths(signal, peak, prominence)
        relative_width = (left_width + right_width) * trace.step / time
        background = signal[max(peak - 130, 0) : max(peak - round(2 * left_width) - 5, 5)]
        if len(background) < 5 or relative_width > 0.043:
            continue
        baseline = np.sort(background)[len(background) // 4]
        height = signal[peak] - baseline
        contrast = height / max(background.max() - baseline, 3 * noise)
        is_isolated = height > max(8 * noise, 4 * (background[-20:].max() - baseline))
        if is_isolated and contrast > 1.3 and prominence > 0.2 * height:
            width_penalty = 60 * max(relative_width - 0.03, 0)
            scores[time] = math.log(min(contrast, 30)) - deviation**2 - width_penalty
    return max(scores, key=scores.__getitem__, default=None)


def _find_chip_ladder(chip: Chip) -> Ladder | None:
    """Return the bands of the first valid ladder well of a Bioanalyzer chip."""
    ladders = (find_ladder(lane.trace) for lane in chip.ladder_lanes if lane.trace)
    return next(filter(None, ladders), None)


def _align_bioanalyzer_lane(
    lane: Lane, trace: Trace, ladder: Ladder | None, chip: Chip
) -> Aligned | AlignmentFailure:
    """Scale the chip's, the lane's or a typical ladder to the lane's marker, and resample."""
    marker_time = None
    if lane.marker_time > 0:
        marker_time = find_marker(trace, expected=lane.marker_time, tolerance=0.03)
    if marker_time is None:
        marker_time = find_marker(trace, expected=ladder.times[0] if ladder else MARKER_POSITION)
    if marker_time is None:
        return AlignmentFailure.NO_MARKER
    sizing: Sizing = "ladder"
    if ladder is None and any(ladder_lane.trace for ladder_lane in chip.ladder_lanes):
        sizing = "bad ladder"
    elif ladder is None and lane.ladder and has_standard_spacing(lane.ladder):
        ladder = lane.ladder
    elif ladder is None:
        sizing = "typical"
    ladder = ladder or (PICO_LADDER if parse_assay(chip.assay).is_pico else NANO_LADDER)
    time = compute_migration_times(ladder) * marker_time / ladder.times[0]
    return _resample_trace(trace, time, BIOANALYZER, sizing)


def _resample_trace(
    trace: Trace, time: Float64Array, instrument: str, sizing: Sizing
) -> Aligned | AlignmentFailure:
    """Interpolate `trace` at `time`, the lane's time at each point of the standard axis."""
    start, end = np.searchsorted(time, trace.time[[0, -1]]).tolist()
    if end < find_axis_index(46) or start > find_axis_index(MARKER_POSITION - 1):
        return AlignmentFailure.TRUNCATED
    despiked_signal = remove_spikes(trace) if instrument == BIOANALYZER else trace.signal
    signal = np.interp(time, trace.time, despiked_signal)
    noise = estimate_noise(signal[start:end])

    baseline, sag = estimate_baseline(signal, start, end)
    signal -= baseline
    signal[:start] = signal[end:] = 0

    # The Jacobian of the axis transform conserves each band's mass. A fixed detector also records
    # slow molecules for longer; a TapeStation's image of the gel has no such bias.
    jacobian = np.gradient(time) * AXIS
    if instrument != TAPESTATION:
        jacobian /= np.maximum(time, 1e-9)
    jacobian /= max(jacobian[find_axis_index(MARKER_POSITION)], 1e-12)
    drift, spike = float(np.ptp(baseline)), float((trace.signal - despiked_signal).max())
    return Aligned(signal * jacobian, time, end, noise, drift, sag, spike, sizing, instrument)
