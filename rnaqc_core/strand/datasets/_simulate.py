"""Simulate windows, shuffled controls and genome screens."""

from collections.abc import Iterator
from dataclasses import replace

import numpy as np

from rnaqc_core.strand._alignment import (
    COMPLEMENT,
    GAP,
    UNKNOWN,
    Alignment,
    Placement,
    decode_rows,
    encode_rows,
    mirror_codes,
)
from rnaqc_core.strand._prepare import MAX_COLUMNS, MIN_COLUMNS
from rnaqc_core.strand.datasets._examples import SENSE_EXAMPLE_IDS, example_file
from rnaqc_core.strand.datasets._sample import create_generator
from rnaqc_core.strand.io._read import read

_BLOCK_ROWS, _BLOCK_COLUMNS = 4, 600
_BLOCK_SPACING = 1000  # bases from the start of one block to that of the next
_RNA_OFFSET = 200  # columns
_MUTATION_RATE = 0.15


def simulate_window(alignment: Alignment, *, seed: int = 0) -> Alignment:
    """Move the ends of a gene's alignment, as a sliding window would.

    Each end is either cropped by 5 to 20% or extended by 5 to 40 columns. The flanks are
    synthetic: the alignment's columns, sampled and complemented at random, so they match it in
    identity and GC content and carry no information on the strand.

    Parameters
    ----------
    alignment
        The alignment of an entire gene.
    seed
        The seed, which is combined with the alignment's id.

    Returns
    -------
    Alignment
        The window, with the same id and row names.
    """
    rng = create_generator(alignment.id, seed)
    codes = encode_rows(alignment.rows)
    for _ in range(2):
        length = codes.shape[1]
        if rng.random() < 0.5:
            crop_length = min(int(length * rng.uniform(0.05, 0.2)), length - MIN_COLUMNS)
            codes = codes[:, max(crop_length, 0) :]
        else:
            flank_length = min(rng.integers(5, 41), max(MAX_COLUMNS - length, 0))
            base_counts = (codes != GAP).sum(axis=0)
            candidates = np.flatnonzero(base_counts == base_counts.max())
            flank = codes[:, rng.choice(candidates, flank_length)]
            flank = np.where(rng.random(flank_length) < 0.5, flank, COMPLEMENT[flank])
            codes = np.hstack([flank, codes])
        codes = codes[:, ::-1]
    return Alignment(alignment.id, tuple(decode_rows(codes)), alignment.names)


def shuffle(alignment: Alignment, *, seed: int = 0) -> Alignment:
    """Permute the columns, which destroys any structure and preserves the base composition.

    Columns are permuted only within classes of the same gap pattern and the same conservation
    (invariant or not). Otherwise scattered gaps alone would identify a shuffled alignment.

    Parameters
    ----------
    alignment
        The alignment.
    seed
        The seed, which is combined with the alignment's id.

    Returns
    -------
    Alignment
        A copy with shuffled rows of upper-case RNA.
    """
    rng = create_generator(alignment.id, seed)
    codes = encode_rows(alignment.rows)
    max_codes = np.where(codes < GAP, codes, 0).max(axis=0)
    is_conserved = np.where(codes < GAP, codes, UNKNOWN).min(axis=0) == max_codes
    patterns = np.vstack([codes == GAP, is_conserved])
    classes = np.unique(patterns, axis=1, return_inverse=True)[1].ravel()
    random_order = np.lexsort([rng.random(classes.size), classes])
    shuffled_codes = np.empty_like(codes)
    shuffled_codes[:, np.argsort(classes, kind="stable")] = codes[:, random_order]
    return replace(alignment, rows=tuple(decode_rows(shuffled_codes)))


def simulate_screen(blocks: int, *, every: int = 4, seed: int = 0) -> Iterator[Alignment]:
    """Simulate MAF blocks of random, related DNA, with a real example RNA inserted in some.

    The background carries no biology. Each block's reference row is on a random genomic strand.

    Parameters
    ----------
    blocks
        The number of blocks, each of 600 columns and four rows; a block gives 13 windows.
    every
        The interval between the blocks that contain an RNA, starting with the first.
    seed
        The seed of the background and the strands.

    Yields
    ------
    Alignment
        A block. If it contains an RNA, its `tags` give the `RNA`, its `start` and `end`, and its
        genomic `strand`.
    """
    rng = np.random.default_rng(seed)
    rnas = [example for example in read(example_file()) if example.id in SENSE_EXAMPLE_IDS]
    names = [f"species{number}.chr1" for number in range(1, _BLOCK_ROWS + 1)]
    shape = (_BLOCK_ROWS, _BLOCK_COLUMNS)
    for index in range(blocks):
        ancestor = rng.integers(4, size=_BLOCK_COLUMNS)
        codes = np.where(rng.random(shape) < _MUTATION_RATE, rng.integers(4, size=shape), ancestor)
        codes, tags, start = codes.astype(np.uint8), {}, _BLOCK_SPACING * index
        if index % every == 0:
            rna, strand = rnas[index // every % len(rnas)], "+-"[rng.integers(2)]
            rna_codes = encode_rows(rna.rows[:_BLOCK_ROWS])
            rna_columns = slice(_RNA_OFFSET, _RNA_OFFSET + rna.columns)
            codes[:, rna_columns] = rna_codes if strand == "+" else mirror_codes(rna_codes)
            rna_start = start + _RNA_OFFSET
            rna_end = rna_start + np.count_nonzero(rna_codes[0] != GAP)
            tags = {"RNA": rna.id, "start": str(rna_start), "end": str(rna_end), "strand": strand}
        placement = Placement("chr1", start, start + int(np.count_nonzero(codes[0] != GAP)))
        block = Alignment(placement.label, tuple(decode_rows(codes)), names, placement, tags=tags)
        yield block.mirror() if rng.integers(2) else block
