"""Classify the columns whose labels are inconclusive by comparing their values with the samples'.

A column is never rejected only for being empty, shallow or scrambled, because quality control must
report such samples.
"""

from contextlib import suppress

import numpy as np
import pandas as pd
from numpy.typing import NDArray

from rnaqc_core import tables
from rnaqc_core.errors import InputError, format_items
from rnaqc_core.expression._column_labels import is_ambiguous_label, is_partial_annotation_label
from rnaqc_core.expression._scale import MAX_LOG_VALUE

_MIN_ROWS, _MAX_ROWS = 50, 2000
_MAX_REFERENCE_SAMPLES = 24


def detect_samples_by_value(values: pd.DataFrame, name: str) -> NDArray[np.bool_]:
    """Mark the columns of `values` that hold the same kind of measurement as the majority.

    A column is rejected if its numbers are of another kind than the majority's and do not
    correlate with the genes' levels. With an ambiguous label, either is enough, and so is being
    the total of the samples.

    Raises
    ------
    InputError
        If a sample is linear and the others are logged.
    """
    if len(values) < _MIN_ROWS or values.shape[1] < 3:
        return np.ones(values.shape[1], dtype=bool)
    rows = _subsample_rows(values).reset_index(drop=True)
    is_ambiguous = np.array([is_ambiguous_label(label) for label in values])
    is_atypical, is_unlogged = _detect_atypical_columns(rows)
    is_reference: NDArray[np.bool_] = ~(is_atypical | is_ambiguous)
    if is_reference.all():
        return is_reference

    reference = rows.loc[:, is_reference]
    correlations = _correlate_ranks(rows, reference.median(axis="columns"))
    is_correlated = (correlations > 0.5 * correlations[is_reference].median()).to_numpy()
    is_unlogged_sample = is_unlogged & is_correlated & ~is_ambiguous
    if is_unlogged_sample.any() and reference.max().median() <= MAX_LOG_VALUE:
        raise InputError(
            f"{name}: {format_items(values.columns[is_unlogged_sample])} seem not to be logged, "
            "and the other columns are; convert all columns to one scale"
        )
    is_total = rows.ge(reference.sum(axis="columns") * 0.999, axis="index").mean().to_numpy() > 0.99
    is_statistic = is_ambiguous & (is_atypical | is_total)
    return np.asarray(is_reference | (is_correlated & ~is_statistic))


def detect_misclassified_samples(
    table: pd.DataFrame, is_rejected: NDArray[np.bool_], is_sample: NDArray[np.bool_]
) -> NDArray[np.bool_]:
    """Mark the columns, such as ``FDR_1``, that were rejected by label but hold a sample's values.

    Such a column has a range like that of the samples, and correlates with the genes' levels
    nearly as well as they do.
    """
    is_misclassified = np.zeros_like(is_rejected)
    candidate_indices = [
        index
        for index in np.flatnonzero(is_rejected).tolist()
        if is_partial_annotation_label(table.columns[index])
    ]
    if not candidate_indices or len(table) < _MIN_ROWS or is_sample.sum() < 2:
        return is_misclassified
    rows = _subsample_rows(table)
    try:
        reference = tables.to_numbers(rows.loc[:, is_sample].iloc[:, :_MAX_REFERENCE_SAMPLES], "")
    except InputError:  # raised again, with the file name, when the full table is converted
        return is_misclassified
    levels = reference.median(axis="columns")
    upper_decile = reference.quantile(0.9).median()
    min_correlation = 0.8 * _correlate_ranks(reference, levels).median()
    for index in candidate_indices:
        with suppress(InputError), np.errstate(invalid="ignore", divide="ignore"):
            values = tables.to_numbers(rows.iloc[:, index], "")
            is_misclassified[index] = (
                upper_decile / 4 < values.quantile(0.9) < 4 * upper_decile
                and values.nunique() > 2
                and values.rank().corr(levels.rank()) > min_correlation
            )
    return is_misclassified


def _detect_atypical_columns(rows: pd.DataFrame) -> tuple[NDArray[np.bool_], NDArray[np.bool_]]:
    """Mark the columns whose kind of number is a minority, and those of them that are unlogged."""
    value_counts = rows.count().to_numpy()
    is_integer = (rows % 1 == 0).sum().to_numpy() == value_counts
    is_above_log_range = (rows.abs() > MAX_LOG_VALUE).sum().to_numpy() > 0.05 * value_counts
    is_often_negative = (rows < 0).sum().to_numpy() > 0.2 * value_counts
    # Numeric identifiers and positions have no ties, and read counts have many.
    is_identifier = is_integer & (rows.nunique().to_numpy() == value_counts) & (value_counts > 1)

    is_unlogged = _select_minority(is_above_log_range) & ~is_integer.all()
    is_atypical = (
        is_unlogged
        | _select_minority(is_identifier)
        | _select_minority(~is_integer)
        | _select_minority(is_often_negative)
    )
    return is_atypical, is_unlogged


def _select_minority(mask: NDArray[np.bool_]) -> NDArray[np.bool_]:
    """Return `mask` if it marks fewer than half of the columns, and otherwise an empty mask."""
    return mask if mask.mean() < 0.5 else np.zeros_like(mask)


def _subsample_rows(table: pd.DataFrame) -> pd.DataFrame:
    return table.iloc[:: 1 + len(table) // _MAX_ROWS]


def _correlate_ranks(table: pd.DataFrame, levels: pd.Series) -> pd.Series:
    """Correlate each column's ranks with those of `levels`; the result is indexed by position."""
    with np.errstate(invalid="ignore", divide="ignore"):
        return table.set_axis(range(table.shape[1]), axis="columns").rank().corrwith(levels.rank())
