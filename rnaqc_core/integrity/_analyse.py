"""Run the signal processing steps on a chip, and tabulate the result of each lane."""

import math
from collections.abc import Iterator
from dataclasses import dataclass, field, replace
from typing import Any

import numpy as np
from numpy.typing import NDArray

from rnaqc_core.integrity._assays import SINGLE_BAND_TYPES, SampleType, parse_assay
from rnaqc_core.integrity._chips import BIOANALYZER, Chip, Lane
from rnaqc_core.integrity._verdicts import VENDOR_SOURCES
from rnaqc_core.integrity.traces._anomalies import Anomaly, detect_anomalies
from rnaqc_core.integrity.traces._features import (
    FEATURES,
    MEASURES,
    compute_measures,
    extract_features,
)
from rnaqc_core.integrity.traces._ladder import AXIS
from rnaqc_core.integrity.traces._resample import Aligned, AlignmentFailure, align
from rnaqc_core.integrity.traces._segments import EDGE_COLUMNS, Segments, segment


@dataclass(frozen=True)
class LaneRecord:
    """One lane's feature table row, aligned signal and source files; cheap to pickle."""

    row: dict[str, Any]
    signal: NDArray[np.float32]
    sources: tuple[str, ...]


@dataclass(frozen=True, eq=False)
class _LaneAnalysis:
    """The intermediate results for one lane.

    If the lane was not analysed, `problem` is the reason. `is_rejected` is true if the lane is
    faulty or not total RNA, so that the vendor's score must not be used either.
    """

    lane: Lane
    problem: str = ""
    is_rejected: bool = False
    aligned: Aligned | None = None
    segments: Segments | None = None
    features: dict[str, float] = field(default_factory=dict)
    measures: dict[str, float] = field(default_factory=dict)
    anomalies: list[Anomaly] = field(default_factory=list)
    sample_type: SampleType | None = None


def analyse_chip(chip: Chip, sample_type: SampleType | None = None) -> list[LaneRecord]:
    """Align, segment and measure each lane. An unreadable file gives one record with its error."""
    return [_build_record(chip, analysis) for analysis in _analyse_lanes(chip, sample_type)]


def _analyse_lanes(chip: Chip, sample_type: SampleType | None) -> Iterator[_LaneAnalysis]:
    assay = parse_assay(chip.assay)
    if chip.problem:
        yield _LaneAnalysis(Lane(file=chip.file), chip.problem, is_rejected=True)
    elif not assay.is_total_rna:
        for lane in chip.lanes:
            yield _LaneAnalysis(lane, f"{chip.assay} is not a total-RNA assay", is_rejected=True)
    else:
        concentration_per_area = _calibrate_concentration(chip)
        for lane, aligned in zip(chip.lanes, align(chip), strict=True):
            if isinstance(aligned, AlignmentFailure):
                yield _LaneAnalysis(lane, aligned.value, is_rejected=aligned.is_lane_fault)
            else:
                yield _analyse_trace(
                    lane, aligned, sample_type or assay.sample_type, concentration_per_area
                )


def _analyse_trace(
    lane: Lane, aligned: Aligned, sample_type: SampleType | None, concentration_per_area: float
) -> _LaneAnalysis:
    """Segment an aligned trace, and compute its features, measures and anomalies."""
    segments = segment(aligned, sample_type or "eukaryote")
    features, measures = extract_features(aligned, segments), compute_measures(aligned, segments)
    anomalies = detect_anomalies(
        aligned, segments, features, sample_type=sample_type, is_approximate=_is_approximate(lane)
    )
    measures["concentration"] = measures.pop("rna_area") * concentration_per_area
    if sample_type in SINGLE_BAND_TYPES:
        # The main band contains the 28S, so a missing 28S peak does not indicate degradation.
        features["band_height_28s"] = features["band_height_18s"]
        measures["ratio_28s_18s"] = math.nan
    return _LaneAnalysis(
        lane,
        is_rejected=any(anomaly.is_critical for anomaly in anomalies),
        aligned=aligned,
        segments=segments,
        features=features,
        measures=measures,
        anomalies=anomalies,
        sample_type=sample_type,
    )


