"""Choose the sheets of a workbook that hold one table, and stack their rows."""

from collections.abc import Collection, Mapping

import numpy as np
import pandas as pd

from rnaqc_core.errors import format_items
from rnaqc_core.tables._header import Columns, column_key, has_columns, match_columns


def find_largest_sheet(texts: Mapping[str, str]) -> str:
    """Find the sheet with the longest text.

    Parameters
    ----------
    texts
        The text of each sheet, by name.

    Returns
    -------
    str
        The sheet's name.
    """
    return max(texts, key=lambda sheet: len(texts[sheet]))


def select_sheets(
    headers: Mapping[str, list[str]], largest: str, required: Columns, optional: Columns
) -> list[str]:
    """Return the main sheet, followed by the sheets that may continue its table.

    The main sheet is the first with the `required` columns, or else the `largest`. Another sheet
    qualifies if it has the same columns, or the required ones and most of the narrower header.
    """
    matching_sheets = [
        sheet for sheet in headers if required and has_columns(headers[sheet], required)
    ]
    main = matching_sheets[0] if matching_sheets else largest
    keys = {
        sheet: set(_list_keys(header, {**optional, **required})) - {""}
        for sheet, header in headers.items()
    }

    def is_continuation(sheet: str) -> bool:
        shared_count = len(keys[sheet] & keys[main])
        min_column_count = min(len(keys[sheet]), len(keys[main]))
        return keys[sheet] == keys[main] or (
            sheet in matching_sheets and 2 * shared_count > min_column_count
        )

    return [main, *(sheet for sheet in headers if sheet != main and is_continuation(sheet))]


def stack_sheets(
    sheets: Mapping[str, pd.DataFrame], required: Columns, optional: Columns
) -> tuple[pd.DataFrame, list[str]]:
    """Append the rows of later sheets to the first; return the table and the sheets in it.

    A row that repeats one of an earlier sheet is dropped. A sheet with other columns than the
    first is left out if it mostly describes the same items, going by the first `required` column.
    """
    (main_name, main), *others = sheets.items()
    if not others:
        return main, [main_name]
    columns = {**optional, **required}
    labels = dict(zip(_list_keys([*main], columns), main.columns, strict=True))
    id_label = labels.get(column_key(next(iter(required), "")))
    parts = {main_name: main}
    for sheet, table in others:
        keys = _list_keys([*table], columns)
        table = table.set_axis([*map(labels.get, keys, table.columns, strict=True)], axis="columns")
        has_same_columns = set(keys) - {""} == labels.keys() - {""}
        if has_same_columns or _compute_overlap(table[id_label], main[id_label]) <= 0.5:
            parts[sheet] = table
    # Numbering the occurrences of a label lets pandas align sheets with repeated labels.
    stacked = pd.concat({sheet: _add_occurrence_level(table) for sheet, table in parts.items()})
    sheet_names = stacked.index.get_level_values(0).to_numpy()
    row_hashes = pd.util.hash_pandas_object(stacked, index=False).to_numpy()
    first_sheets = pd.Series(sheet_names).groupby(row_hashes).transform("first").to_numpy()
    stacked.index = pd.Index(
        [f"{line} of sheet {sheet!r}" for sheet, line in stacked.index], name="line"
    )
    return stacked[first_sheets == sheet_names].droplevel(1, axis="columns"), list(parts)


def has_same_layout(text: str, other_text: str) -> bool:
    """Test whether two sheets start with the same cell and have equally many columns.

    Parameters
    ----------
    text, other_text
        The sheets as tab-separated text.

    Returns
    -------
    bool
        True if the first rows agree in both respects.
    """
    first, second = (
        content.lstrip().partition("\n")[0].split("\t") for content in (text, other_text)
    )
    return (first[0], len(first)) == (second[0], len(second))


def describe_sheets(used_sheets: Collection[str], texts: Mapping[str, str]) -> str:
    """Describe which sheets of a workbook were read and which were skipped.

    Parameters
    ----------
    used_sheets
        The names of the sheets that were read.
    texts
        The text of each sheet, by name.

    Returns
    -------
    str
        A clause for a message.
    """
    largest = find_largest_sheet(texts)
    if list(used_sheets) == [largest]:
        text = f"read the largest of {len(texts)} sheets, {largest!r}"
    else:
        text = (
            f"read the sheet{'s' * (len(used_sheets) > 1)} {format_items(map(repr, used_sheets))}"
        )
    skipped = [sheet for sheet in texts if sheet not in used_sheets]
    return f"{text}, and not {format_items(map(repr, skipped))}" if skipped else text


def _list_keys(header: list[str], columns: Columns) -> list[str]:
    """Return each column's key, which is that of its standard name if it is among `columns`."""
    keys = [column_key(label) for label in header]
    for standard_name, indices in match_columns(header, columns).items():
        keys[indices[0]] = column_key(standard_name)
    return keys


def _compute_overlap(cells: pd.Series, earlier: pd.Series) -> float:
    """Return the share of `cells` that are among the `earlier` ones."""
    items = pd.Series(np.ravel(cells)).dropna()
    return float(items.isin(np.ravel(earlier)).sum() / max(len(items), 1))


def _add_occurrence_level(table: pd.DataFrame) -> pd.DataFrame:
    occurrences = table.columns.to_series().groupby(level=0).cumcount()
    return table.set_axis(pd.MultiIndex.from_arrays([table.columns, occurrences]), axis="columns")
