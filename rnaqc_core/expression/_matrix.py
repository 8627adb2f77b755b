"""Separate a table's measurements from its identifiers, annotation columns and summary rows."""

from collections.abc import Collection
from dataclasses import dataclass

import numpy as np
import pandas as pd
from numpy.typing import NDArray

from rnaqc_core import tables
from rnaqc_core.errors import NoSamplesError, format_items
from rnaqc_core.expression._column_labels import check_sample_labels, detect_samples_by_label
from rnaqc_core.expression._column_values import (
    detect_misclassified_samples,
    detect_samples_by_value,
)
from rnaqc_core.expression._ids import find_id_column_index
from rnaqc_core.expression._row_statistics import detect_statistic_columns
from rnaqc_core.expression._scale import Scale, check_thousands_marks, infer_scale_from_names

_SUMMARY_ROW = (
    r"(?i)_*(no_feature|ambiguous|too_low_aqual|not_aligned|alignment_not_unique)"
    r"|n_(unmapped|multimapping|nofeature|ambiguous)|eweight"
    r"|(grand |sub)?(totals?|sum|mean|average|median)( (counts|reads))?:?"
)


@dataclass(frozen=True)
class Matrix:
    """An expression table, split into measurements and annotation.

    Attributes
    ----------
    values
        Features by samples, on the scale of the source. Identifiers are text and may repeat.
    annotation
        The columns that were not classified as samples, with the index of `values`.
    notes
        Descriptions of the rows and columns that were excluded.
    scale
        The scale of `values` if the source states it; otherwise see :func:`detect_scale`.
    sheets
        For a workbook with several sheets, the names of those that were used.
    """

    values: pd.DataFrame
    annotation: pd.DataFrame
    notes: tuple[str, ...] = ()
    scale: Scale | None = None
    sheets: tuple[str, ...] = ()


def split_matrix(
    table: pd.DataFrame,
    name: str,
    *,
    missing: Collection[str] = (),
    samples: Collection[str] = (),
    annotation_columns: Collection[str] = (),
) -> Matrix:
    """Split a parsed table into identifiers, samples and annotation.

    Columns are classified by their labels and then by their values. An empty, shallow or
    scrambled sample remains a sample.

    Parameters
    ----------
    table
        The cells, as :func:`rnaqc_core.tables.read_table` returns them.
    name
        The name of the table in error messages.
    missing
        Additional strings that denote a missing value.
    samples
        Names from a design or sample sheet. A numeric column that matches one is a sample,
        regardless of its label and values.
    annotation_columns
        Labels of columns that are never samples.

    Returns
    -------
    Matrix
        The values and the annotation, without summary rows or rows that lack an identifier.

    Raises
    ------
    InputError
        If the table has no identifiers or no samples, repeats a sample name, or mixes scales.
    """
    if table.empty:
        raise NoSamplesError(f"{name}: the table has a header and no rows")
    is_text = np.array(
        [not tables.looks_numeric(_mask_missing(column, missing)) for _, column in table.items()]
    )
    is_listed = ~is_text & (np.array(tables.match_names(table.columns, samples)) >= 0)
    id_index = find_id_column_index(table, is_text, is_listed, name)
    is_id = np.arange(table.shape[1]) == id_index
    is_numeric = ~(is_id | is_text | table.columns.isin(annotation_columns))
    is_sample = is_numeric & is_listed
    is_sample[is_numeric] |= detect_samples_by_label(
        table.columns[is_numeric], name, has_listed_samples=bool(is_sample.any())
    )
    is_sample |= detect_misclassified_samples(table, is_numeric & ~is_sample, is_sample)
    check_sample_labels(table.columns[is_sample], table.columns[id_index], name)

    ids = table.iloc[:, id_index].astype("str").str.replace(r"^(\d+)\.0$", r"\1", regex=True)
    is_summary = ids.str.fullmatch(_SUMMARY_ROW)
    is_feature = (ids.notna() & ~is_summary).to_numpy()
    table = table if is_feature.all() else table[is_feature]
    values = _parse_values(table.loc[:, is_sample], ids[is_feature], name, missing)

    is_verified = _verify_samples(values, is_listed[is_sample], name)
    is_sample[is_sample] = is_verified
    values = _select_columns(values, is_verified)
    check_thousands_marks(values, name)

    annotation = table.loc[:, ~(is_id | is_sample)].set_axis(values.index)
    notes = _describe_exclusions(annotation.columns, ids, is_summary)
    return Matrix(values, annotation, notes, infer_scale_from_names(values, name))


def _parse_values(
    cells: pd.DataFrame, ids: pd.Series, name: str, missing: Collection[str]
) -> pd.DataFrame:
    """Convert `cells` to floats indexed by `ids`, with NaN for infinite values."""
    numbers = tables.to_numbers(cells, name, missing=missing)
    values = numbers.to_numpy()
    values = np.where(np.isinf(values), np.nan, values) if np.isinf(values).any() else values
    index = tables.restore_gene_symbols(pd.Index(ids.array, name="gene"), name)
    return pd.DataFrame(values, index=index, columns=numbers.columns, copy=False)


def _verify_samples(
    values: pd.DataFrame, is_listed: NDArray[np.bool_], name: str
) -> NDArray[np.bool_]:
    """Mark the columns that are listed, or that are no row statistic and have a sample's values."""
    is_candidate = is_listed if is_listed.all() else is_listed | ~detect_statistic_columns(values)
    is_verified = is_listed.copy()
    is_verified[is_candidate] |= detect_samples_by_value(
        _select_columns(values, is_candidate), name
    )
    return is_verified


def _describe_exclusions(
    annotation_labels: pd.Index, ids: pd.Series, is_summary: pd.Series
) -> tuple[str, ...]:
    notes = []
    if len(annotation_labels):
        labels = format_items((label or "(unnamed)" for label in annotation_labels), max_items=12)
        notes.append(f"columns not taken as samples: {labels}")
    if is_summary.any():
        notes.append(f"summary rows left out: {format_items(ids[is_summary])}")
    if ids.isna().any():
        notes.append(f"{ids.isna().sum()} rows without an identifier left out")
    return tuple(notes)


def _select_columns(values: pd.DataFrame, mask: NDArray[np.bool_]) -> pd.DataFrame:
    """Select the columns in `mask`, without a copy if those are all."""
    return values if mask.all() else values.loc[:, mask]


def _mask_missing(column: pd.Series, missing: Collection[str]) -> pd.Series:
    if not missing or pd.api.types.is_numeric_dtype(column):
        return column
    return column.mask(column.str.lower().isin([word.lower() for word in missing]))
