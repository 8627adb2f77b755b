"""Detect columns that are a row statistic of other columns, regardless of their labels.

A column must equal the statistic to within rounding error, so a sample that resembles or duplicates
other samples is never classified as a statistic.
"""

import numpy as np
import pandas as pd
from numpy.typing import NDArray

from rnaqc_core import stats
from rnaqc_core.typing import Float64Array

_MAX_ROWS, _SCREENING_ROWS, _MIN_INFORMATIVE_ROWS = 200, 10, 10
_MIN_MATCHING_FRACTION = 0.95
# A row is informative if the range of its values is this many times the tolerance.
_MIN_RANGE_RATIO = 5
# Up to this many columns, any run of adjacent columns may be a group.
_MAX_COLUMNS_FOR_ALL_RUNS = 32
# In a wider table, at most this many statistic columns are adjacent.
_MAX_ADJACENT_STATISTICS = 10
# Above this many columns, a run of statistic columns must include the first or the last column.
_MAX_COLUMNS_FOR_INNER_RUNS = 128
_MAX_NAMED_GROUPS = 32
_MAX_DECIMALS = 6
_RELATIVE_TOLERANCE = 1e-3


def detect_statistic_columns(values: pd.DataFrame) -> NDArray[np.bool_]:
    """Mark the columns that hold a mean, sum, quantile, extreme or spread of other columns.

    The other columns may be all samples, a run of adjacent ones, or those whose names differ
    only in their numbers.
    """
    is_statistic = np.zeros(values.shape[1], dtype=bool)
    if values.shape[1] < 3:
        return is_statistic
    cells = _select_informative_rows(values)
    if len(cells) < _MIN_INFORMATIVE_ROWS:
        return is_statistic
    # Iterate: removing the groups' statistics makes the inputs of overall statistics adjacent.
    remaining_indices = np.flatnonzero(~np.isnan(cells).all(axis=0))
    while len(remaining_indices) >= 3 and (
        indices := _find_statistic_indices(
            cells[:, remaining_indices], values.columns[remaining_indices]
        )
    ):
        is_statistic[remaining_indices[indices]] = True
        remaining_indices = np.delete(remaining_indices, indices)
    return is_statistic


