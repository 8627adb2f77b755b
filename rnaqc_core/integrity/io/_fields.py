"""Parsers for the values, labels and columns that the instruments' exports share."""

import math
import re
import unicodedata
from collections.abc import Sequence

import numpy as np
import pandas as pd

from rnaqc_core import tables
from rnaqc_core.errors import InputError
from rnaqc_core.typing import Float64Array

#: The cells of a text export, without its empty rows and each row's empty last cells.
type Rows = list[list[str]]

_FLAG_LABEL = re.compile(r"\s*RIN\s*[:=]\s*(\d+(?:[.,]\d+)?)\s*(?:;.*)?")
_CLOCK_TIME = re.compile(r"\d:(\d\d):(\d\d)")
_WELL_TITLE = re.compile(r"([A-Z]{1,2}\d{1,2}):\s*(.*)", re.IGNORECASE | re.DOTALL)
_LEADING_NUMBER = re.compile(r"\s*([-+]?\d+(?:[.,]\d+)?(?:E[-+]?\d+)?)", re.IGNORECASE)


def parse_number(text: str | None) -> float:
    """Return the number that a field starts with: 8.4 for ``8.4 (B.02.08)``, NaN for ``N/A``."""
    match = _LEADING_NUMBER.match(unicodedata.normalize("NFKC", text or ""))
    value = float(match[1].replace(",", ".")) if match else math.nan
    return value if math.isfinite(value) else math.nan


def parse_rin_label(label: str | None) -> float:
    """Return the RIN in a result flag such as ``RIN: 8.90``. ``RIN < 4.5`` is not a value."""
    match = _FLAG_LABEL.fullmatch(label or "")
    return parse_number(match[1]) if match else math.nan


def parse_quarter_hour_offset(date: str | None) -> float:
    """Return the seconds past the quarter hour of a date that ends in a time, or else NaN."""
    match = _CLOCK_TIME.search(date or "")
    return int(match[1]) % 15 * 60 + int(match[2]) if match else math.nan


def parse_concentration_unit(text: str) -> str:
    """Return the unit in a text such as ``Conc. (ng/ul)``, or an empty string."""
    match = re.search(r"\b[np]g(?![a-z])", text.lower())
    return f"{match[0]}/µl" if match else ""


def normalise_text(text: str | None) -> str:
    """Collapse whitespace and line breaks, and normalise to Unicode NFC."""
    return unicodedata.normalize("NFC", " ".join((text or "").split()))


def find_column_index(header: Sequence[str], *prefixes: str) -> int | None:
    """Return the index of the first column whose `tables.column_key` has one of `prefixes`."""
    keys = map(tables.column_key, header)
    return next((index for index, key in enumerate(keys) if key.startswith(prefixes)), None)


def find_well_columns(header: Sequence[str]) -> dict[int, tuple[str, str]]:
    """Map the index of each column with a title such as ``A1: liver`` to its well and sample."""
    matches = enumerate(map(_WELL_TITLE.fullmatch, header))
    return {
        index: (match[1].upper(), normalise_text(match[2])) for index, match in matches if match
    }


def parse_columns(
    header: Sequence[str], body: Rows, column_indices: Sequence[int], name: str
) -> Float64Array:
    """Parse the columns at `column_indices` into an array of columns by rows; empty is NaN."""
    column_count = len(header)
    for row_number, row in enumerate(body, start=1):
        if len(row) > column_count:
            raise InputError(
                f"row {row_number} below the header has {len(row)} fields, "
                f"expected {column_count}; "
                "export it with a decimal point"
            )
    cells = [[row[index] if index < len(row) else "" for index in column_indices] for row in body]
    try:
        # Fast path: NumPy converts unedited exports ten times faster than tables.to_numbers.
        return np.array(cells, dtype=np.float64).reshape(len(body), len(column_indices)).T
    except ValueError:
        row_numbers = pd.RangeIndex(1, len(body) + 1, name="data row")
        table = pd.DataFrame(cells, row_numbers, [header[index] for index in column_indices])
        return tables.to_numbers(table, name).to_numpy().T


def parse_measurements(
    header: Sequence[str], body: Rows, column_indices: Sequence[int], name: str
) -> Float64Array:
    """Apply `parse_columns` to the numeric rows; raise InputError for a missing value."""
    values = parse_columns(header, select_numeric_rows(body), column_indices, name)
    if len(missing_cells := np.argwhere(~np.isfinite(values.T))):
        row, column = missing_cells[0]
        raise InputError(
            f"data row {row + 1}, column {header[column_indices[column]]}: there is no number"
        )
    return values


def select_numeric_rows(rows: Rows) -> Rows:
    """Strip leading and trailing rows that contain no number, such as units and footers."""
    leading_count, trailing_count = (
        next((index for index, row in enumerate(sequence) if _has_number(row)), len(rows))
        for sequence in (rows, reversed(rows))
    )
    return rows[leading_count : len(rows) - trailing_count]


def _has_number(row: list[str]) -> bool:
    return any(map(_LEADING_NUMBER.fullmatch, row))
