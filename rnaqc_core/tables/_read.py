"""Read tables from delimited text, Excel workbooks and DataFrames.

The separator is found from the content, and titles, comments and empty rows are skipped. Rows
keep their line number as their index, so that later messages can name the line.
"""

from collections.abc import Iterable, Iterator
from functools import partial

import pandas as pd

from rnaqc_core import files
from rnaqc_core.errors import InputError, format_items, warn
from rnaqc_core.tables._header import (
    Columns,
    Rows,
    find_header,
    find_separator,
    match_columns,
    split_rows,
)
from rnaqc_core.tables._parse import HEAD_LINE_COUNT, clean_table, get_head, parse_cells
from rnaqc_core.tables._sheets import (
    describe_sheets,
    find_largest_sheet,
    select_sheets,
    stack_sheets,
)
from rnaqc_core.tables._workbooks import WORKBOOK_SIGNATURES, convert_workbook
from rnaqc_core.typing import PathLike

type TableLike = PathLike | pd.DataFrame


def name_of(source: object, default: str = "the table") -> str:
    """Return the name of an input for messages.

    Parameters
    ----------
    source
        A path, or an object in memory.
    default
        The name of an object in memory.

    Returns
    -------
    str
        The path as text, or `default`.
    """
    return str(source) if isinstance(source, str) or hasattr(source, "__fspath__") else default


def iter_inputs(source: object) -> Iterator[object]:
    """Iterate lazily over an argument that is one input or several.

    Parameters
    ----------
    source
        An iterable of inputs, or one input. A string and a DataFrame each count as one.

    Returns
    -------
    iterator
        The inputs.
    """
    if isinstance(source, Iterable) and not isinstance(source, str | pd.DataFrame):
        return iter(source)
    return iter([source])


def read_sheets(path: PathLike) -> dict[str, Rows]:
    """Read every row of every sheet as text cells, for an export that is more than one table.

    Parameters
    ----------
    path
        A delimited text file, gzipped or not, or an Excel workbook.

    Returns
    -------
    dict
        The rows by sheet name; a text file is one sheet named ``""``. Row ``i`` is line ``i +
        1``.
    """
    name = str(path)
    return {
        sheet: split_rows(text, "\t" if sheet else find_separator(get_head(text, 2000), name), name)
        for sheet, text in read_texts(path).items()
    }


def read_rows(path: PathLike) -> Rows:
    """Read every row of a text file, or of a workbook's longest sheet, as text cells.

    Parameters
    ----------
    path
        A delimited text file, gzipped or not, or an Excel workbook.

    Returns
    -------
    list of list of str
        The rows. Row ``i`` is line ``i + 1``.
    """
    sheets = read_sheets(path)
    longest = max(sheets, key=lambda sheet: len(sheets[sheet]))
    first_rows = {sheet: next(filter(any, rows), []) for sheet, rows in sheets.items()}
    if len(exports := [sheet for sheet in sheets if first_rows[sheet] == first_rows[longest]]) > 1:
        raise InputError(
            f"{path}: the sheets {format_items(exports)} each hold an export; save each as its own "
            "file"
        )
    return sheets[longest]


def read_texts(path: PathLike) -> dict[str, str]:
    """Read a text file, or each sheet of a workbook as tab-separated text.

    Parameters
    ----------
    path
        A delimited text file, gzipped or not, or an Excel workbook.

    Returns
    -------
    dict
        The texts by sheet name; a text file is one sheet named ``""``.
    """
    data = files.read_bytes(path)
    if data.startswith(WORKBOOK_SIGNATURES):
        return convert_workbook(data, path)
    return {"": files.decode_text(data)}


def read_table(
    source: TableLike,
    *,
    required: Columns | None = None,
    optional: Columns | None = None,
    numeric: bool = False,
) -> pd.DataFrame:
    """Read a table from delimited text (gzipped or not), a workbook or a DataFrame.

    The separator and the header are detected, and titles, comments and empty rows are skipped.

    Parameters
    ----------
    source
        A path or a DataFrame. Of several sheets, the first with the `required` columns is read,
        or else the largest, together with every sheet of the same layout.
    required, optional
        The standard column names, each with its other spellings. They match regardless of
        letter case, spaces and punctuation, and are renamed. Other columns keep their names.
    numeric
        Whether to parse numeric columns directly, which is much faster for a large matrix. The
        first column stays text.

    Returns
    -------
    pandas.DataFrame
        Stripped text cells, NaN where empty, indexed by line number. See :func:`to_numbers`.

    Examples
    --------
    >>> sheet = pd.DataFrame({"Sample Name": [" a", "b "], "RIN": [9.1, 6.4]})
    >>> read_table(sheet, required={"sample": ["sample name"]})["sample"].tolist()
    ['a', 'b']
    """
    table = read_cells(source, required=required, optional=optional, numeric=numeric)
    return rename_columns(table, name_of(source), required=required, optional=optional)


