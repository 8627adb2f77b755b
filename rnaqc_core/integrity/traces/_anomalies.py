"""Detectors for traces that get no RIN, or a RIN with a warning.

As in the paper, each detector compares a quantity with a threshold. The paper publishes neither,
so these were calibrated on the public lanes and on simulated faults.
"""

from collections.abc import Iterator, Mapping
from dataclasses import dataclass
from itertools import pairwise

import numpy as np
import scipy

from rnaqc_core.integrity._assays import SampleType
from rnaqc_core.integrity._chips import BIOANALYZER
from rnaqc_core.integrity.traces._features import measure_band_height
from rnaqc_core.integrity.traces._ladder import AXIS, AXIS_STEP, NANO_LADDER, find_axis_index
from rnaqc_core.integrity.traces._resample import Aligned
from rnaqc_core.integrity.traces._segments import Segments
from rnaqc_core.integrity.traces._signal import measure_half_widths, smooth_signal
from rnaqc_core.typing import Float64Array


@dataclass(frozen=True)
class Anomaly:
    """An unexpected property of a trace.

    Attributes
    ----------
    name
        The code in the ``anomalies`` column.
    is_critical
        True if the lane gets no RIN and no verdict.
    message
        The note for the user.
    is_measurable
        True if the lane's sizes and DV200 are valid although the anomaly is critical.
    """

    name: str
    is_critical: bool
    message: str
    is_measurable: bool = False


#: The anomalies that `score` detects, by code.
ANOMALIES = {
    anomaly.name: anomaly
    for anomaly in (
        Anomaly("empty", True, "too little RNA to score: a blank or near-empty well"),
        Anomaly("faint picture", True, "too faint to read from a picture; ask for the .xad file"),
        Anomaly("ladder", True, "looks like a ladder, not a sample"),
        Anomaly("failed run", True, "failed run: the bands are smeared; run the sample again"),
        Anomaly("baseline", True, "the baseline is too uneven to score"),
        Anomaly(
            "5S", True, "unexpected signal in the 5S region: mostly small RNA", is_measurable=True
        ),
        Anomaly("fast", True, "unexpected band in the fast region: a ghost peak or wrong marker"),
        Anomaly("bad ladder", False, "the chip's ladder failed, so sizes are a typical chip's"),
        Anomaly("low signal", False, "little RNA, so the numbers are less certain"),
        Anomaly("uneven baseline", False, "the baseline is uneven, which lowers the estimate"),
        Anomaly("spike", False, "a spike was removed"),
        Anomaly("pre", False, "unexpected signal before the marker"),
        Anomaly("inter", False, "unexpected signal between 18S and 28S: genomic DNA?"),
        Anomaly("precursor", False, "unexpected signal just after 28S"),
        Anomaly("post", False, "unexpected signal long after 28S: genomic DNA?"),
        Anomaly("ratio", False, "unexpectedly high 28S/18S ratio"),
        Anomaly(
            "single band",
            False,
            "one rRNA band and little smear, as in intact insect or mollusc RNA; "
            "if that is what it is, set the sample type",
        ),
    )
}


def detect_anomalies(
    lane: Aligned,
    segments: Segments,
    features: Mapping[str, float],
    *,
    sample_type: SampleType | None,
    is_approximate: bool,
) -> list[Anomaly]:
    """Return a lane's first critical anomaly or, if it has none, all its minor ones."""
    results = _run_detectors(lane, segments, features, sample_type, is_approximate)
    anomalies = [ANOMALIES[name] for name, is_detected in results if is_detected]
    return [anomaly for anomaly in anomalies if anomaly.is_critical][:1] or anomalies


