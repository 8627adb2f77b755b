"""The two ribosomal bands, and the nine segments that they and the marker define."""

from dataclasses import dataclass

import numpy as np
import pandas as pd

from rnaqc_core.integrity._assays import SampleType
from rnaqc_core.integrity._chips import BIOANALYZER
from rnaqc_core.integrity.traces._ladder import AXIS, AXIS_STEP, MARKER_POSITION, find_axis_index
from rnaqc_core.integrity.traces._resample import Aligned
from rnaqc_core.integrity.traces._signal import find_peaks, measure_half_widths, smooth_signal
from rnaqc_core.typing import Float64Array

#: The names of the nine segments, from small molecules to large.
SEGMENTS = ("pre", "marker", "5S", "fast", "18S", "inter", "28S", "precursor", "post")
#: The columns of a feature table that hold the segment boundaries.
EDGE_COLUMNS = (*(f"start_{name.lower()}" for name in SEGMENTS), "end_post")

# The position of the small subunit's rRNA, and the gap to the large subunit's, in seconds.
_NON_ANIMAL_BANDS = {"plant": (41.8, 5.2), "prokaryote": (40.9, 5.8)}
_ANIMAL_BANDS = (42.2, 7.4)
# Mammalian 28S rRNA is compact on a Bioanalyzer chip, and migrates more slowly in other gels.
_NON_BIOANALYZER_GAP = 10.0
_MIN_GAP, _MAX_GAP = 3.0, 17.0
_END_OF_5S = 28.9
_PRECURSOR_WIDTH = 2.85

# The largest extent of a band: half-widths to the left, half-widths to the right, and seconds.
type _Extent = tuple[float, float, float]
_MARKER_EXTENT = (2.0, 2.8, 1.8)
_SMALL_BAND_EXTENT = (2.6, 3.4, 2.0)
_LARGE_BAND_EXTENT = (3.0, 3.8, 5.0)


@dataclass(frozen=True)
class Band:
    """The indices of a band's first, highest and last point on the standard axis."""

    start: int
    peak: int
    stop: int

    @property
    def is_detected(self) -> bool:
        """False for the zero-width placeholder of a missing band."""
        return self.stop > self.start


@dataclass(frozen=True)
class Segments:
    """The segmentation of one trace. Indexing by a name in `SEGMENTS` gives a slice of the axis.

    Attributes
    ----------
    marker, small, large
        The bands of the marker and of the small and large subunits' rRNA.
    edges
        The indices of the ten boundaries of the nine segments.
    """

    marker: Band
    small: Band
    large: Band
    edges: tuple[int, ...]

    def __getitem__(self, name: str) -> slice:
        index = SEGMENTS.index(name)
        return slice(self.edges[index], self.edges[index + 1])

    @property
    def sample(self) -> slice:
        """The span from the 5S to the precursor segment, to which features are normalised."""
        return slice(self.edges[2], self.edges[8])


def segment(lane: Aligned, sample_type: SampleType = "eukaryote") -> Segments:
    """Find the ribosomal bands of an aligned trace, and split it into the paper's nine segments.

    Parameters
    ----------
    lane
        A trace from `align`.
    sample_type
        One of `SAMPLE_TYPES`. It sets the expected positions of the bands.

    Returns
    -------
    Segments
        The bands and segment boundaries. A missing band has zero width at its expected position.
    """
    signal = smooth_signal(lane.signal, 2)
    marker = _find_marker_band(signal)
    small_band, large_band = _find_ribosomal_bands(signal, lane, sample_type)
    edges = [
        find_axis_index(19),
        marker.start,
        marker.stop,
        find_axis_index(_END_OF_5S),
        small_band.start,
        small_band.stop,
        large_band.start,
        large_band.stop,
        large_band.stop + round(_PRECURSOR_WIDTH / AXIS_STEP),
        find_axis_index(69),
    ]
    monotonic_edges = np.minimum(np.maximum.accumulate(edges), lane.end - 1)
    return Segments(marker, small_band, large_band, tuple(monotonic_edges.tolist()))


def tabulate_segments(lane: pd.Series) -> pd.DataFrame:
    """Return ``segment``, ``start`` and ``end`` for one row of a feature table."""
    edges = lane[list(EDGE_COLUMNS)].to_numpy(float)
    return pd.DataFrame({"segment": SEGMENTS, "start": edges[:-1], "end": edges[1:]})


