"""Bioanalyzer CSV exports: ``RUN_SampleN.csv``, ``RUN_Ladder.csv`` and ``RUN_Results.csv``.

Each starts with key and value rows about the run. Only the assay's title and the creation
time are kept, because the other rows contain paths, which often include a person's name.
"""

import math
import re
from dataclasses import replace
from itertools import takewhile

from rnaqc_core import tables
from rnaqc_core.errors import InputError
from rnaqc_core.integrity._assays import parse_assay
from rnaqc_core.integrity._chips import BIOANALYZER, Chip, Lane, Trace
from rnaqc_core.integrity.io._fields import (
    Rows,
    normalise_text,
    parse_concentration_unit,
    parse_measurements,
    parse_number,
    parse_quarter_hour_offset,
    select_numeric_rows,
)

_WELL_IN_NAME = re.compile(r"_(?:Sample ?(\d+)|(Ladder))\.", re.IGNORECASE)


def parse_trace(rows: Rows, header_index: int, name: str) -> Chip:
    """Parse one lane's trace. Only the file's `name` contains the well number."""
    points = select_numeric_rows(rows[header_index + 1 :])
    fields = _parse_key_values(rows[:header_index] + rows[header_index + 1 + len(points) :])
    if len(points) < (event_count := parse_number(fields.get("number of events"))):
        raise InputError(f"it is truncated: {len(points)} of its {event_count:g} points are there")
    keys = list(map(tables.column_key, rows[header_index]))
    column_indices = [keys.index("time"), keys.index("value")]
    time, signal = parse_measurements(rows[header_index], points, column_indices, name)
    chip = _create_chip(name, fields)
    sample = _parse_sample_name(rows[:header_index], _count_extra_columns(rows))
    is_aligned = fields.get("alignment", "").lower() == "on"
    well, ladder_suffix = (_WELL_IN_NAME.findall(name) or [("", "")])[-1]
    lane = Lane(
        well=well,
        sample=sample,
        trace=Trace(time, signal),
        marker_time=parse_assay(chip.assay).aligned_marker_time if is_aligned else math.nan,
    )
    if ladder_suffix or (not well and sample.lower() == "ladder"):
        return replace(chip, ladder_lanes=(lane,))
    return replace(chip, lanes=(lane,))


def parse_results(rows: Rows, name: str) -> Chip:
    """Parse the overall results of each lane. The blocks are in well order, the ladder last."""
    block_starts = [index for index, row in enumerate(rows) if row[0].lower() == "sample name"]
    if not block_starts:
        raise InputError("its results have no 'Sample Name' row")
    blocks = [
        rows[start:end] for start, end in zip(block_starts, [*block_starts[1:], None], strict=True)
    ]
    extra_column_count = _count_extra_columns(rows)
    lanes = [
        _attach_results(Lane(str(well), _parse_sample_name(block, extra_column_count)), block)
        for well, block in enumerate(blocks, start=1)
    ]
    fields = _parse_key_values(rows[: block_starts[0]])
    sample_count = parse_number(fields.get("number of samples run"))
    if lanes[-1].sample.lower() == "ladder" or len(lanes) > sample_count:
        lanes.pop()
    return replace(_create_chip(name, fields), lanes=tuple(lanes))


def _create_chip(name: str, fields: dict[str, str]) -> Chip:
    creation_offset = parse_quarter_hour_offset(fields.get("date created"))
    return Chip(name, BIOANALYZER, fields.get("assay title", ""), creation_offset=creation_offset)


def _parse_key_values(rows: Rows) -> dict[str, str]:
    return {row[0].lower(): normalise_text(row[1]) for row in rows if len(row) > 1}


def _count_extra_columns(rows: Rows) -> int:
    """Count the columns that a user appended, from a row that is exported with two cells."""
    return next((max(len(row) - 2, 0) for row in rows if row[0].lower() == "assay title"), 0)


def _parse_sample_name(rows: Rows, extra_column_count: int) -> str:
    """Join the cells up to the first empty or appended one; commas in names are unquoted."""
    cells = next((row[1:] for row in rows if row[0].lower() == "sample name"), [])
    name_cells = takewhile(bool, cells[: max(len(cells) - extra_column_count, 1)])
    return normalise_text(", ".join(name_cells))


def _attach_results(lane: Lane, block: Rows) -> Lane:
    """Return `lane` with the concentration, rRNA ratio and RIN of its results `block`."""
    for key, value, *extra_cells in (row for row in block if len(row) > 1):
        label = key.lower()
        if (
            extra_cells
            and re.fullmatch(r"\d+", value)
            and re.match(r"\d+\b", extra_cells[0])
            and "rna" in label
        ):
            value += f".{extra_cells.pop(0)}"  # An unquoted decimal comma split the number.
        if label.startswith("rna concentration"):
            unit = parse_concentration_unit(" ".join(extra_cells))
            lane = replace(lane, concentration=parse_number(value), concentration_unit=unit)
        elif label.startswith("rrna ratio"):
            lane = replace(lane, vendor_ratio=parse_number(value))
        elif label.startswith("rna integrity number"):
            is_adapted = "manually adapted" in " ".join([value, *extra_cells]).lower()
            remark = "Anomaly thresholds manually adapted." if is_adapted else ""
            lane = replace(lane, vendor_score=parse_number(value), vendor_remark=remark)
    return lane