def _run_detectors(
    lane: Aligned,
    segments: Segments,
    features: Mapping[str, float],
    sample_type: SampleType | None,
    is_approximate: bool,
) -> Iterator[tuple[str, bool]]:
    """Yield each applicable key of `ANOMALIES`, in order of priority, with its test's result."""
    signal = smooth_signal(lane.signal, 2)
    marker_height = max(float(signal[segments.marker.peak]), 1e-12)
    max_height = max(float(signal[segments.marker.stop + 10 :].max()), 1e-12)
    total_area = max(float((signal / AXIS)[segments.sample].sum()), 1e-12)
    rrna_ratio = features["total_rna_ratio"]
    height_18s = measure_band_height(signal, segments.small)

    has_bands = rrna_ratio > 0.1 and height_18s > max(15 * lane.noise, 0.012 * marker_height)
    is_below_marker = max_height < 0.1 * marker_height
    yield "empty", max_height < 10 * lane.noise or (is_below_marker and not has_bands)
    yield "faint picture", is_approximate and max_height < 0.16 * marker_height
    yield "ladder", sample_type != "plant" and _is_ladder(signal, max_height)
    yield "low signal", max_height < 0.25 * marker_height or max_height < 30 * lane.noise
    has_one_band = features["band_height_28s"] < 0.2 * features["band_height_18s"]
    yield "single band", sample_type is None and has_one_band and features["rrna_to_fast"] > 0.4
    if lane.instrument != BIOANALYZER:
        return  # The remaining thresholds are calibrated for the Bioanalyzer's resolution.

    width_18s = AXIS_STEP * sum(measure_half_widths(signal, segments.small.peak, height_18s))
    is_sharp = rrna_ratio > 0.1 and width_18s < 1.3
    # With a valid ladder and no 28S band, a low broad peak is degraded RNA, not a smeared band.
    min_smear_height = (
        0.15 if lane.sizing == "ladder" and features["band_area_28s"] < 0.01 else 0.04
    )
    is_smeared = width_18s > 2.1 and height_18s > min_smear_height * max_height
    yield "failed run", is_smeared or (lane.sizing == "bad ladder" and not is_sharp)
    is_uneven = lane.sag > 0.3 * total_area
    is_wavy = is_uneven and (lane.drift > 0.17 * max_height or features["area_post"] > 0.1)
    yield "baseline", is_wavy or lane.sag > 0.75 * total_area or lane.drift > 0.6 * max_height
    yield "5S", features["area_5s"] > 0.6 and features["rrna_to_fast"] > 0.1
    fast_peak_ratio = _measure_max_peak_area(signal, segments["fast"]) / total_area
    yield "fast", fast_peak_ratio > 0.2 or fast_peak_ratio > max(0.08, 3 * rrna_ratio)
    yield "bad ladder", lane.sizing == "bad ladder"
    yield "uneven baseline", is_uneven
    yield "spike", lane.spike > 0.1 * max_height
    pre_height = float(signal[: segments.marker.start - 10].max())
    yield "pre", pre_height > max(0.3 * marker_height, 8 * lane.noise)
    yield "inter", features["area_inter"] > 0.3 and rrna_ratio > 0.1
    yield "precursor", features["area_precursor"] > 0.12
    yield "post", features["area_post"] > 0.2
    yield "ratio", features["band_area_28s"] > max(4 * features["band_area_18s"], 0.1)


def _measure_max_peak_area(signal: Float64Array, span: slice) -> float:
    """Return the largest time-corrected area of narrow peaks in any 2 s window of `span`."""
    values = signal[span]
    if len(values) < 50:
        return 0.0
    peak_signal = scipy.ndimage.white_tophat(values, size=(41,), mode="nearest")
    cumulative_area = np.cumsum(peak_signal / AXIS[span])
    return float((cumulative_area[40:] - cumulative_area[:-40]).max())


def _is_ladder(signal: Float64Array, max_height: float) -> bool:
    """Return whether `signal` has bands at 500, 1,000 and 2,000 nt with low valleys between."""
    bands = [find_axis_index(time) for time in NANO_LADDER.times[1:5]]
    min_band_height = min(float(signal[band - 30 : band + 30].max()) for band in bands[1:])
    max_valley_height = max(float(signal[(left + right) // 2]) for left, right in pairwise(bands))
    return min_band_height > 0.25 * max_height and max_valley_height < 0.3 * min_band_height
