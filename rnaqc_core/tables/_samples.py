"""Tables with one row per sample: which columns hold the names, the groups and the subjects."""

import re
from collections.abc import Collection, Iterable, Sequence

import numpy as np
import pandas as pd

from rnaqc_core.errors import InputError, warn
from rnaqc_core.tables._header import Columns, column_key
from rnaqc_core.tables._labels import normalize_labels
from rnaqc_core.tables._names import find_name_matches
from rnaqc_core.tables._read import TableLike, read_cells

#: The standard names of a column of sample names, in order of preference.
SAMPLE_COLUMNS = ("sample", "sample name", "sample id", "samples", "name", "id")

# The patterns below apply to `column_key` of a column's name.
_EXPLICIT_GROUP = re.compile(r"(group|condition|treatment)s?")
_PLAUSIBLE_GROUP = re.compile(
    r"(group|condition|treatment)s?|class|(geno|pheno|cell|sample|sub)?type|status|tissue|label"
    r"|diet|strain|disease(state|status)?|diagnosis|drug|stimulus|infection|cellline"
)
_SUBJECT = re.compile(
    r"(subject|donor|patient|animal|individual|participant|mouse|pair)(id|n[or]|num(ber)?|name|code)?"
)
_COVARIATE = re.compile(
    r".*(batch|plate|slide|chip|lane|date|file|note|comment|operator).*"
    r"|sample(name|id)?|sex|gender|run|well|rin|rep(licate)?|time.*|(hour|day|week)s?"
)
# Labels that record the progress of the work, and never an experimental group.
_WORKFLOW_LABEL = r"(?i)ok|done|pass(ed)?|fail(ed)?|redo|re-?run|pending"


def read_sample_table(source: TableLike, columns: Columns) -> pd.DataFrame:
    """Read a table with one row per sample, keeping the columns' original names.

    Parameters
    ----------
    source
        A path or a DataFrame.
    columns
        The expected columns, each with its other spellings. The header is the row that has a
        column of sample names and the most of these.

    Returns
    -------
    pandas.DataFrame
        Stripped text cells, indexed by line number.
    """
    if isinstance(source, pd.DataFrame) and not pd.api.types.is_integer_dtype(source.index):
        source = source.rename_axis(str(source.index.name or "index"))
    return read_cells(source, required={"sample": SAMPLE_COLUMNS}, optional=columns)


def find_column(table: pd.DataFrame, spellings: Iterable[str]) -> str | None:
    """Find the first of several column names that a table has.

    Parameters
    ----------
    table
        Any table.
    spellings
        Column names in order of preference, compared by :func:`column_key`.

    Returns
    -------
    str or None
        The column's label as the table writes it.
    """
    labels = {column_key(label): label for label in table.columns}
    return next((labels[key] for key in map(column_key, spellings) if key in labels), None)


def list_sample_names(table: pd.DataFrame) -> list[str]:
    """List the cells of every column that may hold the sample names.

    Parameters
    ----------
    table
        One row per sample.

    Returns
    -------
    list of str
        The distinct cells.
    """
    columns = (table.iloc[:, index] for index in _list_name_columns(table, ()))
    return list(dict.fromkeys(str(name) for cells in columns for name in cells.dropna().tolist()))


def find_sample_column(
    table: pd.DataFrame, data_names: Collection[str], name: str, *, skip: Collection[str] = ()
) -> int | None:
    """Find the column whose values match the sample names of the data.

    A column with a standard name, such as ``sample``, is preferred unless another such column
    matches more names, or any other column matches more than twice as many.

    Parameters
    ----------
    table
        One row per sample.
    data_names
        The sample names in the data.
    name
        The name of the table in messages.
    skip
        The labels of columns to ignore.

    Returns
    -------
    int or None
        The column index. If no column matches, that of the first with a standard name, or None.

    Raises
    ------
    InputError
        If two columns match equally well and assign the names to different rows.
    """
    indices = _list_name_columns(table, skip)
    standard_indices = [
        index for index in indices if _rank_label(table.columns[index]) < len(SAMPLE_COLUMNS)
    ]
    rows = {index: _match_rows(table.iloc[:, index], data_names) for index in indices}
    scores = {
        index: len(rows[index]) * (2 if index in standard_indices else 1) for index in indices
    }
    best = max(indices, key=scores.__getitem__, default=None)
    if best is None or not scores[best]:
        return standard_indices[0] if standard_indices else None
    if best not in standard_indices:
        for other in indices:
            if scores[other] == scores[best] and rows[other] != rows[best]:
                raise InputError(
                    f"{name}: the columns {table.columns[best]} and {table.columns[other]} both "
                    "match the data's sample names, in different rows; name the right one sample"
                )
    if standard_indices and best != standard_indices[0]:
        warn(
            f"{name}: samples are matched by the column {table.columns[best] or '(unnamed)'}, "
            f"because {table.columns[standard_indices[0]]} matches fewer of the data's names"
        )
    return best


