"""One text file from Agilent's Feature Extraction software.

A Feature Extraction file has three tab-separated blocks: FEPARAMS (settings), STATS (statistics of
the array) and FEATURES (one row per spot). Which feature columns it has depends on the software's
version and on whether full or compact output was chosen. A GeneView file is one table with a row
per gene. Only the requested columns are parsed.
"""

import re
from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from itertools import islice, pairwise
from pathlib import Path
from typing import Final

import pandas as pd
import pyarrow as pa
from pyarrow import csv

from rnaqc_core import files, tables
from rnaqc_core.errors import InputError, format_items

#: The role of each column, and Agilent's names for it in order of preference.
COLUMNS: Final[Mapping[str, Sequence[str]]] = {
    "mirna": ("GeneName", "SystematicName"),
    "probe": ("ProbeName",),
    "control": ("ControlType",),
    "number": ("FeatureNum",),
    "row": ("Row",),
    "col": ("Col",),
    "intensity": ("gMeanSignal", "gMedianSignal"),
    "total": ("gTotalGeneSignal",),
    "detected": ("gIsGeneDetected",),
    "saturated": ("gIsSaturated",),
    "non_uniform": ("gIsFeatNonUnifOL",),
    "outlier": ("gIsFeatPopnOL",),
}
#: For each flag's role, the column of ``Arrays.scanner`` with the percentage of flagged features.
FLAG_STATISTICS: Final = {
    role: f"{role}_percent" for role in ("saturated", "non_uniform", "outlier")
}
#: The maximum size of one decompressed file.
MAX_FILE_BYTES: Final = 512 * 2**20
#: The value of ``Protocol_Name`` that marks a file as simulated.
SIMULATED_PROTOCOL: Final = "miRNA (simulated by rnaqc, not scanner output)"

_TEXT_ROLES = ("mirna", "probe")
# Integers parse faster than floats, and cache-sized blocks faster than an entire file.
_ARROW_TYPES = dict.fromkeys(_TEXT_ROLES, pa.string()) | dict.fromkeys(
    ("control", "number", "row", "col", "detected", *FLAG_STATISTICS), pa.int64()
)
_BLOCK_BYTES = 2**19
_MAX_HEADER_BYTES = 2**18
_MAX_HEADER_ROWS = 200
_MIRNA_NAME_PATTERN = r"(?i)(?:^|-)(?:mir|let-7|bantam|lin-4)"


class OtherArrayError(InputError):
    """The file is the scanner output of another kind of array."""


@dataclass(frozen=True)
class ScannerFile:
    """A parsed file: its settings and statistics, its table by role, and each role's column."""

    path: Path
    header: Mapping[str, str]
    table: pa.Table
    sources: Mapping[str, str]


def is_scanner_file(path: Path) -> bool:
    """Test whether `path` starts like scanner output; raise InputError if it is unreadable."""
    head = "".join(islice(files.iter_lines(path), 20))
    if not head:
        raise InputError(f"{path}: the file is empty")
    return bool(re.search(r"(?im)^\W*(TYPE\W+(text|integer)|FEPARAMS)|ControlType", head))


def parse_scanner_file(path: Path, columns: Mapping[str, Sequence[str]] = COLUMNS) -> ScannerFile:
    """Parse the available `columns`, and check that the file is a complete microRNA array."""
    data = files.read_bytes(path, limit=MAX_FILE_BYTES)
    file = _parse_with_arrow(data, path, columns) or _parse_as_table(path, columns)
    empty_roles = [role for role in file.sources if file.table[role].null_count == len(file.table)]
    sources = {role: name for role, name in file.sources.items() if role not in empty_roles}
    file = ScannerFile(path, file.header, file.table.drop_columns(empty_roles), sources)
    _validate_file(file)
    return file


def _parse_with_arrow(
    data: bytes, path: Path, columns: Mapping[str, Sequence[str]]
) -> ScannerFile | None:
    """Parse unmodified scanner output quickly; return None for any other layout or encoding."""
    marker_offset = data.find(b"\tControlType\t", 0, _MAX_HEADER_BYTES)
    body_offset = data.find(b"\n", marker_offset) + 1
    if marker_offset < 0 or not body_offset:
        return None
    header_text = files.decode_text(data[:body_offset]).rstrip("\r\n")
    *header_rows, names = (
        [cell.strip() for cell in line.split("\t")] for line in header_text.split("\n")
    )
    column_indices = _find_columns(names, columns)
    types = {
        f"f{index}": _ARROW_TYPES.get(role, pa.float64()) for role, index in column_indices.items()
    }
    try:
        table = csv.read_csv(
            pa.py_buffer(data).slice(body_offset),
            csv.ReadOptions(
                column_names=[f"f{index}" for index in range(len(names))],
                use_threads=False,
                block_size=_BLOCK_BYTES,
            ),
            csv.ParseOptions(delimiter="\t", quote_char=False),
            csv.ConvertOptions(include_columns=list(types), column_types=types, null_values=[""]),
        )
    except pa.ArrowInvalid:  # also raised for text that is not UTF-8
        return None
    table = pa.table({role: table[f"f{index}"] for role, index in column_indices.items()})
    if "control" not in column_indices or table["control"].null_count:
        return None
    return ScannerFile(
        path,
        _parse_header(header_rows),
        table,
        {role: names[index] for role, index in column_indices.items()},
    )


