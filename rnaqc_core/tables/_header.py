"""Find a table's separator and header among the first lines of a text."""

import csv
import io
import re
import unicodedata
from collections import Counter
from collections.abc import Mapping, Sequence

from rnaqc_core.errors import InputError

type Rows = list[list[str]]
type Columns = Mapping[str, Sequence[str]]

_SEPARATORS = "\t;,|"
_NUMBER = re.compile(r"[-+]?[\d.,]*\d(e[-+]?\d+)?", re.IGNORECASE)


def column_key(name: object) -> str:
    """Reduce a column name to the key by which it is matched.

    Parameters
    ----------
    name
        A column label.

    Returns
    -------
    str
        The name in lower case, without spaces or punctuation.

    Examples
    --------
    >>> column_key("Sample ID") == column_key("sample_id")
    True
    """
    return re.sub(r"[\W_]+", "", unicodedata.normalize("NFKC", str(name)).casefold())


def split_rows(text: str, separator: str, name: str) -> Rows:
    """Split text into rows of stripped cells."""
    reader = csv.reader(io.StringIO(text, newline=""), delimiter=separator, skipinitialspace=True)
    try:
        return [[cell.strip() for cell in row] for row in reader]
    except csv.Error:
        raise InputError(
            f"{name}, line {reader.line_num}: not a table, or a quotation mark is never closed"
        ) from None


def find_separator(head: str, name: str) -> str:
    """Return the separator that splits the most lines of `head` into equally many cells."""
    lines = [line for line in re.split(r"[\r\n]+", head) if line.strip()]

    def count_consistent_rows(separator: str) -> int:
        try:
            rows = split_rows("\n".join(lines), separator, name)
        except InputError:  # under the wrong separator, a wide line is one overlong cell
            return 0
        return max(Counter(len(row) for row in rows if len(row) > 1).values(), default=0)

    scores = {
        separator: count_consistent_rows(separator)
        for separator in _SEPARATORS
        if separator in head
    }
    best = max(scores, key=scores.__getitem__, default="\t")
    # Spaces also occur inside names, so they count only when nothing else separates.
    if scores.get(best, 0) < 2 and count_consistent_rows(" ") >= max(2, len(lines) - 1):
        return " "
    return best


def match_columns(header: Sequence[str], columns: Columns) -> dict[str, list[int]]:
    """Map each of `columns` to the indices in `header` of its first spelling that occurs."""
    keys = [column_key(cell) for cell in header]
    matches = {}
    for standard_name, aliases in columns.items():
        spelling = next(
            (key for key in map(column_key, (standard_name, *aliases)) if key in keys), None
        )
        if spelling is not None:
            matches[standard_name] = [index for index, key in enumerate(keys) if key == spelling]
    return matches


def has_columns(header: Sequence[str], columns: Columns) -> bool:
    """Return whether `header` holds a spelling of each of `columns`."""
    return len(match_columns(header, columns)) == len(columns)


def find_header(rows: Rows, required: Columns, optional: Columns) -> int:
    """Return the index of the header row, below any title, comments or export metadata."""
    header_indices = [
        index for index, row in enumerate(rows) if required and has_columns(row, required)
    ]
    if header_indices:
        return max(header_indices, key=lambda index: len(match_columns(rows[index], optional)))
    filled_indices = [{index for index, cell in enumerate(row) if cell} for row in rows]
    body = [cells for cells in filled_indices if len(cells) > 1]
    counts = Counter(index for cells in body for index in cells)
    table_indices = {index for index, count in counts.items() if 2 * count >= len(body)}
    last_row = next((row for row in reversed(rows) if sum(map(bool, row)) > 1), [])
    numeric_indices = {
        index for index, cell in enumerate(last_row) if index and _NUMBER.fullmatch(cell)
    }
    for index, cells in enumerate(filled_indices):
        if not table_indices or not cells or (len(cells) == 1 and min(table_indices) in cells):
            continue
        # The header cell above the row names may be empty or, in R's output, absent.
        named_count = len((cells | {min(table_indices)}) & table_indices) + (
            len(rows[index]) == max(table_indices)
        )
        is_comment = rows[index][0].startswith("#") and named_count < len(table_indices)
        # The second row of a two-row header may name only the numeric columns.
        covers_numeric_columns = len(numeric_indices) > 2 and numeric_indices <= cells
        if (named_count >= 0.75 * len(table_indices) or covers_numeric_columns) and not is_comment:
            return index + _is_group_row(rows[index : index + 3])
    return next((index for index, cells in enumerate(filled_indices) if cells), 0)


def _is_group_row(rows: Rows) -> bool:
    """Return whether three rows hold repeated group names, distinct names, then numbers."""
    if len(rows) < 3:
        return False
    groups, names, values = ([cell for cell in row[1:] if cell] for row in rows)
    has_numbered_columns = all(map(str.isdigit, names)) and not any(rows[0][:1])
    return (
        len(set(groups)) < len(groups) <= len(set(names))
        and (has_numbered_columns or not any(map(_NUMBER.fullmatch, names)))
        and 2 * sum(map(bool, map(_NUMBER.fullmatch, values))) > len(values)
    )
