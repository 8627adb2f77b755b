"""GCT 1.2 and 1.3: a version line, a line of dimensions, then a table.

Version 1.2 has one annotation column after the identifiers. Version 1.3 states its number of
annotation columns, and of sample metadata rows below the header. The sample metadata is ignored.
"""

import re
from typing import NamedTuple

import pandas as pd

from rnaqc_core.errors import InputError

_PREAMBLE = re.compile(r'"?#1\.[23]\b[^\r\n]*[\r\n]+((?:\d+[\t ,;]*){2,4})[\r\n]+')
_MAX_PREAMBLE_LENGTH = 10_000


class GctDimensions(NamedTuple):
    """The dimensions that line 2 of a GCT file states."""

    feature_count: int
    annotation_column_count: int = 1
    metadata_row_count: int = 0


def parse_gct_dimensions(text: str) -> GctDimensions | None:
    """Parse line 2 of a GCT file; return None if `text` has another format."""
    preamble = _PREAMBLE.match(text[:_MAX_PREAMBLE_LENGTH])
    if preamble is None:
        return None
    sizes = [int(size) for size in re.findall(r"\d+", preamble[1])]
    return GctDimensions(sizes[0], *sizes[2:]) if len(sizes) == 4 else GctDimensions(sizes[0])


def strip_gct_metadata(
    table: pd.DataFrame, dimensions: GctDimensions, name: str
) -> tuple[pd.DataFrame, list[str]]:
    """Return `table` without its sample metadata rows, and the labels of its annotation columns."""
    table = table.iloc[dimensions.metadata_row_count :]
    if len(table) < dimensions.feature_count:
        raise InputError(
            f"{name}: the file is truncated: line 2 states {dimensions.feature_count} rows, "
            f"got {len(table)}"
        )
    return table, table.columns[1 : 1 + dimensions.annotation_column_count].tolist()