def _find_marker_band(signal: Float64Array) -> Band:
    """Delimit the highest point within 0.3 s of the marker's position."""
    start = find_axis_index(MARKER_POSITION - 0.3)
    peak = start + int(signal[start : find_axis_index(MARKER_POSITION + 0.3)].argmax())
    return _find_band_limits(signal, peak, signal[peak], _MARKER_EXTENT)


def _find_ribosomal_bands(
    signal: Float64Array, lane: Aligned, sample_type: SampleType
) -> tuple[Band, Band]:
    """Select the pair of peaks with the best combination of prominence, position and gap."""
    is_animal = sample_type not in _NON_ANIMAL_BANDS
    expected_position, expected_gap = _NON_ANIMAL_BANDS.get(sample_type, _ANIMAL_BANDS)
    if is_animal and lane.instrument != BIOANALYZER:
        expected_gap = _NON_BIOANALYZER_GAP
    position_sd = 1.5 if lane.sizing == "ladder" else 2.5

    search_start = find_axis_index(30)
    max_height = max(float(signal[find_axis_index(24) :].max()), 1e-12)
    peaks, prominences = find_peaks(signal[search_start : lane.end], 80)
    is_significant = prominences > max(4 * lane.noise, 0.012 * max_height)
    peaks, prominences = peaks[is_significant] + search_start, prominences[is_significant]
    positions, log_prominences = AXIS[peaks], np.log(prominences / max_height)

    small_scores = log_prominences - 0.5 * ((positions - expected_position) / position_sd) ** 2
    small_scores[np.abs(positions - expected_position) > 2.6 * position_sd] = -np.inf
    if not np.isfinite(small_scores).any():
        return _create_empty_band(expected_position), _create_empty_band(
            expected_position + expected_gap
        )
    gaps = positions - positions[:, None]
    large_scores = log_prominences - 0.5 * ((gaps - expected_gap) / (0.24 * expected_gap)) ** 2
    large_scores[(gaps < _MIN_GAP) | (gaps > _MAX_GAP)] = -np.inf
    # Cap the penalty for a missing 28S, so that a single band is not paired with an earlier ripple.
    small_index = int((small_scores + np.maximum(large_scores.max(axis=1), -2.5)).argmax())
    is_adjacent = (np.abs(gaps[small_index]) < 1.7) & (prominences > 0.3 * prominences[small_index])
    if sample_type == "plant":  # Chloroplast 16S rRNA migrates just before the 18S.
        small_index = int(np.flatnonzero(is_adjacent)[-1])
    large_index = int(large_scores[small_index].argmax())

    def find_limits(index: int, extent: _Extent) -> Band:
        return _find_band_limits(signal, int(peaks[index]), prominences[index], extent)

    small_band = find_limits(small_index, _SMALL_BAND_EXTENT)
    if is_animal:
        # The halves of a cleaved 28S can form a second peak next to the 18S; merge them.
        for index in np.flatnonzero(is_adjacent).tolist():
            if index != small_index:
                band = find_limits(index, _SMALL_BAND_EXTENT)
                start, stop = min(small_band.start, band.start), max(small_band.stop, band.stop)
                small_band = Band(start, small_band.peak, stop)
    if large_scores[small_index, large_index] < -6:
        return small_band, _create_empty_band(AXIS[small_band.peak] + expected_gap)
    large_band = find_limits(large_index, _LARGE_BAND_EXTENT)
    large_start = min(max(large_band.start, small_band.stop), large_band.peak)
    return small_band, Band(large_start, large_band.peak, large_band.stop)


def _find_band_limits(signal: Float64Array, peak: int, prominence: float, extent: _Extent) -> Band:
    """Delimit `peak` at the nearest valley on each side, within `extent`."""
    left_factor, right_factor, max_seconds = extent
    left_width, right_width = measure_half_widths(signal, peak, prominence)
    max_left = min(left_factor * left_width, max_seconds / AXIS_STEP)
    max_right = min(right_factor * right_width, max_seconds / AXIS_STEP)
    start = peak - _find_valley_offset(signal[peak::-1], max_left, prominence)
    return Band(start, peak, peak + _find_valley_offset(signal[peak:], max_right, prominence))


def _find_valley_offset(flank: Float64Array, max_offset: float, prominence: float) -> int:
    """Return the index of the minimum of `flank` before it rises by a tenth of `prominence`."""
    values = flank[: round(max_offset) + 1]
    has_risen = np.logical_or.accumulate(
        values - np.minimum.accumulate(values) > abs(prominence) / 10
    )
    return int(values[~has_risen].argmin())


def _create_empty_band(axis_position: float) -> Band:
    index = find_axis_index(axis_position)
    return Band(index, index, index)