def read_cells(
    source: TableLike,
    *,
    required: Columns | None = None,
    optional: Columns | None = None,
    numeric: bool = False,
) -> pd.DataFrame:
    """Read a table as :func:`read_table` does, but keep the columns' original names."""
    name = name_of(source)
    if isinstance(source, pd.DataFrame):
        table = source.reset_index(drop=True)
        if source.index.name not in (None, "line", "row", *source.columns):
            table = pd.concat([source.index.to_frame(index=False), table], axis="columns")
        table = table.set_axis(pd.RangeIndex(1, len(table) + 1, name="row")).rename(columns=str)
        return clean_table(table if numeric else table.astype("str"))
    texts, required, optional = read_texts(source), required or {}, optional or {}
    parse = partial(parse_cells, required=required, optional=optional, numeric=numeric)
    if len(texts) == 1:
        (sheet,) = texts
        # Popped, so that the parser holds the only reference and can free a large text.
        return parse(texts.pop(sheet), name, separator="\t" if sheet else None)

    heads = {
        sheet: split_rows(get_head(text, HEAD_LINE_COUNT), "\t", name)
        for sheet, text in texts.items()
    }
    headers = {sheet: rows[find_header(rows, required, optional)] for sheet, rows in heads.items()}
    selected = select_sheets(headers, find_largest_sheet(texts), required, optional)
    table, used_sheets = stack_sheets(
        {
            sheet: parse(texts[sheet], f"{name}, sheet {sheet!r}", separator="\t")
            for sheet in selected
        },
        required,
        optional,
    )
    warn(f"{name}: {describe_sheets(used_sheets, texts)}")
    return table


def parse_table(
    text: str,
    name: str,
    *,
    required: Columns | None = None,
    optional: Columns | None = None,
    numeric: bool = False,
    separator: str | None = None,
    first_line: int = 1,
    quoted: bool = True,
) -> pd.DataFrame:
    """Parse a table from a text that is part of a file, as :func:`read_table` does.

    Parameters
    ----------
    text
        The table, with its header.
    name
        The name of the table in messages.
    required, optional
        The standard column names, each with its other spellings. They match regardless of
        letter case, spaces and punctuation, and are renamed. Other columns keep their names.
    numeric
        Whether to parse numeric columns directly, which is much faster for a large matrix. The
        first column stays text.
    separator
        The cell separator; detected by default.
    first_line
        The line number of the text's first line in the file.
    quoted
        Whether quotation marks enclose cells.

    Returns
    -------
    pandas.DataFrame
        Stripped text cells, NaN where empty, indexed by line number.
    """
    texts = [text]
    del text  # so that the parser holds the only reference and can free a large text
    table = parse_cells(
        texts.pop(),
        name,
        required=required or {},
        optional=optional or {},
        numeric=numeric,
        separator=separator,
        first_line=first_line,
        quoted=quoted,
    )
    return rename_columns(table, name, required=required, optional=optional)


def rename_columns(
    table: pd.DataFrame,
    name: str,
    *,
    required: Columns | None = None,
    optional: Columns | None = None,
) -> pd.DataFrame:
    """Give columns their standard names, as :func:`read_table` does.

    Parameters
    ----------
    table
        A table with its original column names.
    name
        The name of the table in messages.
    required, optional
        The standard column names, each with its other spellings. They match regardless of
        letter case, spaces and punctuation, and are renamed. Other columns keep their names.

    Returns
    -------
    pandas.DataFrame
        The table with the standard names.

    Raises
    ------
    InputError
        If a `required` column is absent, or a matched column occurs twice.
    """
    header = list(table.columns)
    matches = match_columns(header, {**(optional or {}), **(required or {})})
    for standard_name, aliases in (required or {}).items():
        if standard_name not in matches:
            spellings = f" (or {format_items(aliases)})" if aliases else ""
            raise InputError(
                f"{name}: no column named {standard_name}{spellings}; the header has "
                f"{format_items(header)}"
            )
    for standard_name, indices in matches.items():
        if len(indices) > 1:
            raise InputError(f"{name}: the column {table.columns[indices[0]]} occurs twice")
        header[indices[0]] = standard_name
    return table.set_axis(header, axis="columns")
