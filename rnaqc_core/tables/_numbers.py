"""Parse numbers, inferring the table's decimal mark and thousands separator."""

from collections.abc import Collection
from typing import overload

import numpy as np
import pandas as pd

from rnaqc_core.errors import InputError

#: Cell texts, in lower case, that mark a missing number.
MISSING = frozenset(
    {"", "-", "--", ".", "?", "na", "n/a", "nan", "null", "none", "<na>"}
    | {"#n/a", "#div/0!", "#num!", "#value!", "#ref!"}
)

_FLOAT = r"[-+]?(?:(?:\d+\.?\d*|\.\d+)(?:e[-+]?\d+)?|inf(?:inity)?)"
_ANY_CONVENTION = r"[-+]?(?:[\d.,]*\d\.?(?:e[-+]?\d+)?|inf(?:inity)?)"
_GROUPED = r"[-+]?[1-9]\d{{0,2}}(?:[{group}]\d{{3}})+(?:[{decimal}]\d*)?"
_AMBIGUOUS = r"[-+]?[1-9]\d{0,2}[.,]\d{3}"
# Fewer distinct integers may be codes among decimals, as 0, 40 and 999 are among Cq values.
_MIN_DISTINCT_INTEGERS = 5
# So many cells with exactly three digits after the mark are a fixed format, not chance.
_MIN_UNIFORM_CELLS = 20


def looks_numeric(column: pd.Series) -> bool:
    """Test whether at least half of a column's non-empty cells are numbers.

    Parameters
    ----------
    column
        Text cells or numbers.

    Returns
    -------
    bool
        True for a numeric column, in either decimal convention.
    """
    if pd.api.types.is_numeric_dtype(column):
        return not pd.api.types.is_bool_dtype(column)
    cells = _normalize_cells(column.dropna(), ()).dropna()
    return bool(2 * cells.str.fullmatch(_ANY_CONVENTION).sum() >= len(cells))


@overload
def to_numbers(cells: pd.Series, name: str, *, missing: Collection[str] = ()) -> pd.Series: ...
@overload
def to_numbers(
    cells: pd.DataFrame, name: str, *, missing: Collection[str] = ()
) -> pd.DataFrame: ...
def to_numbers(
    cells: pd.Series | pd.DataFrame, name: str, *, missing: Collection[str] = ()
) -> pd.Series | pd.DataFrame:
    """Convert the cells of :func:`read_table` to floats.

    The decimal mark and the thousands separator are inferred from all cells together, so pass
    every numeric column in one call.

    Parameters
    ----------
    cells
        One column, or several.
    name
        The name of the table in messages.
    missing
        Texts that mark a missing value, besides an empty cell, ``NA`` and the like.

    Returns
    -------
    pandas.Series or pandas.DataFrame
        Floats in the shape of `cells`, with NaN for missing values.

    Raises
    ------
    InputError
        At the first cell that is not a number, or whose value is ambiguous.

    Examples
    --------
    >>> to_numbers(pd.Series(["1,5", "NA", "1.234,5"]), "example").tolist()
    [1.5, nan, 1234.5]
    """
    if isinstance(cells, pd.Series):
        ((_, column),) = to_numbers(cells.to_frame(), name, missing=missing).items()
        column.name = cells.name
        return column
    is_text = ~cells.dtypes.map(pd.api.types.is_numeric_dtype).to_numpy(dtype=bool)
    if not is_text.any():
        return cells.astype(float)
    numbers = np.empty(cells.shape)
    numbers[:, ~is_text] = cells.loc[:, ~is_text]
    numbers[:, is_text] = _parse_numbers(cells.loc[:, is_text], name, missing)
    return pd.DataFrame(numbers, index=cells.index, columns=cells.columns, copy=False)


def has_ambiguous_thousands(table: pd.DataFrame) -> bool:
    """Test whether counts such as ``1.166`` may have been parsed as decimals.

    Such a column has fractions above 1 together with integers from 100 to 999, or to 9999 where
    four digits are not grouped. A count of a million or more leaves its column as text.

    Parameters
    ----------
    table
        A table that was parsed with the point as decimal mark.

    Returns
    -------
    bool
        True if the table has to be parsed again as text.
    """
    floats = table.select_dtypes(float)
    maxima = floats.max().to_numpy()
    for index in np.flatnonzero((maxima >= 100) & (maxima < 10_000)).tolist():
        values = np.abs(floats.iloc[:, index].to_numpy())
        is_fraction = values % 1 > 0
        integer_share = 1 - is_fraction[values >= 100].mean()
        if is_fraction.any() and values[is_fraction].min() > 1 and integer_share > 0.5:
            return True
    return any(
        cells.astype("str").str.fullmatch(r"\d{1,3}(\.\d{3}){2,}").any()
        for _, cells in table.iloc[:, 1:].select_dtypes(exclude="number").items()
    )


