"""TapeStation exports: ``X.xml`` for results and peaks, ``X_Electropherogram.csv`` for traces."""

import math
from dataclasses import replace
from typing import TYPE_CHECKING

import numpy as np

from rnaqc_core.errors import InputError
from rnaqc_core.integrity._chips import TAPESTATION, Chip, Ladder, Lane, Trace
from rnaqc_core.integrity.io._fields import (
    Rows,
    find_well_columns,
    normalise_text,
    parse_measurements,
    parse_number,
)

if TYPE_CHECKING:
    from lxml.etree import _Element as Element

#: A run distance of 100% is this many rows, however many the file has.
_ROWS_PER_LANE = 1070


def parse_results(root: Element, name: str) -> Chip:
    """Parse each well's RINe, ratio and concentration, and its ladder as aligned to its marker."""
    unit = normalise_text(root.findtext("Assay/Units/ConcentrationUnit"))
    samples = root.findall("Samples/Sample")
    ladder_wells = [sample for sample in samples if _is_ladder(sample)]

    def parse_lane(sample: Element) -> Lane:
        marker_distance = _find_marker_distance(sample)
        tape_id = sample.findtext("ScreenTapeID")
        same_tape_first = sorted(
            ladder_wells, key=lambda well: well.findtext("ScreenTapeID") != tape_id
        )
        calibrations = (_scale_ladder(well, marker_distance) for well in same_tape_first)
        return Lane(
            well=normalise_text(sample.findtext("WellNumber")),
            sample=normalise_text(sample.findtext("Comment")),
            ladder=next(filter(None, calibrations), None),
            marker_time=100 - marker_distance,
            vendor_score=parse_number(sample.findtext("RNA/RINe")),
            vendor_ratio=parse_number(sample.findtext("RNA/Ratio28S18SArea")),
            vendor_remark=normalise_text(sample.findtext("Observations")),
            concentration=parse_number(sample.findtext("Concentration")),
            concentration_unit=unit,
        )

    return Chip(
        name,
        TAPESTATION,
        normalise_text(root.findtext("FileInformation/Assay")),
        tuple(parse_lane(sample) for sample in samples if sample not in ladder_wells),
        tuple(replace(parse_lane(sample), vendor_score=math.nan) for sample in ladder_wells),
    )


def parse_traces(header: list[str], body: Rows, name: str) -> Chip:
    """Parse one column per well. The rows run from small molecules to large, with no axis."""
    wells = find_well_columns(header)
    signals = parse_measurements(header, body, list(wells), name)
    time = 100 - 100 * np.arange(signals.shape[1], 0, -1) / _ROWS_PER_LANE
    lanes = (
        Lane(well, sample, trace=Trace(time, signal))
        for (well, sample), signal in zip(wells.values(), signals, strict=True)
    )
    return Chip(name, TAPESTATION, lanes=tuple(lanes))


def _is_ladder(sample: Element) -> bool:
    return "Ladder" in map(normalise_text, (sample.findtext("Observations") or "").split(";"))


def _find_marker_distance(sample: Element) -> float:
    """Return the run distance of a well's lower marker in percent, or NaN."""
    for peak in sample.iterfind("Peaks/Peak"):
        if "Lower Marker" in (peak.findtext("Observations") or ""):
            return parse_number(peak.findtext("RunDistance"))
    return math.nan


def _scale_ladder(well: Element, marker_distance: float) -> Ladder | None:
    """Scale a ladder well's run distances so that its marker is at `marker_distance`."""
    bands = sorted(
        (size, parse_number(peak.findtext("RunDistance")))
        for peak in well.iterfind("Peaks/Peak")
        if (size := parse_number(peak.findtext("Size"))) > 0
    )
    ladder_marker_distance = _find_marker_distance(well)
    if not (marker_distance > 0 and ladder_marker_distance > 0):
        return None
    times = tuple(
        100 - distance * marker_distance / ladder_marker_distance for _, distance in bands
    )
    try:
        return Ladder(tuple(size for size, _ in bands), times)
    except InputError:
        return None
