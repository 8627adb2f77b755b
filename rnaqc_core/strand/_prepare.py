"""Reduce an alignment to the numbers of rows and columns that the models were trained on.

Every step commutes with reverse complementation, which keeps D antisymmetric.
"""

from dataclasses import dataclass

import numpy as np
from numpy.typing import NDArray

from rnaqc_core.strand._alignment import (
    GAP,
    UNKNOWN,
    Codes,
    compute_mean_identity,
    compute_row_identities,
    drop_gap_columns,
)

MAX_ROWS = 6
MIN_COLUMNS = 40
MAX_COLUMNS = 400
MIN_TRAINING_IDENTITY = 60.0  # percent

_SEGMENT_COLUMNS = 200
_MAX_SEGMENTS = 50
_TARGET_IDENTITY = 0.8
_DUPLICATE_IDENTITY = 0.99
_MAX_UNKNOWN_FRACTION = 0.25
_MIN_IDENTITY = 40  # percent; unrelated sequences reach about this once aligned


@dataclass(frozen=True)
class PreparedAlignment:
    """The input of a model for one alignment.

    Attributes
    ----------
    codes
        The selected rows and columns.
    segments
        The matrices to score: `codes` itself, segments of a long one, or none if it is rejected.
    notes
        What was left out, or why the alignment was rejected.
    """

    codes: Codes
    segments: list[Codes]
    notes: list[str]


def reject_alignment(codes: Codes, reason: str) -> PreparedAlignment:
    """Return a prepared alignment that has no segment to score."""
    return PreparedAlignment(codes, [], [reason])


def prepare_alignment(codes: Codes, *, input_row_count: int = 0) -> PreparedAlignment:
    """Select the rows and columns to score.

    `input_row_count` is the number of rows before an earlier filter, if any, for the notes.
    """
    input_row_count = input_row_count or len(codes)
    is_usable = _find_usable_rows(codes)
    if not is_usable.any():
        return reject_alignment(codes[:0, :0], "no bases, only gaps or N")
    codes = drop_gap_columns(_select_rows(codes[is_usable]))
    row_count, column_count = codes.shape
    if row_count == 1:
        detail = "; the others are mostly gaps or N" if input_row_count > 1 else ""
        return reject_alignment(codes, f"only one row{detail}")
    if column_count < MIN_COLUMNS:
        return reject_alignment(codes, f"shorter than {MIN_COLUMNS} columns")

    notes = [f"used {row_count} of {input_row_count} rows"] if row_count < input_row_count else []
    if column_count <= MAX_COLUMNS:
        if compute_mean_identity(codes) < _MIN_IDENTITY:
            reason = f"identity below {_MIN_IDENTITY}%; are the rows aligned?"
            return reject_alignment(codes, reason)
        return PreparedAlignment(codes, [codes], notes)

    segments = [
        segment
        for start in _compute_segment_starts(column_count)
        for segment in prepare_alignment(codes[:, start : start + _SEGMENT_COLUMNS]).segments
    ]
    if not segments:
        notes.append("no window has two related rows")
    elif len(segments) == 1:
        notes.append(f"one usable window of {_SEGMENT_COLUMNS} columns")
    else:
        notes.append(f"mean of {len(segments)} windows of {_SEGMENT_COLUMNS} columns")
    return PreparedAlignment(codes, segments, notes)


def _find_usable_rows(codes: Codes) -> NDArray[np.bool_]:
    """Mark the rows that have few unknown bases and at least half the median length."""
    base_counts = (codes < GAP).sum(axis=1)
    unknown_counts = (codes == UNKNOWN).sum(axis=1)
    is_resolved = (base_counts > 0) & (
        unknown_counts <= _MAX_UNKNOWN_FRACTION * (base_counts + unknown_counts)
    )
    lengths = np.sort(base_counts[is_resolved])
    median_length = lengths[(len(lengths) - 1) // 2] if lengths.size else 0
    is_usable: NDArray[np.bool_] = is_resolved & (2 * base_counts >= median_length)
    return is_usable


def _select_rows(codes: Codes) -> Codes:
    """Greedily select `MAX_ROWS` rows, the first included, with a mean identity near 80%."""
    if len(codes) <= MAX_ROWS:
        return codes
    indices = [0]
    identity_sums = np.zeros(len(codes))  # of each row to the selected rows
    selected_sum = 0.0  # over the pairs of selected rows
    is_duplicate = np.zeros(len(codes), dtype=bool)
    for row_count in range(2, MAX_ROWS + 1):
        identities = compute_row_identities(codes, codes[indices[-1]])
        identity_sums += identities
        is_duplicate |= identities > _DUPLICATE_IDENTITY
        mean_identities = (selected_sum + identity_sums) / (row_count * (row_count - 1) / 2)
        # A duplicate of a selected row adds no evidence, so it ranks last.
        costs = np.abs(mean_identities - _TARGET_IDENTITY) + is_duplicate
        costs[indices] = np.inf
        indices.append(int(costs.argmin()))
        selected_sum += identity_sums[indices[-1]]
    return codes[sorted(indices)]


def _compute_segment_starts(column_count: int) -> list[int]:
    """Space an even number of segments symmetrically about the centre of the alignment."""
    last_start = column_count - _SEGMENT_COLUMNS
    half_count = min(-(-column_count // (2 * _SEGMENT_COLUMNS)), _MAX_SEGMENTS // 2)
    left_starts = [last_start * index // (2 * half_count - 1) for index in range(half_count)]
    return left_starts + [last_start - start for start in reversed(left_starts)]