def _normalize_cells(cells: pd.Series, missing: Collection[str]) -> pd.Series:
    text = cells.astype("str")
    if not text.str.isascii().all():
        text = text.str.normalize("NFKC").str.replace("[−–]", "-", regex=True)
    text = text.str.strip().str.lower()
    text = text.mask(text.isin(MISSING | {word.lower() for word in missing}))
    has_spaces = text.str.fullmatch(_GROUPED.format(group=" '’", decimal=".,"))
    return (
        text.mask(has_spaces, text.str.replace("[ '’]", "", regex=True))
        if has_spaces.any()
        else text
    )


def _parse_numbers(table: pd.DataFrame, name: str, missing: Collection[str]) -> np.ndarray:
    original = pd.concat([column.astype("str") for _, column in table.items()], ignore_index=True)
    text = _normalize_cells(original, missing)

    def build_error(is_invalid: pd.Series, cause: str) -> InputError:
        index = int(is_invalid.to_numpy().argmax())
        column, row = divmod(index, len(table))
        return InputError(
            f"{name}, {table.index.name or 'row'} {table.index[row]}, column "
            f"{table.columns[column]}: {original[index][:60]!r} {cause}"
        )

    is_ambiguous = text.str.fullmatch(_AMBIGUOUS)
    decimal = _infer_decimal_mark(
        text, is_ambiguous, len(table), table.attrs.get("separator") == ";"
    )
    if decimal is None:
        raise build_error(
            is_ambiguous, "may hold decimals or thousands; save it without thousands marks"
        )
    group = "," if decimal == "." else "."
    is_grouped = text.str.fullmatch(_GROUPED.format(group=group, decimal=decimal))
    if is_grouped.any():
        text = text.mask(is_grouped, text.str.replace(group, ""))
    has_group_mark = text.str.contains(group, regex=False)
    text = text.str.replace(decimal, ".")
    is_malformed = text.notna() & (has_group_mark | ~text.str.fullmatch(_FLOAT))
    if is_malformed.any():
        raise build_error(is_malformed, "is not a number written as the others are")
    numbers = text.astype("float64[pyarrow]").to_numpy(dtype=float, na_value=np.nan)
    return numbers.reshape(table.shape, order="F")


def _infer_decimal_mark(
    text: pd.Series, is_ambiguous: pd.Series, row_count: int, has_semicolons: bool
) -> str | None:
    """Return the decimal mark of the cells in `text` (column by column), or None if ambiguous.

    `is_ambiguous` marks cells such as ``1.166``, whose one mark could be of either kind.
    """
    unambiguous = text[~is_ambiguous]
    comma_count = unambiguous.str.fullmatch(r"[-+]?([\d.]*,\d+(e[-+]?\d+)?|\d+(\.\d{3}){2,})").sum()
    point_count = unambiguous.str.fullmatch(r"[-+]?([\d,]*\.\d+(e[-+]?\d+)?|\d+(,\d{3}){2,})").sum()
    if comma_count or point_count or not is_ambiguous.any():
        return "," if comma_count > point_count else "."
    marks = text[is_ambiguous].str[-4].unique()
    if len(marks) > 1:
        return None
    mark, other_mark = (".", ",") if marks[0] == "." else (",", ".")

    # Integers are rare in a column of three-digit decimals. In a column with thousands separators,
    # they are common and all smaller than the smallest grouped number.
    columns = np.arange(len(text)) // row_count
    is_neighbouring_integer = np.isin(
        columns, columns[is_ambiguous.to_numpy()]
    ) & text.str.fullmatch(r"[-+]?[1-9]\d*")
    integers = np.abs(text[is_neighbouring_integer].unique().astype(float))
    smallest_grouped = np.abs(text[is_ambiguous].str.replace(mark, "").astype(float)).min()
    may_be_grouped = 100 <= integers[integers != 999].max(initial=0) < smallest_grouped
    is_uniform = is_ambiguous.sum() >= _MIN_UNIFORM_CELLS
    # Semicolons separate the cells where the comma is the decimal mark.
    if has_semicolons and mark == "," and not (may_be_grouped and is_uniform):
        return mark
    if may_be_grouped:
        return other_mark if len(integers) >= _MIN_DISTINCT_INTEGERS else None
    if mark == "." and not (has_semicolons and len(integers)):
        return mark
    return mark if is_uniform and len(integers) < _MIN_DISTINCT_INTEGERS else None
