"""Features of the sequence alone: composition, conservation, ends and motifs."""

import numpy as np

from rnaqc_core.strand._alignment import LETTERS
from rnaqc_core.strand.features._profile import (
    BASES,
    CONSERVATION,
    CONSERVED_BASES,
    Profile,
    sum_bins,
)
from rnaqc_core.typing import Float64Array

_MOTIF_FAMILIES = {
    "C box": ["RUGAUGA", "UGAUGA", "UGA"],
    "D box": ["CUGA", "UCUGA", "GUCUGA"],
    "H, ACA and CAB boxes": ["ANANNA", "ANAGNA", "ACANNN", "ACA", "UGAG"],
    "terminator tail": ["UUUU", "UUUUUU", "UUUUUUUU"],
    "ribosome binding": ["AGGAGG", "AAGGAG", "GGAG", "AGGA", "ANGGA", "AUG", "GGAGNNNNNNNAUG"],
    "tetraloops": ["CUUCGG", "GAAA"],
    "tRNA's D and T arms": ["URGYNNARNNGG", "GGUUCRANYCC"],
    "microRNA processing": ["UGUG", "CNNC"],
    "splicing": ["AUUUUUG", "GURAGU", "YYYYYYNYAG"],
    "other signals": ["AAUAAA", "UAUAAU", "UAUUUAU"],
    "repeats": ["AAAAA", "GGG", "UGUGUG", "CUCUCU"],
}
_MOTIFS = [motif for family in _MOTIF_FAMILIES.values() for motif in family]
_MAX_MOTIF_LENGTH = max(map(len, _MOTIFS))
_AMBIGUITY_CODES = {"R": "AG", "Y": "CU", "N": ""}
_MOTIF_WEIGHTS = np.array(
    [
        [
            base in _AMBIGUITY_CODES.get(letter, letter)
            for letter in motif.ljust(_MAX_MOTIF_LENGTH, "N")
            for base in "ACGU"
        ]
        for motif in _MOTIFS
    ],
    dtype=np.float32,
)
_MAX_MATCH_COUNTS = np.array(
    [[len(motif) - motif.count("N")] for motif in _MOTIFS], dtype=np.float32
)
_MISMATCH_PENALTY = 1.5
# Ordered motif pairs: the two boxes of a snoRNA, and the D and T arms of a tRNA.
_FIRST_BOXES = [_MOTIFS.index(motif) for motif in ("RUGAUGA", "RUGAUGA", "ANAGNA", "URGYNNARNNGG")]
_SECOND_BOXES = [_MOTIFS.index(motif) for motif in ("CUGA", "UCUGA", "ACA", "GGUUCRANYCC")]
_MIN_BOX_DISTANCE = 22

_END_EDGES = np.array([0, 1, 2, 3, 4, 6, 9, 14, 22])
_CORE_WIDTHS = (8, 22)  # a protein's binding site, and a mature microRNA


def compute_sequence_features(profile: Profile) -> dict[str, Float64Array]:
    """Compute the feature groups of both strands; the first axis of each is the strand."""
    column_count = profile.column_count
    ends = np.array([_END_EDGES, column_count - _END_EDGES])
    return {
        **_compute_composition(profile),
        "ends": sum_bins(profile.cumulative, ends),
        "sixths": sum_bins(profile.cumulative, np.arange(7) * column_count // 6),
        **_match_motifs(profile),
        **{f"core {width}": _measure_conserved_core(profile, width) for width in _CORE_WIDTHS},
    }


def _compute_composition(profile: Profile) -> dict[str, Float64Array]:
    """Compute base and k-mer frequencies, unweighted and weighted by conservation."""
    column_count, letter_count = profile.column_count, len(LETTERS)
    codes = profile.codes[0].astype(np.intp)
    dimer_codes = codes[:, :-1] * letter_count + codes[:, 1:]
    tetramer_codes = dimer_codes[:, :-2] * letter_count**2 + dimer_codes[:, 2:]
    counts = np.bincount(tetramer_codes.ravel(), minlength=letter_count**4)
    forward_frequencies = counts.reshape((letter_count,) * 4)[:4, :4, :4, :4] / codes.size
    tetramers = np.array([forward_frequencies, forward_frequencies.T[::-1, ::-1, ::-1, ::-1]])

    bases, conserved = profile.tracks[..., BASES], profile.tracks[..., CONSERVED_BASES]
    base_set_codes = ((bases > 0) @ np.array([1, 2, 4, 8])) + np.array([[0], [16]])
    conserved_dimers = (conserved[:, :-1, :, None] * conserved[:, 1:, None]).reshape(2, -1, 16)
    conserved_trimers = conserved_dimers[:, :-1].mT @ conserved[:, 2:] / column_count
    spaced_dimers = [bases[:, :-gap].mT @ bases[:, gap:] for gap in (2, 3)]
    return {
        "bases": profile.tracks[:, 0] - profile.centred[:, 0],
        "2-mers": np.sqrt(tetramers.reshape(2, 16, 16).sum(axis=2)),
        "4-mers": np.sqrt(tetramers),
        "spaced 2-mers": np.sqrt(np.concatenate(spaced_dimers, axis=1) / column_count),
        "bases of a column": np.sqrt(
            np.bincount(base_set_codes.ravel(), minlength=32).reshape(2, 16) / column_count
        ),
        "conserved 2-mers": np.sqrt(conserved_trimers.sum(axis=2)),
        "conserved 3-mers": np.sqrt(conserved_trimers),
    }


def _match_motifs(profile: Profile) -> dict[str, Float64Array]:
    """Score the motifs at each column, and summarise the scores by region and by box pair."""
    length = profile.column_count
    bases = np.zeros((2, length + _MAX_MOTIF_LENGTH, 4), dtype=np.float32)
    bases[:, :length] = profile.tracks[..., BASES]
    shape = (2, length, 4 * _MAX_MOTIF_LENGTH)
    windows = np.ndarray(shape, bases.dtype, bases, strides=bases.strides)
    scores = np.exp(_MISMATCH_PENALTY * (_MOTIF_WEIGHTS @ windows.copy().mT - _MAX_MATCH_COUNTS))

    # Start and end of each region: all columns, the outer thirds, and the two ends.
    third = length // 3
    edges = [0, length, 0, third, length - third - 4, length, 0, 15, length - 18]
    # reduceat rejects an index of `length`; no motif fits in the last column anyway.
    region_maxima = np.maximum.reduceat(scores, np.minimum(edges, length - 1), axis=2)[..., ::2]
    upstream_maxima = np.maximum.accumulate(scores[:, _FIRST_BOXES, :-_MIN_BOX_DISTANCE], axis=2)
    box_pair_scores = upstream_maxima * scores[:, _SECOND_BOXES, _MIN_BOX_DISTANCE:]
    return {
        "best motifs": region_maxima,
        "motif density": np.log(scores.sum(axis=2) / length),
        "box pairs": box_pair_scores.max(axis=2),
    }


def _measure_conserved_core(profile: Profile, width: int) -> Float64Array:
    """Compute the composition, end bases and position of the most conserved `width` columns."""
    window_sums = profile.cumulative[:, width:] - profile.cumulative[:, :-width]
    window_count = window_sums.shape[1]
    weights = np.exp(1.5 * window_sums[:, None, :, CONSERVATION])
    weights /= weights.sum(axis=2, keepdims=True)
    bases = profile.tracks[..., BASES]
    parts = window_sums[..., BASES], bases[:, :window_count], bases[:, -window_count:]
    positions = (np.arange(window_count)[:, None] + 0.5) / window_count
    return np.concatenate([weights @ part for part in (*parts, positions)], axis=2)