def _select_informative_rows(values: pd.DataFrame) -> Float64Array:
    """Subsample the rows, and sort them by their number of distinct values, descending."""
    cells = values.iloc[:: 1 + len(values) // (5 * _MAX_ROWS)].to_numpy(dtype=float)
    return cells[np.argsort(-_count_distinct_values(cells), kind="stable")[:_MAX_ROWS]]


def _find_statistic_indices(cells: Float64Array, labels: pd.Index) -> list[int]:
    """Screen each pair of a column set and another column on a few rows, then verify matches."""
    set_masks = _list_column_sets(labels)
    tolerances = _infer_tolerances(cells)
    is_varied = _count_distinct_values(cells.T) >= _MIN_INFORMATIVE_ROWS
    set_indices, column_indices = np.nonzero(~set_masks & is_varied)
    is_match = np.ones((1, len(set_indices)), dtype=bool)
    for row, tolerance in zip(cells[:_SCREENING_ROWS], tolerances, strict=False):
        has_match = is_match.any(axis=0)
        if not has_match.any():
            return []
        set_indices, column_indices, is_match = (
            set_indices[has_match],
            column_indices[has_match],
            is_match[:, has_match],
        )
        unique_set_indices, inverse = np.unique(set_indices, return_inverse=True)
        statistics = _compute_row_statistics(np.where(set_masks[unique_set_indices], row, np.nan))
        is_match = is_match & _is_close(
            row[column_indices], statistics[:, inverse], tolerance[column_indices]
        )

    # If the values of a set have a small range, any similar column matches by chance.
    set_ranges = np.zeros(len(set_masks))
    for index in np.unique(set_indices):
        set_ranges[index] = np.quantile(_compute_ranges(cells[:, set_masks[index]]), 0.9)
    is_match &= (
        set_ranges[set_indices] > _MIN_RANGE_RATIO * np.median(tolerances, axis=0)[column_indices]
    )

    verified_indices: list[int] = []
    # Matches are ordered by statistic, so a sum is accepted before one of its terms can be
    # accepted as a difference of the other columns.
    for statistic_index, pair_index in np.argwhere(is_match):
        column_index, is_input = int(column_indices[pair_index]), set_masks[set_indices[pair_index]]
        if column_index in verified_indices or is_input[verified_indices].any():
            continue
        if _verify_statistic(
            cells[:, column_index], cells[:, is_input], statistic_index, tolerances[:, column_index]
        ):
            verified_indices.append(column_index)
    return verified_indices


def _count_distinct_values(rows: Float64Array) -> NDArray[np.int_]:
    return np.asarray(1 + (np.diff(np.sort(rows, axis=1), axis=1) > 0).sum(axis=1))


def _list_column_sets(labels: pd.Index) -> NDArray[np.bool_]:
    """List the sets of columns that a statistic may summarise, as one mask in each row."""
    column_count = len(labels)
    max_gap = (
        column_count - 2 if column_count <= _MAX_COLUMNS_FOR_ALL_RUNS else _MAX_ADJACENT_STATISTICS
    )
    # Each set excludes one run of columns, which may wrap around from the last to the first.
    starts, lengths = np.indices((column_count, max_gap)).reshape(2, -1) + np.array([[0], [1]])
    if column_count > _MAX_COLUMNS_FOR_INNER_RUNS:
        is_at_edge = (starts == 0) | (starts + lengths >= column_count)
        starts, lengths = starts[is_at_edge], lengths[is_at_edge]
    run_masks = (np.arange(column_count) - starts[:, None]) % column_count >= lengths[:, None]

    pattern_codes, _ = labels.astype("str").str.replace(r"\d+", "#", regex=True).factorize()
    group_codes = np.flatnonzero(np.bincount(pattern_codes) > 1)[:_MAX_NAMED_GROUPS]
    return np.vstack([pattern_codes == group_codes[:, None], run_masks])


def _infer_tolerances(cells: Float64Array) -> Float64Array:
    """Return each cell's maximum error from rounding to decimals or to significant digits."""
    magnitudes = 10.0 ** np.floor(np.log10(np.where(np.abs(cells) > 0, np.abs(cells), 1)))
    units = _infer_rounding_units(cells)
    rounding_error = np.maximum(units, magnitudes * _infer_rounding_units(cells / magnitudes)) / 2
    # A statistic may have been computed before its inputs were rounded. Counts are exact.
    return np.asarray(rounding_error + np.median(units) % 1 + _RELATIVE_TOLERANCE * magnitudes)


def _infer_rounding_units(cells: Float64Array) -> Float64Array:
    """Return the unit of each column's last decimal: 1, 0.1, 0.01 and so on."""
    units = np.full(cells.shape[1], 10.0**-_MAX_DECIMALS)
    for decimals in reversed(range(_MAX_DECIMALS)):
        is_rounded = ~(np.abs(cells - cells.round(decimals)) > 1e-9).any(axis=0)
        units[is_rounded] = 10.0**-decimals
    return units


def _compute_row_statistics(rows: Float64Array) -> Float64Array:
    """Compute all candidate statistics of `rows`, skipping NaN, as statistics by rows."""
    value_count = (~np.isnan(rows)).sum(axis=1)
    total = np.nansum(rows, axis=1)
    quantiles = stats.compute_quantiles(rows, [0.5, 0, 1, 0.25, 0.75, 0.05, 0.1, 0.9, 0.95], axis=1)
    median, minimum, maximum, lower_quartile, upper_quartile = quantiles[:5]
    mad = stats.compute_median(np.abs(rows - median[:, None]), axis=1)
    with np.errstate(invalid="ignore", divide="ignore", over="ignore"):
        mean = total / value_count
        residuals = rows - mean[:, None]
        variances = np.nansum(residuals**2, axis=1) / np.array([value_count - 1, value_count])
        deviations = np.sqrt(variances)
        log_means = np.array(
            [np.nansum(np.log2(rows + offset), axis=1) / value_count for offset in (0, 1)]
        )
        return np.vstack(
            [
                [mean, total],
                quantiles,
                deviations,
                variances,
                deviations / np.sqrt(value_count),
                deviations / mean,
                100 * deviations / mean,
                [maximum - minimum, upper_quartile - lower_quartile, mad, stats.MAD_TO_SD * mad],
                [np.nansum(np.abs(residuals), axis=1) / value_count],
                [mean - deviations[0], mean + deviations[0]],
                log_means,
                np.exp2(log_means),
                [np.log2(mean), np.log2(mean + 1), np.log10(mean)],
            ]
        )


def _compute_ranges(rows: Float64Array) -> Float64Array:
    return np.asarray(np.nan_to_num(np.fmax.reduce(rows, axis=1) - np.fmin.reduce(rows, axis=1)))


def _is_close(
    actual: Float64Array, expected: Float64Array, tolerance: Float64Array
) -> NDArray[np.bool_]:
    return np.abs(actual - expected) <= tolerance


def _verify_statistic(
    actual: Float64Array, inputs: Float64Array, statistic_index: int, tolerance: Float64Array
) -> bool:
    """Return whether `actual` equals a statistic of `inputs` in enough informative rows."""
    # A repeated value, such as zero or a detection floor, counts once.
    row_indices = np.unique(actual, return_index=True)[1]
    row_indices = row_indices[
        _compute_ranges(inputs[row_indices]) > _MIN_RANGE_RATIO * tolerance[row_indices]
    ]
    if len(row_indices) < _MIN_INFORMATIVE_ROWS:
        return False
    actual, inputs, tolerance = actual[row_indices], inputs[row_indices], tolerance[row_indices]
    duplicate_fractions = _is_close(actual[:, None], inputs, tolerance[:, None]).mean(axis=0)
    if duplicate_fractions.max() >= _MIN_MATCHING_FRACTION:
        return False  # a duplicate of one sample, which can equal the maximum of every row
    expected = _compute_row_statistics(inputs)[statistic_index]
    return bool(_is_close(actual, expected, tolerance).mean() >= _MIN_MATCHING_FRACTION)