def _parse_as_table(path: Path, columns: Mapping[str, Sequence[str]]) -> ScannerFile:
    """Parse a file that a spreadsheet saved, or raise InputError naming the invalid line."""
    rows = tables.read_rows(path)
    names_index = next(
        (
            index
            for index, row in enumerate(rows[:_MAX_HEADER_ROWS])
            if "control" in _find_columns(row, COLUMNS)
        ),
        None,
    )
    if names_index is None:
        if any(row[:1] in (["TYPE"], ["FEPARAMS"]) for row in rows[:_MAX_HEADER_ROWS]):
            raise InputError(
                f"{path}: no feature table with a ControlType column; is it truncated?"
            )
        raise InputError(f"{path}: not an Agilent Feature Extraction or GeneView file")
    names = rows[names_index]
    column_count = max(index for index, name in enumerate(names) if name) + 1
    rows_by_line = {
        line: row for line, row in enumerate(rows[names_index + 1 :], names_index + 2) if any(row)
    }
    for line, row in rows_by_line.items():
        if len(row) < column_count or any(row[column_count:]):
            cause = "the file is truncated" if line == len(rows) else "the file is corrupt"
            raise InputError(
                f"{path}, line {line}: expected {column_count} cells, got {len(row)}; {cause}"
            )

    column_indices = _find_columns(names, columns)
    cells = pd.DataFrame(
        {
            names[index]: [row[index] for row in rows_by_line.values()]
            for index in column_indices.values()
        },
        index=pd.Index(list(rows_by_line), name="line"),
        dtype="str",
    )
    sources = {role: names[index] for role, index in column_indices.items()}
    numeric_columns = list(
        dict.fromkeys(name for role, name in sources.items() if role not in _TEXT_ROLES)
    )
    numbers = tables.to_numbers(cells[numeric_columns], str(path))
    if (is_empty := numbers[sources["control"]].isna()).any():
        raise InputError(f"{path}, line {is_empty.idxmax()}: ControlType is empty")
    table = {
        role: pa.array(cells[name], pa.string()) if role in _TEXT_ROLES else pa.array(numbers[name])
        for role, name in sources.items()
    }
    return ScannerFile(path, _parse_header(rows[:names_index]), pa.table(table), sources)


def _find_columns(names: Sequence[str], columns: Mapping[str, Sequence[str]]) -> dict[str, int]:
    """Return the index in `names` of each role's preferred column."""
    column_indices = {tables.column_key(name): index for index, name in enumerate(names)}
    return {
        role: column_indices[key]
        for role, choices in columns.items()
        for key in map(tables.column_key, reversed(choices))
        if key in column_indices
    }


def _parse_header(rows: Sequence[Sequence[str]]) -> dict[str, str]:
    """Pair the names of the FEPARAMS and STATS blocks with the row of values below them."""
    nonempty_rows = [row for row in rows if any(row)]
    return {
        name: value
        for names, values in pairwise(nonempty_rows)
        if names[0] in ("FEPARAMS", "STATS")
        for name, value in zip(names[1:], values[1:], strict=False)
        if name
    }


def _validate_file(file: ScannerFile) -> None:
    """Raise InputError if `file` is truncated, has no signal or is not a microRNA array."""
    path, table = file.path, file.table
    if not len(table):
        raise InputError(f"{path}: the file is truncated: it lists no features")
    if "mirna" not in file.sources:
        raise InputError(f"{path}: no column names the genes ({format_items(COLUMNS['mirna'])})")
    if "total" not in file.sources:
        genes = table["mirna"].to_pandas()[table["control"].to_numpy() == 0]
        if not genes.str.contains(_MIRNA_NAME_PATTERN).mean() >= 0.5:
            protocol = file.header.get("Protocol_Name", "unknown")
            raise OtherArrayError(
                f"{path}: an mRNA or other array, not a microRNA array: it has no gTotalGeneSignal "
                f"and its probes are not named after miRNAs (protocol {protocol})"
            )
        if not {"intensity", "probe"} <= file.sources.keys():
            raise InputError(
                f"{path}: no signal; it needs gTotalGeneSignal, or ProbeName with "
                "gMeanSignal or gMedianSignal"
            )
    expected_count = file.header.get("TotalNumFeatures", "")
    if expected_count.isdecimal() and len(table) < float(expected_count):
        raise InputError(
            f"{path}: the file is truncated: it lists {len(table):,} features, and its header "
            f"says {float(expected_count):,.0f}"
        )