def _calibrate_concentration(chip: Chip) -> float:
    """Return the ladder well's concentration per unit area; NaN if unavailable or not needed."""
    if chip.instrument != BIOANALYZER or not any(
        math.isnan(lane.concentration) for lane in chip.lanes
    ):
        return math.nan
    for lane in chip.ladder_lanes:
        if lane.trace and not lane.trace.approximate:
            aligned = next(align(replace(chip, lanes=(lane,), ladder_lanes=(lane,))))
            if isinstance(aligned, Aligned) and aligned.sizing == "ladder":
                area = compute_measures(aligned, segment(aligned))["rna_area"]
                return parse_assay(chip.assay).ladder_concentration / area if area > 0 else math.nan
    return math.nan


def _build_record(chip: Chip, analysis: _LaneAnalysis) -> LaneRecord:
    """Flatten an analysis into a row of the feature table, with NaN for missing values."""
    lane, aligned, segments = analysis.lane, analysis.aligned, analysis.segments
    critical_anomaly = next(
        (anomaly for anomaly in analysis.anomalies if anomaly.is_critical), None
    )
    row: dict[str, Any] = {
        "file": lane.file or chip.file,
        "well": lane.well,
        "sample": lane.sample,
        "instrument": chip.instrument,
        "assay": chip.assay,
        "approximate": _is_approximate(lane),
        "single_band": analysis.sample_type in SINGLE_BAND_TYPES,
        "withheld": critical_anomaly.message if critical_anomaly else analysis.problem,
        "anomalies": ", ".join(anomaly.name for anomaly in analysis.anomalies),
        "note": "; ".join(_list_notes(chip, analysis)),
        "vendor_ratio_28s_18s": lane.vendor_ratio,
        "vendor_remark": lane.vendor_remark,
    }
    for instrument, source in VENDOR_SOURCES.items():
        row[source.value] = lane.vendor_score if instrument == chip.instrument else math.nan
    row |= _select_concentration(chip, analysis)
    measures = {} if critical_anomaly and not critical_anomaly.is_measurable else analysis.measures
    row |= {name: measures.get(name, math.nan) for name in MEASURES}
    row |= dict.fromkeys(FEATURES, math.nan) | analysis.features
    edges = AXIS[list(segments.edges)].tolist() if segments else [math.nan] * len(EDGE_COLUMNS)
    row |= zip(EDGE_COLUMNS, edges, strict=True)
    row |= {
        "sample_type": (analysis.sample_type or "eukaryote") if aligned else "",
        "sizing": aligned.sizing if aligned else "",
        "is_rejected": analysis.is_rejected,
        "is_simulated": chip.is_simulated,
    }
    signal = aligned.signal if aligned else np.full(len(AXIS), np.nan)
    return LaneRecord(
        row, signal.astype(np.float32), (row["file"], *filter(None, lane.other_files))
    )


def _select_concentration(chip: Chip, analysis: _LaneAnalysis) -> dict[str, Any]:
    """Return the columns for the vendor's concentration or, without one, the ladder-based one."""
    value, unit, source = analysis.lane.concentration, analysis.lane.concentration_unit, "vendor"
    if math.isnan(value):
        value, source = analysis.measures.get("concentration", math.nan), "ladder"
        unit = parse_assay(chip.assay).concentration_unit
    if math.isnan(value):
        unit = source = ""
    return {"concentration": value, "concentration_unit": unit, "concentration_source": source}


def _list_notes(chip: Chip, analysis: _LaneAnalysis) -> list[str]:
    """List the messages of the ``note`` column."""
    notes = [analysis.problem] if analysis.problem else []
    notes += [anomaly.message for anomaly in analysis.anomalies]
    if analysis.aligned and not analysis.is_rejected:
        if chip.instrument != BIOANALYZER:
            notes.append(f"no RIN is estimated for {chip.instrument} traces")
        elif analysis.sample_type == "plant":
            notes.append("plant RNA: the estimate can be 1 or more above the vendor's")
        if analysis.aligned.sizing == "typical":
            notes.append("no ladder, so sizes are a typical chip's")
    if _is_approximate(analysis.lane):
        notes.append("approximate: trace read from a picture")
    if chip.is_simulated:
        notes.append("simulated")
    return notes


def _is_approximate(lane: Lane) -> bool:
    return lane.trace is not None and lane.trace.approximate
