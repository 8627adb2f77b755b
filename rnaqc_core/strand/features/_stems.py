"""Find the strongest stems of an alignment by one scan, without folding.

A stem is a segment of an antidiagonal of the matrix of stacking energies, so the strongest one
around each centre is a maximum-sum segment. Stems may cross, and contain no bulge.
"""

from dataclasses import dataclass

import numpy as np
import RNA
from numpy.typing import NDArray

from rnaqc_core.strand._alignment import LETTERS, Codes
from rnaqc_core.strand.features._fold import NO_PAIR, PAIR_TYPES
from rnaqc_core.typing import Float64Array

_LETTER_COUNT = len(LETTERS)
# A gain is a negated energy in integer units of 0.01 kcal/mol, so sums of gains are exact.
_MISMATCH_GAIN = -200
_PADDING_GAIN = -1e6
_MAX_DEPTH = 56  # stacks from a stem's centre to its furthest pair
_MIN_SPAN = 5  # between the two dinucleotides of a stack around a loop of three bases
_LOOP_COST = np.round(120 * np.log1p(np.arange(_MAX_DEPTH + 1)))[:, None].astype(np.float32)
_CANDIDATE_COUNT = 12
_MIN_STEM_GAIN = 200
_REPORTED_RANKS = [0, 1, 2, 5, _CANDIDATE_COUNT - 1]


def _build_stacking_table() -> NDArray[np.float32]:
    """Tabulate the gain of pairing any two dinucleotides, from the Turner parameters."""
    turner = np.full((NO_PAIR + 1, NO_PAIR + 1), _MISMATCH_GAIN, dtype=np.float32)
    turner[:NO_PAIR, :NO_PAIR] = -np.array(RNA.param().stack)[1:7, 1:7]
    first, second, third, fourth = np.indices((_LETTER_COUNT,) * 4)
    table: NDArray[np.float32] = turner[PAIR_TYPES[first, fourth], PAIR_TYPES[third, second]]
    return table.reshape(_LETTER_COUNT**2, -1)


_STACKING_GAINS = _build_stacking_table()
_ONE_HOT = np.eye(_LETTER_COUNT**2, dtype=np.float32)


@dataclass(frozen=True)
class Stems:
    """The strongest stems that share no column.

    Attributes
    ----------
    left, right
        The column indices of the pairs, with ``left[k] < right[k]`` and `left` ascending.
    strength
        The gains at `_REPORTED_RANKS` in kcal/mol, their logarithms, and four totals.
    """

    left: NDArray[np.intp]
    right: NDArray[np.intp]
    strength: Float64Array


def find_stems(codes: Codes) -> Stems:
    """Find the stems with the highest mean stacking gain over the rows."""
    row_count, column_count = codes.shape
    stacks = _compute_stacking_by_centre(codes)
    cumulative = np.zeros((len(stacks) + 1, stacks.shape[1]), dtype=np.float32)
    stacks.cumsum(axis=0, out=cumulative[1:])
    start_costs = cumulative + row_count * _LOOP_COST[: len(cumulative)]
    min_start_costs = np.minimum.accumulate(start_costs, axis=0)
    gains = cumulative - min_start_costs
    max_gains = gains.max(axis=0) / row_count

    centres = np.argsort(-max_gains, kind="stable")[:_CANDIDATE_COUNT]
    outer = gains[:, centres].argmax(axis=0)
    inner = (start_costs[:, centres] == min_start_costs[outer, centres]).argmax(axis=0)
    candidates = np.array([centres, inner, outer]).T[max_gains[centres] >= _MIN_STEM_GAIN]
    partners, retained_fractions = _select_disjoint_stems(candidates.tolist(), column_count)
    left = np.flatnonzero(partners > np.arange(column_count))

    ranked_gains = np.maximum(max_gains[centres[_REPORTED_RANKS]] / 100, 0)
    totals = [np.maximum(max_gains - level, 0).sum() / (100 * column_count) for level in (0, 500)]
    retained_gain = max_gains[centres[: len(retained_fractions)]] @ retained_fractions / 100
    totals += [retained_gain / column_count, np.log1p(retained_gain)]
    return Stems(
        left, partners[left], np.concatenate([ranked_gains, np.log1p(ranked_gains), totals])
    )


def _compute_stacking_by_centre(codes: Codes) -> NDArray[np.float32]:
    """Sum the stacking gains over the rows, as a depth x centre matrix.

    Entry (k, c) stacks the dinucleotides at ``c // 2 - k`` and ``(c + 1) // 2 + 5 + k``.
    """
    dimer_codes = (codes[:, :-1] * _LETTER_COUNT + codes[:, 1:]).T
    dimer_count = len(dimer_codes)
    depth = min(dimer_count // 2, _MAX_DEPTH)
    matrix = np.full(
        (dimer_count + depth, dimer_count + depth + 1), _PADDING_GAIN, dtype=np.float32
    )
    gains = _STACKING_GAINS.take(dimer_codes, axis=0).reshape(dimer_count, -1)
    matrix[depth:, :dimer_count] = (
        gains @ _ONE_HOT.take(dimer_codes, axis=0).reshape(dimer_count, -1).T
    )
    row_stride, column_stride = matrix.strides
    shape = (depth, dimer_count - _MIN_SPAN, 2)
    offset = depth * row_stride + _MIN_SPAN * column_stride
    strides = (column_stride - row_stride, row_stride + column_stride, column_stride)
    return np.ndarray(shape, matrix.dtype, matrix, offset, strides).reshape(depth, -1)


def _select_disjoint_stems(
    candidates: list[list[int]], column_count: int
) -> tuple[NDArray[np.intp], Float64Array]:
    """Greedily accept the stems of which at least 70% of the pairs are still available.

    Return each column's partner (-1 if unpaired) and the retained fraction of each stem.
    """
    partners, retained_fractions = [-1] * column_count, np.zeros(len(candidates))
    for rank, (centre, inner, outer) in enumerate(candidates):
        index_sum = centre + _MIN_SPAN + 1
        arm = range(centre // 2 - outer + 1, centre // 2 - inner + 2)
        unpaired_columns = [
            column for column in arm if partners[column] < 0 and partners[index_sum - column] < 0
        ]
        if len(unpaired_columns) >= 0.7 * len(arm):
            retained_fractions[rank] = len(unpaired_columns) / len(arm)
            for column in unpaired_columns:
                partners[column], partners[index_sum - column] = index_sum - column, column
    return np.array(partners), retained_fractions
