"""Detect a file's format from its content, and dispatch to the format's parser."""

from dataclasses import replace
from pathlib import Path

from rnaqc_core import files, tables
from rnaqc_core.errors import InputError
from rnaqc_core.integrity._chips import Chip
from rnaqc_core.integrity.io import (
    _bioanalyzer_csv,
    _bioanalyzer_xml,
    _fragment_analyzer,
    _tapestation,
)
from rnaqc_core.integrity.io._fields import (
    Rows,
    find_column_index,
    find_well_columns,
    select_numeric_rows,
)

#: The largest real export, a plate of 96 traces, is under 5 MB.
MAX_FILE_BYTES = 200 * 2**20

#: Native files that only the vendor's software opens, with export instructions.
PROPRIETARY_FORMATS = {
    ".rna": "TapeStation Analysis: export the XML file and the electropherogram CSV",
    ".hsrna": "TapeStation Analysis: export the XML file and the electropherogram CSV",
    ".raw": "ProSize: export the electropherogram, size calibration and quality table as CSV",
}
_IMAGE_SIGNATURES = (b"\x89PNG", b"\xff\xd8\xff")


def parse_file(path: Path, name: str) -> Chip:
    """Parse one file, reported as `name`. An error is returned in `Chip.problem`."""
    try:
        chip = _dispatch_format(path, name)
    except InputError as error:
        return create_error_chip(name, error, path)
    return replace(chip, lanes=tuple(replace(lane, file=name) for lane in chip.lanes))


def create_error_chip(name: str, error: InputError, path: Path) -> Chip:
    """Return a chip without lanes whose `problem` is `error`, without its file name prefix."""
    return Chip(name, problem=str(error).removeprefix(str(path)).removeprefix(name).lstrip(":, "))


def _dispatch_format(path: Path, name: str) -> Chip:
    if advice := PROPRIETARY_FORMATS.get(path.suffix.lower()):
        raise InputError(f"this native file opens only in {advice}")
    data = files.read_bytes(path, limit=MAX_FILE_BYTES)
    if data.startswith(b"%PDF"):
        from rnaqc_core.integrity.io._bioanalyzer_pdf import parse_report

        return parse_report(data, name)
    if data.startswith(_IMAGE_SIGNATURES):
        raise InputError(
            "it is a screenshot; give the run's .xad file, an export or the PDF report"
        )
    if data[:200].lstrip(b"\xef\xbb\xbf\xff\xfe\0 \t\r\n").startswith(b"<"):
        return _parse_xml(data, name)
    return _parse_rows(_normalise_rows(tables.read_rows(path)), name)


def _parse_xml(data: bytes, name: str) -> Chip:
    """Dispatch on the root element."""
    root = files.parse_xml(data, name)
    if root.tag == "compressed_data":
        root = _bioanalyzer_xml.inflate_xad(root, name)
    if root.tag == "Chipset":
        return _bioanalyzer_xml.parse_chipset(root, name)
    if root.tag == "File" and root.find("Samples") is not None:
        return _tapestation.parse_results(root, name)
    raise InputError(f"XML with the root <{root.tag!s}> is not a Bioanalyzer or TapeStation export")


def _parse_rows(rows: Rows, name: str) -> Chip:
    """Dispatch on the first recognised header among the first 100 rows."""
    for header_index, header in enumerate(rows[:100]):
        keys, body = set(map(tables.column_key, header)), rows[header_index + 1 :]
        if {"time", "value"} <= keys:
            return _bioanalyzer_csv.parse_trace(rows, header_index, name)
        if "overallresults" in keys:
            return _bioanalyzer_csv.parse_results(rows, name)
        if {"well", "sampleid", "rqn"} <= keys:
            return _fragment_analyzer.parse_quality(header, body, name)
        if {"well", "sampleid", "peakid"} <= keys:
            return _fragment_analyzer.parse_peaks(name)
        if find_column_index(header, "laddersize") is not None:
            return _fragment_analyzer.parse_calibration(header, body, name)
        if 2 * len(find_well_columns(header)) >= len(header) and len(select_numeric_rows(body)) > 1:
            has_axis = find_column_index(header, "time", "size") is not None
            parse = _fragment_analyzer.parse_traces if has_axis else _tapestation.parse_traces
            return parse(header, body, name)
    raise InputError("it is not a Bioanalyzer, TapeStation or Fragment Analyzer export")


def _normalise_rows(rows: Rows) -> Rows:
    """Undo spreadsheet edits: empty rows, padding cells, and swapped key and value columns."""
    rows = [row for row in rows if any(row)]
    while rows and not any(row[0] for row in rows):
        rows = [row[1:] for row in rows]
    if any(row[1:] and row[1].lower() == "assay title" for row in rows[:100]):
        rows = [row[1::-1] + row[2:] for row in rows]
    for row in rows:
        while not row[-1]:
            row.pop()
    return rows
