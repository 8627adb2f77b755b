"""The consensus structures of an alignment's two strands, with coordinates for drawing."""

from dataclasses import dataclass

import numpy as np
import pandas as pd
import RNA

from rnaqc_core.errors import InputError
from rnaqc_core.strand._alignment import (
    LETTERS,
    Alignment,
    Codes,
    count_column_letters,
    encode_rows,
    mirror_codes,
)
from rnaqc_core.strand._prepare import prepare_alignment
from rnaqc_core.strand.features._fold import NO_PAIR, PAIR_TYPES, WOBBLE_TYPES, fold_consensus


@dataclass(frozen=True)
class Consensus:
    """The consensus structures of both strands of one alignment.

    Attributes
    ----------
    id
        The id of the alignment.
    note
        Which part of a long alignment was folded; otherwise empty.
    strands
        For ``+`` and ``-``: the consensus `sequence`, its `structure` in dot-bracket notation, the
        `energy` in kcal/mol, and the number of `pairs` and of `wobble` (G-U) pairs.
    bases
        For each `strand` and 1-based `column`: the most frequent `base`, its `partner` column (0
        if unpaired), the type of `pair`, and the drawing coordinates `x` and `y`.
    """

    id: str
    note: str
    strands: pd.DataFrame
    bases: pd.DataFrame


def consensus(alignment: Alignment) -> Consensus:
    """Fold both strands with RNAalifold's defaults, on the rows that :func:`score` would use.

    Parameters
    ----------
    alignment
        The alignment. If it has over 400 columns, only its middle window is folded.

    Returns
    -------
    Consensus
        The two structures.

    Raises
    ------
    InputError
        If :func:`score` would give the alignment no score.
    """
    prepared = prepare_alignment(encode_rows(alignment.rows))
    if not prepared.segments:
        raise InputError(f"{alignment.id} cannot be folded: {'; '.join(prepared.notes)}")
    codes = prepared.segments[len(prepared.segments) // 2]
    note = "" if codes is prepared.codes else "middle window only"
    plus_summary, plus_bases = _fold_strand(codes)
    minus_summary, minus_bases = _fold_strand(mirror_codes(codes))
    strands = pd.DataFrame([plus_summary, minus_summary], pd.Index(["+", "-"], name="strand"))
    bases = pd.concat([plus_bases.assign(strand="+"), minus_bases.assign(strand="-")])
    return Consensus(alignment.id, note, strands, bases.reset_index(drop=True))


def _fold_strand(codes: Codes) -> tuple[dict[str, object], pd.DataFrame]:
    """Return one strand's row of `Consensus.strands` and its rows of `Consensus.bases`."""
    fold, column_count = fold_consensus(codes, exhaustive=True), codes.shape[1]
    letters = np.array(list(LETTERS))[count_column_letters(codes).argmax(axis=1)]
    pair_types = PAIR_TYPES[codes[:, fold.left], codes[:, fold.right]]
    has_wobble = np.isin(pair_types, WOBBLE_TYPES).any(axis=0)
    has_mismatch = (pair_types == NO_PAIR).any(axis=0)

    partners = np.zeros(column_count, dtype=int)
    partners[fold.left], partners[fold.right] = fold.right + 1, fold.left + 1
    pair_labels = np.full(column_count, "unpaired", dtype=object)
    pair_labels[fold.left] = pair_labels[fold.right] = np.select(
        [has_wobble, has_mismatch], ["G-U in some row", "broken in some row"], "Watson-Crick"
    )
    points = [(point.X, point.Y) for point in RNA.naview_xy_coordinates(fold.structure)]
    bases = pd.DataFrame(np.round(points[:column_count], 1), columns=["x", "y"]).assign(
        column=np.arange(1, column_count + 1), base=letters, partner=partners, pair=pair_labels
    )
    summary = {
        "sequence": "".join(letters),
        "structure": fold.structure,
        "energy": round(fold.energy, 2),
        "pairs": len(fold.left),
        "wobble": int(has_wobble.sum()),
    }
    return summary, bases
