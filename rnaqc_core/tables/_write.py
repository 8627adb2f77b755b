"""Tab-separated output in which users' text stays text."""

import csv
import io
from collections.abc import Collection

import numpy as np
import pandas as pd

from rnaqc_core import files
from rnaqc_core.tables._rounding import format_number, get_thresholds
from rnaqc_core.typing import PathLike

# A spreadsheet runs these as formulas. A lone sign (a strand) and a number are harmless.
_FORMULA = r"(?s)[=@].*|[+-].+"
_NUMBER = r"[+-][\d.]+([eE][+-]?\d+)?"


def format_table(table: pd.DataFrame, *, header: bool = True, digits: int = 6) -> str:
    """Format a table as tab-separated text.

    Text that a spreadsheet would run as a formula gets a leading apostrophe, which
    :func:`read_table` removes again. A missing value is an empty cell.

    Parameters
    ----------
    table
        The table. A named index is written as the first column.
    header
        Whether to write the column names.
    digits
        The number of significant digits. See :func:`attach_thresholds` for numbers that get
        more.

    Returns
    -------
    str
        One line per row.
    """
    thresholds = get_thresholds(table)
    table = table.reset_index(drop=not any(table.index.names), allow_duplicates=True)
    text = io.StringIO()
    writer = csv.writer(text, delimiter="\t", lineterminator="\n")
    if header:
        writer.writerow(_escape_cells(table.columns.to_series()))
    # Several times as fast as DataFrame.to_csv with a float_format.
    columns = (
        _format_column(column, digits, thresholds.get(label, ())) for label, column in table.items()
    )
    writer.writerows(zip(*columns, strict=True))
    return text.getvalue()


def write_table(table: pd.DataFrame, path: PathLike, *, digits: int = 6) -> None:
    """Write a table atomically, as :func:`format_table` formats it.

    Parameters
    ----------
    table
        The table. A named index is written as the first column.
    path
        The output file.
    digits
        The number of significant digits. See :func:`attach_thresholds` for numbers that get
        more.
    """
    files.write_text(format_table(table, digits=digits), path)


def _format_column(column: pd.Series, digits: int, thresholds: Collection[float]) -> list[str]:
    if not pd.api.types.is_float_dtype(column):
        return _escape_cells(column)
    values, template = column.to_numpy(float, na_value=np.nan), f"%.{digits}g"
    cells = [template % x if x == x else "" for x in values.tolist()]
    for threshold in thresholds:
        for row in np.flatnonzero(np.isclose(values, threshold, rtol=10.0 ** (1 - digits))):
            cells[row] = format_number(values[row], f".{digits}g", thresholds)
    return cells


def _escape_cells(cells: pd.Series) -> list[str]:
    # Control characters would split a row, or be interpreted by a terminal.
    text = cells.astype("str").str.replace(r"[\x00-\x1f\x7f]+", " ", regex=True).str.strip()
    text = text.mask(text.str.fullmatch(_FORMULA) & ~text.str.fullmatch(_NUMBER), "'" + text)
    return list(text.fillna("").tolist())
