"""Features of a set of base pairs, from either the stem scan or the consensus structure."""

from dataclasses import dataclass

import numpy as np
from numpy.typing import NDArray

from rnaqc_core.strand._alignment import U
from rnaqc_core.strand.features._fold import NO_PAIR, PAIR_TYPES
from rnaqc_core.strand.features._profile import BASES, CONSERVATION, Profile, sum_bins
from rnaqc_core.typing import Float64Array

type Indices = NDArray[np.intp]

_UNPAIRED, _OPENING, _CLOSING = range(3)
_MAX_DISTANCE = 8
_ONE_HOT_TYPES = np.eye(NO_PAIR + 1)
_TYPE_COMBINATIONS = np.triu_indices(NO_PAIR + 1)
_STEM_LOOP_TRACKS = np.array([0, 1, 2, 3, CONSERVATION])
# Distances from the apical loop, which delimit a microRNA's mature arms and lower stem.
_ARM_EDGES = np.array([0, 3, 7, 12, 17, 22, 27, 33, 42])
_STEM_BASE_EDGES = np.array([-6, -2, 1, 4, 7, 12])
_TERMINATOR_STEM_LENGTHS = np.arange(4, 16, 2)[:, None]
_TAIL_LENGTH = 7
_PSEUDOCOUNT = 3  # added to the number of pairs in denominators


def _build_context_table() -> Float64Array:
    """Tabulate context flags by the state of, and distance to, the paired column on each side."""
    shape = (3, 3, _MAX_DISTANCE + 1, _MAX_DISTANCE + 1)
    previous_state, next_state, previous_distance, next_distance = np.indices(shape).reshape(4, -1)
    is_unpaired = previous_distance > 0
    loops = [
        is_unpaired & (previous_state == first) & (next_state == second)
        for first in range(3)
        for second in range(3)
    ]
    is_hairpin, is_5_prime_arm, is_3_prime_arm = loops[5], loops[4], loops[8]
    is_after_helix = is_unpaired & (previous_state == _CLOSING)
    is_before_helix = is_unpaired & (next_state == _OPENING)
    flags = [~is_unpaired & (previous_state == state) for state in (_OPENING, _CLOSING)]
    flags += [loops[index] for index in (1, 4, 5, 6, 7, 8)]
    for distance, is_flank in (
        (previous_distance, is_after_helix),
        (next_distance, is_before_helix),
    ):
        flags += [mask & (distance == step) for mask in (is_hairpin, is_flank) for step in (1, 2)]
        flags += [is_flank & (distance > 2) & (distance < _MAX_DISTANCE)]
        flags += [is_arm & (distance == 1) for is_arm in (is_5_prime_arm, is_3_prime_arm)]
    return np.array(flags, dtype=float).T.reshape(*shape, -1)


_CONTEXTS = _build_context_table()


@dataclass(frozen=True)
class Pairing:
    """One strand's base pairs, with the lookup arrays that several feature groups use.

    Attributes
    ----------
    profile, strand
        The alignment's profile, and the index of the strand in it.
    left, right
        The column indices of the pairs, with ``left[k] < right[k]`` and `left` ascending.
    states
        For each column, and one sentinel at the end: `_UNPAIRED`, `_OPENING` or `_CLOSING`.
    next_paired
        For each column, the index of the first paired column at or after it.
    type_frequencies
        Pairs x pair types: the fraction of the rows that have each type.
    """

    profile: Profile
    strand: int
    left: Indices
    right: Indices
    states: Indices
    next_paired: Indices
    type_frequencies: Float64Array


def build_pairing(profile: Profile, strand: int, left: Indices, right: Indices) -> Pairing:
    """Build the lookup arrays for the pairs `left` and `right` on one strand."""
    length, codes = profile.column_count, profile.codes[strand]
    states = np.zeros(length + 1, dtype=np.intp)
    states[left], states[right] = _OPENING, _CLOSING
    next_paired = np.minimum.accumulate(np.where(states, np.arange(length + 1), length)[::-1])[::-1]
    pair_types = PAIR_TYPES[codes.take(left, axis=1), codes.take(right, axis=1)]
    type_frequencies = _ONE_HOT_TYPES.take(pair_types, axis=0).sum(axis=0) / len(codes)
    return Pairing(profile, strand, left, right, states, next_paired, type_frequencies)


