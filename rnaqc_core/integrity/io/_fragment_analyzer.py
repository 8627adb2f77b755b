"""Fragment Analyzer and Femto Pulse exports from ProSize.

``RUN Electropherogram.csv`` has the traces, aligned to the marker, ``RUN Size Calibration.csv``
the ladder, and ``RUN Quality Table.csv`` the RQN. The peak table is not needed.
"""

import math
import re

from rnaqc_core.errors import InputError
from rnaqc_core.integrity._chips import FRAGMENT_ANALYZER, Chip, Ladder, Lane, Trace
from rnaqc_core.integrity.io._fields import (
    Rows,
    find_column_index,
    find_well_columns,
    normalise_text,
    parse_columns,
    parse_concentration_unit,
    parse_measurements,
)

_WELL = re.compile(r"[A-Z]\d+", re.IGNORECASE)
_LADDER_NAME = re.compile(r"\bladder\b", re.IGNORECASE)


def parse_traces(header: list[str], body: Rows, name: str) -> Chip:
    """Parse a time column, and one column per well."""
    if (time_column := find_column_index(header, "time")) is None:
        raise InputError("its traces are against size; export the electropherogram against time")
    wells = find_well_columns(header)
    time, *signals = parse_measurements(header, body, [time_column, *wells], name)
    lanes = [
        Lane(well, sample, trace=Trace(time, signal))
        for (well, sample), signal in zip(wells.values(), signals, strict=True)
    ]
    return _create_chip(name, lanes)


def parse_calibration(header: list[str], body: Rows, name: str) -> Chip:
    """Parse the ladder's sizes and times. Sizes in base pairs mean a DNA kit."""
    size_column = find_column_index(header, "laddersize")
    time_column = find_column_index(header, "time")
    if size_column is None or time_column is None:
        raise InputError("a size calibration needs the columns Ladder Size and Time")
    sizes, times = parse_measurements(header, body, [size_column, time_column], name)
    assay = "DNA" if "bp" in header[size_column].lower() else ""
    return Chip(name, FRAGMENT_ANALYZER, assay, ladder=Ladder(tuple(sizes), tuple(times)))


def parse_quality(header: list[str], body: Rows, name: str) -> Chip:
    """Parse each well's concentration, RQN and ribosomal ratio."""

    def get_cell(row: list[str], index: int | None) -> str:
        return row[index] if index is not None and index < len(row) else ""

    well_column = find_column_index(header, "well")
    sample_column = find_column_index(header, "sampleid")
    # Skip rows without a well name, such as units or totals that a user added.
    body = [row for row in body if _WELL.fullmatch(get_cell(row, well_column))]
    value_columns = [
        find_column_index(header, *prefixes)
        for prefixes in (["rqn"], ["28s18s", "23s16s"], ["conc"])
    ]
    present_columns = [index for index in value_columns if index is not None]
    parsed_values = parse_columns(header, body, present_columns, name).tolist()
    values_by_column = dict(zip(present_columns, parsed_values, strict=True))
    values = [
        [math.nan] * len(body) if index is None else values_by_column[index]
        for index in value_columns
    ]
    lanes = [
        Lane(
            well=get_cell(row, well_column).upper(),
            sample=normalise_text(get_cell(row, sample_column)),
            vendor_score=rqn,
            vendor_ratio=ratio,
            concentration=concentration,
            concentration_unit=parse_concentration_unit(get_cell(header, value_columns[-1])),
        )
        for row, rqn, ratio, concentration in zip(body, *values, strict=True)
    ]
    return _create_chip(
        name, lanes, "" if find_column_index(header, "23s16s") is None else "Prokaryote Total RNA"
    )


def parse_peaks(name: str) -> Chip:
    """Return an empty chip: a peak table adds nothing to the run's other files."""
    return Chip(name, FRAGMENT_ANALYZER)


def _create_chip(name: str, lanes: list[Lane], assay: str = "") -> Chip:
    # ProSize scores the ladder like a sample, so only its name identifies it.
    ladders = tuple(lane for lane in lanes if _LADDER_NAME.search(lane.sample))
    samples = tuple(lane for lane in lanes if lane not in ladders)
    return Chip(name, FRAGMENT_ANALYZER, assay, samples, ladders)
