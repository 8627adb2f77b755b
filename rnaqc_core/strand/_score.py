"""Score alignments, as one table or as a stream of tables."""

import math
import time
from collections.abc import Iterable, Iterator
from functools import partial

import numpy as np

from rnaqc_core import parallel
from rnaqc_core.strand._alignment import Alignment, compute_mean_identity, encode_rows
from rnaqc_core.strand._calls import compute_d
from rnaqc_core.strand._prepare import MIN_TRAINING_IDENTITY, PreparedAlignment, prepare_alignment
from rnaqc_core.strand._result import ScoreRow, Scores, build_score_table
from rnaqc_core.strand._windows import STEP, WINDOW, expand_windows, prepare_window
from rnaqc_core.strand.io._read import AlignmentSource, iter_alignments
from rnaqc_core.strand.models._model import Model, load_model
from rnaqc_core.typing import Float64Array, PathLike

_UNSTRUCTURED_NOTE = "no call: no more structured than a shuffled alignment"

# A batch takes about 0.2 s, and the limit on its letters bounds the memory use.
_BATCH_SIZES = {"default": 32, "fast": 192, "paper": 6}
_MAX_BATCH_LETTERS = 2_000_000
_YIELD_INTERVAL_SECONDS = 0.5


def score(
    alignments: AlignmentSource,
    *,
    model: Model | PathLike = "default",
    windows: bool = False,
    size: int = WINDOW,
    step: int = STEP,
    jobs: int | None = None,
) -> Scores:
    """Predict which strand the structured RNA of each alignment lies on.

    The score is D = 2p - 1, where p is the probability that the RNA reads in the direction of
    the rows. Of more than six rows, six are selected; an alignment of over 400 columns is scored
    as the mean of windows. One that cannot be scored keeps its row, with the reason in `note`.

    Parameters
    ----------
    alignments
        One or more files that :func:`read` accepts, or one or more :class:`Alignment` objects.
    model
        ``"default"`` (consensus folding), ``"fast"`` (no folding), ``"paper"`` (RNAstrand as
        published), a result of :func:`train`, or its file.
    windows
        Whether to score sliding windows, filtered as in RNAz, instead of entire alignments.
    size
        The number of columns in a window.
    step
        The number of columns from one window to the next.
    jobs
        The number of processes; all cores by default. It never changes the result.

    Returns
    -------
    Scores
        Use ``.call(cutoff)`` for the table of calls, and ``.loci(cutoff)`` after `windows`.

    References
    ----------
    Reiche K, Stadler PF (2007). RNAstrand: reading direction of structured RNAs in multiple
    sequence alignments. Algorithms for Molecular Biology 2:6.

    Examples
    --------
    >>> from rnaqc_core import strand
    >>> scores = strand.score(strand.example_file())
    >>> scores.call(cutoff=0.5)[["id", "d", "strand"]].head(3).round(2)
                   id     d strand
    0      tRNA_sense  0.59      +
    1  tRNA_antisense  0.24      .
    2   tRNA_shuffled -0.43      .
    """
    return Scores.join(
        screen(alignments, model=model, windows=windows, size=size, step=step, jobs=jobs)
    )


def screen(
    alignments: AlignmentSource,
    *,
    model: Model | PathLike = "default",
    windows: bool = False,
    size: int = WINDOW,
    step: int = STEP,
    jobs: int | None = None,
) -> Iterator[Scores]:
    """Score input of any size in constant memory, yielding results while it is read.

    Parameters
    ----------
    alignments, model, windows, size, step, jobs
        As for :func:`score`.

    Yields
    ------
    Scores
        The next rows in input order, about twice a second. :meth:`Scores.join` concatenates them.

    Examples
    --------
    >>> from rnaqc_core import strand
    >>> parts = strand.screen(strand.simulate_screen(2), model="fast", windows=True)
    >>> sum(len(part.table) for part in parts)
    26
    """
    model, sliding = load_model(model), (size, step) if windows else None
    items = expand_windows(iter_alignments(alignments), sliding)
    batches = _iter_batches(items, _BATCH_SIZES[model.name])
    score_batch = partial(_score_batch, model=model, are_windows=windows)
    rows: list[ScoreRow] = []
    deadline = time.monotonic() + _YIELD_INTERVAL_SECONDS
    for batch_rows in parallel.parallel_map(score_batch, batches, jobs=jobs):
        if rows and time.monotonic() > deadline:
            yield Scores(build_score_table(rows), model, sliding)
            rows, deadline = [], time.monotonic() + _YIELD_INTERVAL_SECONDS
        rows += batch_rows
    yield Scores(build_score_table(rows), model, sliding)


def _iter_batches(alignments: Iterable[Alignment], batch_size: int) -> Iterator[list[Alignment]]:
    """Yield lists of `batch_size` alignments, or fewer once they exceed `_MAX_BATCH_LETTERS`."""
    batch: list[Alignment] = []
    letter_count = 0
    for alignment in alignments:
        batch.append(alignment)
        letter_count += alignment.columns * len(alignment.rows)
        if len(batch) == batch_size or letter_count > _MAX_BATCH_LETTERS:
            yield batch
            batch, letter_count = [], 0
    if batch:
        yield batch


def _score_batch(batch: list[Alignment], *, model: Model, are_windows: bool) -> list[ScoreRow]:
    """Prepare the alignments, and predict all their segments in one call."""
    inputs = [
        prepare_window(alignment) if are_windows else prepare_alignment(encode_rows(alignment.rows))
        for alignment in batch
    ]
    predictions = model.predict([segment for prepared in inputs for segment in prepared.segments])
    boundaries = np.cumsum([len(prepared.segments) for prepared in inputs[:-1]])
    build_row = partial(_build_row, model)
    return list(map(build_row, batch, inputs, np.split(predictions, boundaries), strict=True))


def _build_row(
    model: Model, alignment: Alignment, prepared: PreparedAlignment, predictions: Float64Array
) -> ScoreRow:
    """Average the `predictions` for an alignment's segments into its row of the table."""
    notes, segments = list(prepared.notes), prepared.segments
    d = structured = identity = math.nan
    if segments:
        # The reverse complement has its segments in reverse order; fsum is order-independent.
        log_odds, structured = (math.fsum(values) / len(values) for values in predictions.T)
        d = float(compute_d(np.array(log_odds)))
        identity = math.fsum(map(compute_mean_identity, segments)) / len(segments)
        if identity < MIN_TRAINING_IDENTITY:
            notes.append(
                f"identity below the {MIN_TRAINING_IDENTITY:.0f}% of the training alignments"
            )
        if structured < model.min_structured:
            notes.append(_UNSTRUCTURED_NOTE)
    placement = alignment.placement
    return ScoreRow(
        id=alignment.id,
        d=d,
        structured=structured,
        rows=prepared.codes.shape[0],
        columns=prepared.codes.shape[1],
        identity=identity,
        chrom=placement.chrom if placement else None,
        start=placement.start if placement else None,
        end=placement.end if placement else None,
        reference_strand=placement.strand if placement else None,
        file=alignment.file,
        note="; ".join(notes),
    )