def compute_coarse_features(pairing: Pairing) -> dict[str, Float64Array]:
    """Compute the features that tolerate an approximate structure: pairs, k-mers and stem-loops."""
    frequencies, column_count = pairing.type_frequencies, pairing.profile.column_count
    is_paired = pairing.states[:-1] > 0
    unpaired_bases = pairing.profile.tracks[pairing.strand, :, BASES] * ~is_paired[:, None]
    dimers = (unpaired_bases[:-2, :, None] * unpaired_bases[1:-1, None]).reshape(-1, 16)
    trimers = dimers.T @ unpaired_bases[2:] / column_count
    is_stacked = _find_stacked_pairs(pairing)
    stacks = frequencies[:-1][is_stacked].T @ frequencies[1:][is_stacked]
    substitutions = (frequencies.T @ frequencies)[_TYPE_COMBINATIONS]
    fifth_starts = np.arange(5) * column_count // 5
    return {
        "paired fifths": np.add.reduceat(is_paired, fifth_starts) / column_count,
        "unpaired 2-mers": np.sqrt(trimers.sum(axis=1)),
        "unpaired 3-mers": np.sqrt(trimers),
        "stacks": np.sqrt(stacks / (len(frequencies) + _PSEUDOCOUNT)),
        "substitutions": np.sqrt(substitutions / (len(frequencies) + _PSEUDOCOUNT)),
        **_measure_stem_loops(pairing),
    }


def compute_loop_features(pairing: Pairing) -> dict[str, Float64Array]:
    """Compute the features that need exact helix ends: loop composition and closing pairs."""
    left, right, states = pairing.left, pairing.right, pairing.states
    frequencies, column_count = pairing.type_frequencies, pairing.profile.column_count
    indices, next_paired = np.arange(column_count), pairing.next_paired[:-1]
    previous_paired = np.maximum.accumulate(np.where(states[:-1], indices, -1))
    distances = (
        np.minimum(indices - previous_paired, _MAX_DISTANCE),
        np.minimum(next_paired - indices, _MAX_DISTANCE),
    )
    contexts = _CONTEXTS[states[previous_paired], states[next_paired], *distances]
    counts = contexts.sum(axis=0)

    is_inner_end, is_outer_end = np.ones((2, len(left)), dtype=bool)
    is_inner_end[:-1] = is_outer_end[1:] = ~_find_stacked_pairs(pairing)
    is_hairpin = pairing.next_paired[left + 1] == right
    is_outer_end &= (left > 0) & (right < column_count - 1)
    bases = pairing.profile.tracks[pairing.strand, :, BASES]
    mismatches = [
        bases[left[mask] + step].T @ bases[right[mask] - step]
        for mask, step in ((is_hairpin, 1), (is_inner_end & ~is_hairpin, 1), (is_outer_end, -1))
    ]
    position_masks = np.array([np.ones(len(left)), is_inner_end, is_outer_end, is_hairpin])
    return {
        "loop sizes": np.sqrt(counts / column_count),
        "bases by loop": pairing.profile.centred[pairing.strand].T @ contexts / np.sqrt(counts + 2),
        "pairs by position": np.sqrt(position_masks @ frequencies / (len(left) + _PSEUDOCOUNT)),
        "terminal mismatches": np.sqrt(mismatches),
    }


def compute_support_features(pairing: Pairing) -> Float64Array:
    """Measure the rows' support for the pairs (mismatches, covariation) and their topology."""
    frequencies, left, right = pairing.type_frequencies, pairing.left, pairing.right
    denominator, column_count = len(frequencies) + _PSEUDOCOUNT, pairing.profile.column_count
    totals = frequencies.sum(axis=0) / denominator
    canonical = frequencies[:, :NO_PAIR]
    covariation = np.square(canonical.sum(axis=1)).sum() - np.square(canonical).sum()
    conservation = pairing.profile.centred[pairing.strand, :, CONSERVATION]
    crossing_count = np.count_nonzero((right[:-1] < right[1:]) & (left[1:] < right[:-1]))
    return np.array(
        [
            len(frequencies) / column_count,
            totals[NO_PAIR],
            totals[2] + totals[3],
            covariation / denominator,
            conservation @ (pairing.states[:-1] > 0) / np.sqrt(denominator),
            conservation[left] @ conservation[right] / np.sqrt(denominator),
            (right - left).sum() / (denominator * column_count),
            crossing_count / denominator,
            np.count_nonzero(_find_stacked_pairs(pairing)) / denominator,
        ]
    )


