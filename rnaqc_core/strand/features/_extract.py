"""Assemble the feature vectors of the ``default`` and ``fast`` models.

Stored weights depend on the order and the values of the features.
"""

from collections.abc import Iterable, Sequence
from dataclasses import dataclass

import numpy as np
from numpy.typing import NDArray

from rnaqc_core.strand._alignment import GAP, A, C, Codes, G, U, compute_mean_identity
from rnaqc_core.strand.features._fold import fold_consensus
from rnaqc_core.strand.features._profile import BASES, Profile
from rnaqc_core.strand.features._sequence import compute_sequence_features
from rnaqc_core.strand.features._stems import find_stems
from rnaqc_core.strand.features._structure import (
    build_pairing,
    compute_coarse_features,
    compute_loop_features,
    compute_support_features,
)
from rnaqc_core.typing import Float32Array, Float64Array

_GROUP_PRIOR_VARIANCE = 30
_ENERGY_PRIOR_FACTOR = 5.0


@dataclass(frozen=True)
class Features:
    """The features of one or more alignments.

    Attributes
    ----------
    strands
        Alignments x 2 x features: the same measurements on the input strand and on its reverse
        complement. They determine D.
    structure
        Alignments x features: strand-symmetric measures of stability. They determine
        `structured`. K-mers and motifs are excluded: in those, any DNA differs from its shuffle.
    prior_scales
        The relative prior standard deviation of the weight of each feature in `strands`.
    """

    strands: Float32Array
    structure: Float64Array
    prior_scales: Float64Array

    def __getitem__(self, index: NDArray[np.bool_] | NDArray[np.intp]) -> Features:
        return Features(self.strands[index], self.structure[index], self.prior_scales)


def concatenate_features(parts: Sequence[Features]) -> Features:
    """Concatenate features along the alignment axis."""
    strands = np.concatenate([part.strands for part in parts])
    structure = np.concatenate([part.structure for part in parts])
    return Features(strands, structure, parts[0].prior_scales)


def compute_scan_features(codes: Codes, profile: Profile) -> Features:
    """Compute the features of one alignment that need no folding."""
    sequence_features = compute_sequence_features(profile)
    identity, gap_fraction = compute_mean_identity(codes), np.mean(codes == GAP)
    shape = [np.log(profile.column_count), len(codes), identity, gap_fraction]
    groups, stability = [], []
    for strand in range(2):
        stems = find_stems(profile.codes[strand])
        pairing = build_pairing(profile, strand, stems.left, stems.right)
        coarse, support = compute_coarse_features(pairing), compute_support_features(pairing)
        sequence = [values[strand] for values in sequence_features.values()]
        groups.append([stems.strength, support, *coarse.values(), *sequence, np.array(shape[:3])])
        stability.append(np.concatenate([stems.strength[5:], support, coarse["stem-loops"][:1]]))

    frequencies = sequence_features["bases"][0, BASES]
    composition = [
        frequencies[C] + frequencies[G],
        abs(frequencies[A] - frequencies[U]),
        abs(frequencies[C] - frequencies[G]),
    ]
    structure = np.concatenate([_combine_strands(stability), shape, composition])
    return Features(_flatten_groups(groups), structure[None], _compute_prior_scales(groups[0]))


def add_fold_features(scan_features: Features, profile: Profile) -> Features:
    """Append the features of each strand's consensus structure to `scan_features`."""
    groups, stability, length = [], [], profile.column_count
    for strand in range(2):
        fold = fold_consensus(profile.codes[strand])
        pairing = build_pairing(profile, strand, fold.left, fold.right)
        coarse, support = compute_coarse_features(pairing), compute_support_features(pairing)
        gain = max(-fold.energy, 0)
        energy = [gain / length, fold.covariation / length, len(fold.left) / length]
        energy += [np.log1p(gain), gain, gain / np.sqrt(length), fold.covariation]
        loops = compute_loop_features(pairing)
        groups.append([np.array(energy), support, *coarse.values(), *loops.values()])
        stability.append(np.concatenate([energy[:4], support[1:6], coarse["stem-loops"][[0, 4]]]))

    prior_scales = _compute_prior_scales(groups[0])
    prior_scales[: len(groups[0][0])] *= _ENERGY_PRIOR_FACTOR
    return Features(
        np.concatenate([scan_features.strands, _flatten_groups(groups)], axis=2),
        np.concatenate([scan_features.structure, _combine_strands(stability)[None]], axis=1),
        np.concatenate([scan_features.prior_scales, prior_scales]),
    )


def _flatten_groups(groups_by_strand: list[list[Float64Array]]) -> Float32Array:
    """Flatten each strand's feature groups into an array of shape 1 x 2 x features."""
    values = [group for groups in groups_by_strand for group in groups]
    return np.concatenate(values, axis=None, dtype=np.float32).reshape(1, 2, -1)


def _compute_prior_scales(groups: Iterable[Float64Array]) -> Float64Array:
    """Give each group the same total prior variance, so that large groups do not dominate."""
    sizes = np.array([group.size for group in groups])
    return np.repeat(np.sqrt(_GROUP_PRIOR_VARIANCE / sizes), sizes)


def _combine_strands(values_by_strand: Sequence[Float64Array]) -> Float64Array:
    """Make values strand-symmetric: their elementwise maximum, then their minimum."""
    return np.concatenate([np.maximum(*values_by_strand), np.minimum(*values_by_strand)])
