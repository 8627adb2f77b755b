"""Parse one delimited text into a table of cells, indexed by line number."""

import csv
import io
import re
import warnings
from itertools import islice
from typing import Any

import pandas as pd

from rnaqc_core.errors import InputError
from rnaqc_core.tables._header import (
    Columns,
    find_header,
    find_separator,
    has_columns,
    split_rows,
)
from rnaqc_core.tables._numbers import has_ambiguous_thousands

_LINE = re.compile(r"[^\r\n]*(?:\r\n?|\n|$)")
HEAD_LINE_COUNT = 120
_MISSING_TEXTS = ["", "NA", "NaN", "nan", "null", "NULL", "Null"]


def parse_cells(
    text: str,
    name: str,
    *,
    required: Columns,
    optional: Columns,
    numeric: bool,
    separator: str | None,
    first_line: int = 1,
    quoted: bool = True,
) -> pd.DataFrame:
    """Find the separator and the header of `text`, and parse the rows below the header."""
    head = get_head(text, HEAD_LINE_COUNT)
    if head.count("\0") > len(head) // 100:
        raise InputError(f"{name}: not a table in text or Excel format")
    separator = separator or find_separator(head, name)
    if separator == " " and required and has_columns(head.strip().splitlines()[:1], required):
        separator = "\t"  # one column, of names with spaces
    rows = split_rows(head if quoted else head.replace('"', "'"), separator, name)
    if not any(map(any, rows)):
        raise InputError(f"{name}: the table is empty")
    header_index = find_header(rows, required, optional)
    header, body = (
        rows[header_index],
        [row for row in rows[header_index + 1 :] if sum(map(bool, row)) > 1],
    )
    if body and all(len(row) == len(header) + 1 for row in body) and any(row[-1] for row in body):
        header = ["", *header]  # R writes no name above its row names
    if numeric:
        _check_last_row(text, separator, len(header), name)
        numeric = separator != ";" and not re.search(r"\d,\d", "\t".join(map("\t".join, body)))
    column_count = max(len(header), *map(len, rows[header_index:]))
    data = io.BytesIO(text.replace("\0", "").encode(errors="replace"))
    del text

    def parse_body(**cell_types: Any) -> pd.DataFrame:
        data.seek(0)
        try:
            with warnings.catch_warnings(action="ignore", category=pd.errors.DtypeWarning):
                cells: pd.DataFrame = pd.read_csv(
                    data,
                    sep=separator,
                    names=list(range(column_count)),
                    index_col=False,
                    skiprows=header_index + 1,
                    keep_default_na=False,
                    skipinitialspace=True,
                    skip_blank_lines=False,
                    quoting=csv.QUOTE_MINIMAL if quoted else csv.QUOTE_NONE,
                    **cell_types,
                )
        except pd.errors.ParserError as error:
            cause = str(error).split("error: ")[-1].strip()
            raise InputError(f"{name}: the rows do not fit the header: {cause}") from None
        return cells

    if numeric:
        table = parse_body(
            dtype={0: "str"}, na_values=dict.fromkeys(range(1, column_count), _MISSING_TEXTS)
        )
    # The float 1.16 no longer shows whether its text, 1.160, had a thousands separator.
    if not numeric or has_ambiguous_thousands(table):
        table = parse_body(dtype="str", na_values=[""])
    data.close()
    table.index = pd.RangeIndex(len(table), name="line") + first_line + header_index + 1
    table = clean_table(table)
    has_extra_cells = table.iloc[:, len(header) :].notna().any(axis="columns")
    if has_extra_cells.any():
        raise InputError(
            f"{name}, line {has_extra_cells.idxmax()}: more cells than the header has names"
        )
    table = table.iloc[:, : len(header)].set_axis(_clean_text(pd.Series(header)).fillna(""), axis=1)
    is_empty = [not label and column.isna().all() for label, column in table.items()]
    table = table.loc[:, [not drop for drop in is_empty]] if any(is_empty) else table
    table.attrs["separator"] = separator
    return table


def get_head(text: str, line_count: int) -> str:
    """Return the first `line_count` lines of `text`."""
    return "".join(line.group() for line in islice(_LINE.finditer(text), line_count))


def clean_table(table: pd.DataFrame) -> pd.DataFrame:
    """Strip the text cells, and drop empty rows, comments and horizontal rules."""
    is_text = ~table.dtypes.map(pd.api.types.is_numeric_dtype).to_numpy(dtype=bool)
    filled_count = table.loc[:, ~is_text].count(axis="columns")
    is_comment = pd.Series(False, index=table.index)
    table = table.copy(deep=False)
    for index in is_text.nonzero()[0].tolist():
        text = _clean_text(table.iloc[:, index])
        table.isetitem(index, text.array)
        filled_count += text.notna() & ~text.str.fullmatch("-+")
        if index == 0:
            is_comment = text.str.match(r"#(\D|$)|```")
    is_data = filled_count > is_comment
    return table if is_data.all() else table[is_data]


def _clean_text(cells: pd.Series) -> pd.Series:
    text = cells.astype("str").str.strip()
    if not text.str.isascii().all():
        text = text.str.normalize("NFC")
    text = text.str.replace(r"^'([=+\-@])", r"\1", regex=True)  # undo write_table's escaping
    return text.mask(text == "")


def _check_last_row(text: str, separator: str, column_count: int, name: str) -> None:
    last_line = text[max(text.rfind("\n"), text.rfind("\r")) + 1 :]
    if 0 < last_line.count(separator) < column_count - 1:
        raise InputError(f"{name}: the file ends in the middle of a row, so it is truncated")
