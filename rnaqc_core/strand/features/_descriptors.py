"""The descriptors of Reiche and Stadler (2007), which are the features of the ``paper`` model."""

from collections.abc import Sequence
from functools import lru_cache

import numpy as np
import RNA

from rnaqc_core.strand._alignment import Codes, compute_mean_identity, decode_rows, mirror_codes
from rnaqc_core.strand.features._extract import Features
from rnaqc_core.strand.features._fold import NO_PAIR, PAIR_TYPES, WOBBLE_TYPES, fold_consensus
from rnaqc_core.typing import Float64Array

#: Measured on each strand; the SVM receives the differences between the strands.
STRAND_DESCRIPTORS = ("meanmfe", "meanz", "consmfe", "sci")
#: The columns of :func:`compute_descriptors`. The last three are the same for both strands.
DESCRIPTOR_COLUMNS = (
    *(f"{name}_{strand}" for strand in ("plus", "minus") for name in STRAND_DESCRIPTORS),
    "rows",
    "identity",
    "lambda_gu",
)

_SHUFFLE_COUNT = 50
_MAX_VALID_Z_SCORE = 1e6
_MIN_SD = 0.1
# Loading the regression takes 30 ms, so sequences share a fold compound, which holds 32,767 nt.
_SEQUENCES_PER_COMPOUND = 80


def compute_descriptors(alignments: Sequence[Codes]) -> Float64Array:
    """Fold every row and the consensus on both strands; return alignments x descriptors."""
    strands = [strand for codes in alignments for strand in (codes, mirror_codes(codes))]
    sequences = [row.replace("-", "") for strand in strands for row in decode_rows(strand)]
    energies = np.array([RNA.fold(sequence)[1] for sequence in sequences])
    z_scores = compute_z_scores(sequences, energies)

    values = np.empty((len(strands), len(STRAND_DESCRIPTORS)))
    wobble_percent = np.empty(len(strands))
    start = 0
    for index, strand in enumerate(strands):
        rows = slice(start, start := start + len(strand))
        fold = fold_consensus(strand, exhaustive=True)
        mean_energy = energies[rows].mean()
        sci = fold.energy / mean_energy if mean_energy else 0
        values[index] = mean_energy, z_scores[rows].mean(), fold.energy, sci
        pair_types = PAIR_TYPES[strand[:, fold.left], strand[:, fold.right]]
        pair_count = max((pair_types != NO_PAIR).sum(), 1)
        wobble_percent[index] = 100 * np.isin(pair_types, WOBBLE_TYPES).sum() / pair_count

    shapes = np.reshape(
        [(len(codes), compute_mean_identity(codes)) for codes in alignments], (-1, 2)
    )
    lambda_gu = wobble_percent[::2] + wobble_percent[1::2]
    return np.column_stack([values[::2], values[1::2], shapes, lambda_gu])


def build_descriptor_features(
    descriptors: Float64Array, *, names: Sequence[str] = STRAND_DESCRIPTORS
) -> Features:
    """Convert `descriptors` to the SVM's inputs, with the strand differences of `names`."""
    count = len(STRAND_DESCRIPTORS)
    plus, minus, shared = np.split(descriptors, [count, 2 * count], axis=1)
    differences = (plus - minus)[:, [STRAND_DESCRIPTORS.index(name) for name in names]]
    strands = np.stack([np.hstack([sign * differences, shared]) for sign in (1, -1)], axis=1)
    structure = np.hstack([np.maximum(plus, minus), np.minimum(plus, minus), shared])
    return Features(strands.astype(np.float32), structure, np.ones(strands.shape[2]))


def compute_z_scores(sequences: Sequence[str], energies: Float64Array) -> Float64Array:
    """Standardise each folding energy against random sequences of the same composition.

    ViennaRNA's regression gives the mean and SD for 50 to 400 nt of typical composition.
    Outside that range it returns 1e7, and the sequence is shuffled and folded instead.
    """
    z_scores = np.empty(len(sequences))
    for offset in range(0, len(sequences), _SEQUENCES_PER_COMPOUND):
        batch = sequences[offset : offset + _SEQUENCES_PER_COMPOUND]
        # With dangling ends, ViennaRNA would include one base of each adjacent sequence.
        compound = RNA.fold_compound("".join(batch), RNA.md(dangles=0), RNA.OPTION_EVAL_ONLY)
        compound.zsc_filter_init(100.0)
        end = 0
        for index, sequence in enumerate(batch, start=offset):
            start, end = end + 1, end + len(sequence)
            z_scores[index] = compound.zsc_compute_raw(start, end, round(100 * energies[index]))[0]
            if not abs(z_scores[index]) < _MAX_VALID_Z_SCORE:
                mean, sd = _estimate_null_energy("".join(sorted(sequence)))
                z_scores[index] = (energies[index] - mean) / sd
    return z_scores


@lru_cache(maxsize=4096)
def _estimate_null_energy(bases: str) -> tuple[float, float]:
    """Estimate the mean and SD of the folding energy from seeded shuffles of `bases`."""
    rng = np.random.default_rng(0)
    energies = [RNA.fold("".join(rng.permutation(list(bases))))[1] for _ in range(_SHUFFLE_COUNT)]
    return float(np.mean(energies)), max(float(np.std(energies, ddof=1)), _MIN_SD)
