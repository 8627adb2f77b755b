"""Sliding windows, with the defaults and filters of RNAz's ``rnazWindow.pl``."""

import re
from collections import Counter
from collections.abc import Iterable, Iterator
from dataclasses import replace

import numpy as np

from rnaqc_core.errors import InputError
from rnaqc_core.strand._alignment import (
    GAP,
    Alignment,
    Placement,
    compute_mean_identity,
    count_bases,
    encode_rows,
    to_ascii_matrix,
)
from rnaqc_core.strand._prepare import (
    MIN_COLUMNS,
    PreparedAlignment,
    prepare_alignment,
    reject_alignment,
)

#: The default number of columns in a window.
WINDOW = 120
#: The default number of columns from the start of one window to that of the next.
STEP = 40

_MIN_WINDOW_COLUMNS = 50
_MAX_GAP_FRACTION = 0.25
_MAX_MASKED_FRACTION = 0.1
_MIN_IDENTITY = 50  # percent
_NAME_WITH_RANGE = re.compile(r"(.+)/([1-9]\d{0,14})-([1-9]\d{0,14})")


def slide(alignment: Alignment, *, size: int = WINDOW, step: int = STEP) -> Iterator[Alignment]:
    """Cut an alignment into overlapping windows; the last one ends at the last column.

    Parameters
    ----------
    alignment
        An alignment of any length. One of at most `size` columns gives a single window.
    size
        The number of columns in a window, at least 40.
    step
        The number of columns from one window to the next, at least 1.

    Yields
    ------
    Alignment
        A window. Its `placement` comes from the MAF coordinates, or from a first row named
        ``accession/start-end``; otherwise it counts from the first base of that row.
    """
    if size < MIN_COLUMNS or step < 1:
        raise InputError(
            f"windows need a size of {MIN_COLUMNS} columns or more and a step of 1 or more, "
            f"got size {size} and step {step}"
        )
    if not alignment.rows:
        yield alignment
        return
    reference, last_start = alignment.rows[0], max(alignment.columns - size, 0)
    parent_placement = alignment.placement or _infer_placement(alignment)
    base_offset = previous_start = 0
    for start in [*range(0, last_start, step), last_start]:
        base_offset += count_bases(reference[previous_start:start])
        previous_start = start
        rows = [row[start : start + size] for row in alignment.rows]
        placement = _slice_placement(parent_placement, base_offset, count_bases(rows[0]))
        if alignment.placement:
            name = placement.label
        else:
            name = f"{alignment.id}:{start + 1}-{start + len(rows[0])}"
            # Lower case marks repeats only in MAF.
            rows = [row.upper() for row in rows]
        yield replace(alignment, id=name, rows=rows, placement=placement)


def expand_windows(
    alignments: Iterable[Alignment], sliding: tuple[int, int] | None
) -> Iterator[Alignment]:
    """Yield each alignment's windows of `sliding` (size, step), or the alignment if it is None."""
    if sliding is None:
        yield from alignments
        return
    size, step = sliding
    for alignment in _rename_duplicate_references(alignments):
        yield from slide(alignment, size=size, step=step)


def prepare_window(window: Alignment) -> PreparedAlignment:
    """Apply RNAz's row and window filters, then :func:`prepare_alignment`."""
    codes = encode_rows(window.rows)
    is_base = codes != GAP
    base_counts = is_base.sum(axis=1)
    if not base_counts.any():
        return prepare_alignment(codes)
    if not base_counts[0]:
        return reject_alignment(codes, "the reference row has only gaps")
    masked_counts = (is_base & (to_ascii_matrix(window.rows) >= ord("a"))).sum(axis=1)
    is_masked = masked_counts > _MAX_MASKED_FRACTION * base_counts
    if is_masked[0]:
        reason = f"over {_MAX_MASKED_FRACTION:.0%} of the reference row is masked"
        return reject_alignment(codes, reason)
    # RNAz counts gaps in either row, among the columns that are not a gap in both.
    gap_counts = (is_base != is_base[0]).sum(axis=1)
    is_gapped = gap_counts > _MAX_GAP_FRACTION * (is_base | is_base[0]).sum(axis=1)
    is_retained = ~is_masked & ~is_gapped
    if len(codes) > 1 and np.count_nonzero(is_retained) == 1:
        reason = "only one row; the others are masked or too gappy"
        return reject_alignment(codes[is_retained], reason)

    prepared = prepare_alignment(codes[is_retained], input_row_count=len(codes))
    if prepared.segments and prepared.codes.shape[1] < _MIN_WINDOW_COLUMNS:
        return reject_alignment(prepared.codes, f"shorter than {_MIN_WINDOW_COLUMNS} columns")
    if prepared.segments and compute_mean_identity(prepared.codes) < _MIN_IDENTITY:
        return reject_alignment(prepared.codes, f"identity below {_MIN_IDENTITY}%")
    return prepared


def _rename_duplicate_references(alignments: Iterable[Alignment]) -> Iterator[Alignment]:
    """Prefix a repeated reference name with the alignment's id, unless it has coordinates.

    Otherwise two genes whose first row is ``human`` would overlap, and merge into one locus.
    """
    used_chroms: set[str] = set()
    # Ids can repeat too, as when two Stockholm records have the same ID.
    rename_counts: Counter[tuple[str, str]] = Counter()
    for alignment in alignments:
        names = alignment.names
        if alignment.placement or not names or (placement := _infer_placement(alignment)).start:
            yield alignment
            continue
        prefix, key = "", (alignment.id, placement.chrom)
        while prefix + placement.chrom in used_chroms:
            rename_counts[key] += 1
            count = rename_counts[key]
            prefix = f"{alignment.id}_{count}/" if count > 1 else f"{alignment.id}/"
        used_chroms.add(prefix + placement.chrom)
        yield replace(alignment, names=(prefix + names[0], *names[1:])) if prefix else alignment


def _infer_placement(alignment: Alignment) -> Placement:
    """Parse a first row named ``accession/start-end``; otherwise start at position 0."""
    name = alignment.names[0] if alignment.names and alignment.names[0] else alignment.id
    base_count = count_bases(alignment.rows[0])
    if match := _NAME_WITH_RANGE.fullmatch(name):
        first, last = int(match[2]), int(match[3])
        if abs(last - first) + 1 == base_count:
            strand = "+" if first <= last else "-"
            return Placement(match[1], min(first, last) - 1, max(first, last), strand)
    return Placement(name, 0, base_count)


def _slice_placement(placement: Placement, offset: int, length: int) -> Placement:
    """Return the interval of `length` bases at `offset`, counted in the row's direction."""
    start = placement.start + offset if placement.strand == "+" else placement.end - offset - length
    return replace(placement, start=start, end=start + length)
