"""Sample small alignments from a family, for training and testing."""

import zlib

import numpy as np

from rnaqc_core.errors import RnaqcError
from rnaqc_core.strand._alignment import (
    GAP,
    Alignment,
    Codes,
    compute_mean_identity,
    compute_row_identities,
    decode_rows,
    encode_rows,
    mirror_codes,
)
from rnaqc_core.strand._prepare import MAX_COLUMNS, MAX_ROWS, MIN_COLUMNS, MIN_TRAINING_IDENTITY

_MAX_IDENTITY = 99.5  # percent
_MIN_ANCHOR_IDENTITY = 0.55
_ATTEMPTS_PER_ALIGNMENT = 4


def sample_alignments(family: Alignment, count: int, *, seed: int = 0) -> list[Alignment]:
    """Sample small alignments from a family, like those that a genome screen yields.

    Each has 2 to 6 rows, 40 to 400 columns and at least 60% identity. The rows are realigned
    with Kalign on a random strand and then restored to sense: aligners insert gaps
    asymmetrically, so aligning on the sense strand would leak the label.

    Parameters
    ----------
    family
        An alignment whose rows read in the RNA's direction, such as an Rfam seed.
    count
        The number of alignments. Fewer are returned if the rows are too divergent or too short.
    seed
        The seed, which is combined with the family's id.

    Returns
    -------
    list of Alignment
        Sense alignments, named ``<family>_<number>``.
    """
    rng = create_generator(family.id, seed)
    family_codes = encode_rows(family.rows)
    samples: list[Alignment] = []
    for _ in range(count * _ATTEMPTS_PER_ALIGNMENT if len(family_codes) > 1 else 0):
        codes = _sample_related_rows(family_codes, rng)
        if len(codes) < 2:
            continue
        codes = _realign_rows(codes, rng)
        if (
            MIN_COLUMNS <= codes.shape[1] <= MAX_COLUMNS
            and MIN_TRAINING_IDENTITY <= compute_mean_identity(codes) <= _MAX_IDENTITY
        ):
            samples.append(Alignment(f"{family.id}_{len(samples)}", tuple(decode_rows(codes))))
        if len(samples) == count:
            break
    return samples


def create_generator(name: str, seed: int) -> np.random.Generator:
    """Seed a generator from `name` and `seed`, so results are independent of order and jobs."""
    return np.random.default_rng([seed, zlib.crc32(name.encode())])


def _sample_related_rows(codes: Codes, rng: np.random.Generator) -> Codes:
    """Sample an anchor row and rows similar to it, cropped if the anchor is too long.

    In a diverse family, uniformly sampled rows seldom reach 60% identity.
    """
    anchor = codes[rng.integers(len(codes))]
    if (base_indices := np.flatnonzero(anchor != GAP)).size > MAX_COLUMNS:
        length = rng.integers(100, 250)
        start = rng.integers(base_indices.size - length)
        columns = slice(base_indices[start], base_indices[start + length])
        codes, anchor = codes[:, columns], anchor[columns]
    identities = compute_row_identities(codes, anchor)
    candidates = np.flatnonzero((identities >= _MIN_ANCHOR_IDENTITY) & (identities < 1))
    row_indices = rng.permutation(candidates)[: rng.integers(1, MAX_ROWS)]
    rows = np.vstack([anchor, codes[row_indices]])
    return rows.compress((rows < GAP).sum(axis=1) >= MIN_COLUMNS // 2, axis=0)


def _realign_rows(codes: Codes, rng: np.random.Generator) -> Codes:
    """Realign the rows with Kalign on a random strand; return them on the input strand."""
    try:
        import kalign
    except ImportError:
        raise RnaqcError(
            "sampling alignments needs kalign-python, which has no Windows build; use WSL there"
        ) from None

    is_mirrored = rng.random() < 0.5
    rows = decode_rows(mirror_codes(codes) if is_mirrored else codes)
    codes = encode_rows(kalign.align([row.replace("-", "") for row in rows], seq_type="rna"))
    return mirror_codes(codes) if is_mirrored else codes