def find_group_column(
    table: pd.DataFrame, spellings: Sequence[str], name: str, *, override: str = ""
) -> str | None:
    """Find the column that holds the groups, with a warning if there were alternatives.

    Parameters
    ----------
    table
        One row per sample.
    spellings
        The column names to accept, in order of preference.
    name
        The name of the table in messages.
    override
        The hint in messages on how to select another column, with ``{}`` for its name. The
        default hint is to rename it to the first of `spellings`.

    Returns
    -------
    str or None
        The column's label.

    Raises
    ------
    InputError
        If no column is named group, condition or treatment, and several plausible columns
        partition the samples differently.
    """
    override = override or f"to use {{}}, rename it to {spellings[0]}"
    candidates = [label for spelling in spellings if (label := find_column(table, [spelling]))]
    keys = table.columns.map(column_key)
    if repeated_labels := [label for label in candidates if (keys == column_key(label)).sum() > 1]:
        raise InputError(f"{name}: the column {repeated_labels[0]} occurs twice")
    candidates = [
        label
        for label in candidates
        if _EXPLICIT_GROUP.fullmatch(column_key(label)) or not _is_workflow_status(table[label])
    ]
    if not candidates:
        return None
    # A constant column defines no groups, so a varying column takes precedence.
    varying_labels = (label for label in candidates if normalize_labels(table[label]).nunique() > 1)
    group_label = next(varying_labels, candidates[0])
    is_explicit = bool(_EXPLICIT_GROUP.fullmatch(column_key(group_label)))
    alternatives = _list_alternative_columns(table, group_label)
    is_vague = column_key(group_label) in ("status", "type", "label")
    plausible_labels = [
        label for label in alternatives if is_vague or _PLAUSIBLE_GROUP.fullmatch(column_key(label))
    ]
    if plausible_labels and not is_explicit:
        choices = " or ".join([group_label, *plausible_labels])
        raise InputError(f"{name}: the groups could be in {choices}; {override.format('one')}")
    if alternatives:
        hint = override.format(" or ".join(alternatives))
        warn(f"{name}: the groups are taken from {group_label}; {hint}")
    elif not is_explicit or group_label != candidates[0]:
        warn(f"{name}: the groups are taken from {group_label}")
    return group_label


def find_subject_column(table: pd.DataFrame) -> str | None:
    """Find the column of subjects, preferring one in which a subject repeats.

    Parameters
    ----------
    table
        One row per sample.

    Returns
    -------
    str or None
        The column's label.
    """
    columns = {
        str(label): normalize_labels(cells).dropna()
        for label, cells in table.items()
        if _SUBJECT.fullmatch(column_key(label))
    }
    # A column `patient` may also say whether the sample is from one.
    labels = [
        label for label, keys in columns.items() if not set(keys) <= {"yes", "no", "true", "false"}
    ]
    return min(labels, key=lambda label: columns[label].is_unique, default=None)


def _rank_label(label: str) -> int:
    keys, key = [*map(column_key, SAMPLE_COLUMNS)], column_key(label)
    return keys.index(key) if key in keys else len(keys)


def _list_name_columns(table: pd.DataFrame, skip: Collection[str]) -> list[int]:
    """List the columns that are named like sample names, then others of mostly distinct values."""
    ranks = [_rank_label(label) for label in table.columns]
    return [
        index
        for index in sorted(range(len(ranks)), key=ranks.__getitem__)
        if table.columns[index] not in skip
        and (cells := table.iloc[:, index]).count()
        and (ranks[index] < len(SAMPLE_COLUMNS) or 2 * cells.nunique() > cells.count())
    ]


def _match_rows(cells: pd.Series, data_names: Collection[str]) -> dict[int, list[int]]:
    """Map each row whose cell matches to the indices of its data names."""
    rows = np.flatnonzero(cells.notna()).tolist()
    matches = find_name_matches(cells.dropna().tolist(), data_names)
    return {row: indices for row, indices in zip(rows, matches, strict=True) if indices}


def _is_workflow_status(cells: pd.Series) -> bool:
    labels = normalize_labels(cells).astype("str").dropna()
    return bool(labels.str.fullmatch(_WORKFLOW_LABEL).any())


def _encode_partition(cells: pd.Series) -> np.ndarray:
    """Encode labels by order of appearance, so that equal partitions compare equal."""
    return normalize_labels(cells).factorize()[0]


def _list_alternative_columns(table: pd.DataFrame, group_label: str) -> list[str]:
    """List the columns that could hold groups too, and divide the samples differently."""
    partition = _encode_partition(table[group_label])
    alternatives = []
    for label, cells in table.items():
        key, codes = column_key(label), _encode_partition(cells)
        if _COVARIATE.fullmatch(key) or _SUBJECT.fullmatch(key) or np.array_equal(codes, partition):
            continue
        sizes = np.bincount(codes[codes >= 0])
        min_size = (
            sizes.max(initial=0) if _PLAUSIBLE_GROUP.fullmatch(key) else min(sizes, default=0)
        )
        if len(sizes) > 1 and min_size > 1 and not _is_workflow_status(cells):
            alternatives.append(str(label))
    return alternatives