def _find_stacked_pairs(pairing: Pairing) -> NDArray[np.bool_]:
    """Mark each pair, except the last, that the next pair stacks on directly."""
    left, right = pairing.left, pairing.right
    is_stacked: NDArray[np.bool_] = (left[1:] - left[:-1] == 1) & (right[:-1] - right[1:] == 1)
    return is_stacked


def _measure_stem_loops(pairing: Pairing) -> dict[str, Float64Array]:
    """Measure the longest unbranched stem-loop, the first and last ones, and terminators."""
    left, right, column_count = pairing.left, pairing.right, pairing.profile.column_count
    cumulative = pairing.profile.cumulative[pairing.strand].take(_STEM_LOOP_TRACKS, axis=1)
    apical_pairs = np.flatnonzero(pairing.next_paired[left + 1] == right)
    if not apical_pairs.size:
        sizes = {"stem-loops": 6, "terminator": 3}
        for name, edges in (("arms", _ARM_EDGES), ("stem bases", _STEM_BASE_EDGES)):
            sizes[name] = 2 * (len(edges) - 1) * len(_STEM_LOOP_TRACKS)
        return {name: np.zeros(size) for name, size in sizes.items()}

    is_stem_start = np.ones(len(left), dtype=bool)
    is_stem_start[1:] = pairing.next_paired[right[1:] + 1] != right[:-1]
    stem_starts = np.maximum.accumulate(np.where(is_stem_start, np.arange(len(left)), 0))
    basal_pairs = stem_starts[apical_pairs]
    lengths = apical_pairs - basal_pairs + 1
    longest_apex = apical_pairs[lengths.argmax()]
    loop_start, loop_end = left[longest_apex], right[longest_apex]
    density = 30 * len(apical_pairs) / column_count
    position = (loop_start + loop_end) / column_count - 1
    start, end = left[basal_pairs[0]], right[basal_pairs[-1]]
    arm_edges = np.array([loop_start + 1 - _ARM_EDGES, loop_end + _ARM_EDGES])
    base_edges = np.array([start + 1 - _STEM_BASE_EDGES, end + _STEM_BASE_EDGES])
    summary = [lengths.max(), lengths[0], lengths[-1], len(left), density, position]
    return {
        "stem-loops": np.array(summary),
        "terminator": _score_terminator(pairing, apical_pairs, basal_pairs),
        "arms": sum_bins(cumulative, arm_edges),
        "stem bases": sum_bins(cumulative, base_edges),
    }


def _score_terminator(
    pairing: Pairing, apical_pairs: Indices, basal_pairs: Indices
) -> Float64Array:
    """Score the best GC-rich hairpin that is followed by a run of U, anywhere and at the 3' end."""
    column_count = pairing.profile.column_count
    cumulative_u = pairing.profile.tracks[pairing.strand, :, U].cumsum()
    cumulative_gc = (pairing.type_frequencies[:, 0] + pairing.type_frequencies[:, 1]).cumsum()
    outer_pairs = np.maximum(basal_pairs, apical_pairs - _TERMINATOR_STEM_LENGTHS)
    stem_ends = pairing.right[outer_pairs]
    tail_ends = np.minimum(stem_ends + _TAIL_LENGTH, column_count - 1)
    u_fractions = (cumulative_u[tail_ends] - cumulative_u[stem_ends]) / _TAIL_LENGTH
    scores = u_fractions * np.minimum(cumulative_gc[apical_pairs] - cumulative_gc[outer_pairs], 6)
    is_terminal = stem_ends > column_count - 25
    variants = scores, scores * u_fractions * is_terminal, scores * u_fractions**2
    return np.array([variant.max() for variant in variants])
