"""The result of scoring: its table, the calls and loci at a cutoff, and its file."""

import json
from collections.abc import Iterable
from dataclasses import dataclass, replace
from itertools import islice
from typing import NamedTuple

import numpy as np
import pandas as pd

from rnaqc_core import stored, tables
from rnaqc_core.results import Result
from rnaqc_core.strand._alignment import Alignment, decode_rows
from rnaqc_core.strand._calls import DEFAULT_CUTOFF, call_strands, compute_genomic_d
from rnaqc_core.strand._loci import merge_windows
from rnaqc_core.strand._windows import expand_windows, prepare_window
from rnaqc_core.strand.io._read import AlignmentSource, iter_alignments
from rnaqc_core.strand.models._model import FORMAT_VERSION, Model, pack_model, unpack_model
from rnaqc_core.typing import PathLike

_FILE_KIND = "file of strand scores"
_PLACEMENT_COLUMNS = ["chrom", "start", "end", "reference_strand"]


class ScoreRow(NamedTuple):
    """One row of `Scores.table`. The field names are part of the file format."""

    id: str
    d: float
    structured: float
    rows: int
    columns: int
    identity: float
    chrom: str | None
    start: int | None
    end: int | None
    reference_strand: str | None
    file: str
    note: str


_DTYPES = dict.fromkeys(ScoreRow._fields, "str") | {
    **dict.fromkeys(["d", "structured", "identity"], "float64"),
    **dict.fromkeys(["rows", "columns"], "int64"),
    **dict.fromkeys(["start", "end"], "Int64"),
}


@dataclass(frozen=True)
class Scores(Result):
    """The scores of alignments or windows. Calls at any cutoff need no new folding.

    Attributes
    ----------
    table
        One row for each, in input order: `id`, `d`, `structured`, the `rows`, `columns` and
        `identity` that were scored, the first row's interval (`chrom`, 0-based `start`, `end`,
        `reference_strand`) if it has one, `file` and `note`.
    model
        The model that computed the scores.
    sliding
        The size and step of the windows, or None if entire alignments were scored.
    """

    table: pd.DataFrame
    model: Model
    sliding: tuple[int, int] | None = None

    @classmethod
    def join(cls, parts: Iterable[Scores]) -> Scores:
        """Concatenate the results of a :func:`screen`.

        Parameters
        ----------
        parts
            One or more results of the same model and window settings.

        Returns
        -------
        Scores
            All their rows, in order.
        """
        parts = list(parts)
        return replace(parts[0], table=pd.concat([part.table for part in parts], ignore_index=True))

    def call(self, cutoff: float = DEFAULT_CUTOFF, *, places: bool | None = None) -> pd.DataFrame:
        """Call each strand: ``+`` if D > c, ``-`` if D < -c, else ``.``.

        An alignment below the model's `min_structured` keeps its D and gets no call.

        Parameters
        ----------
        cutoff
            The paper's c, in [0, 1].
        places
            Whether to include `chrom`, `start`, `end` and `genomic_strand`. By default they are
            included if any row has coordinates.

        Returns
        -------
        pandas.DataFrame
            `table` with `strand`, which is relative to the direction of the input rows.
        """
        table = self.table.copy()
        is_structured = table["structured"] >= self.model.min_structured
        table.insert(2, "strand", call_strands(table["d"].where(is_structured), cutoff))
        table = tables.attach_thresholds(
            table, d=[-cutoff, cutoff], structured=[self.model.min_structured]
        )
        if not (table["chrom"].notna().any() if places is None else places):
            return table.drop(columns=_PLACEMENT_COLUMNS)
        genomic_strands = call_strands(compute_genomic_d(table).where(is_structured), cutoff)
        return table.assign(reference_strand=genomic_strands).rename(
            columns={"reference_strand": "genomic_strand"}
        )

    def summary(self, cutoff: float = DEFAULT_CUTOFF) -> str:
        """Count the calls, and the rows without a call by cause.

        Parameters
        ----------
        cutoff
            The paper's c, in [0, 1].

        Returns
        -------
        str
            One sentence.
        """
        calls, is_scored = self.call(cutoff)["strand"], self.table["d"].notna()
        is_unstructured = self.table["structured"] < self.model.min_structured
        masks = {
            "plus": calls == "+",
            "minus": calls == "-",
            "undecided": (calls == ".") & is_scored & ~is_unstructured,
            "not structured": is_unstructured,
            "not scored": ~is_scored,
        }
        counts = [f"{mask.sum():,} {name}" for name, mask in masks.items() if mask.any()]
        return f"Of {len(calls):,} in the input: {', '.join(counts) or 'nothing to score'}."

    def most_structured(self, alignments: AlignmentSource, count: int) -> dict[int, Alignment]:
        """Look up the alignments or windows with the highest `structured` probability.

        Scores hold no sequences, so that a screen need not fit in memory.

        Parameters
        ----------
        alignments
            The same input that :func:`score` received. An iterator must be created again.
        count
            The maximum number to return.

        Returns
        -------
        dict
            Alignments by their index in `table`, in descending order of `structured`. A window
            has only the rows that passed its filters.
        """
        indices = self.table["structured"].dropna().nlargest(count).index
        items = expand_windows(iter_alignments(alignments), self.sliding)
        matches = {
            index: _filter_window(alignment) if self.sliding else alignment
            for index, alignment in enumerate(islice(items, max(indices, default=-1) + 1))
            if index in indices
        }
        return {index: matches[index] for index in indices}

    def select_hits(self) -> Scores:
        """Select the rows that can form loci.

        Returns
        -------
        Scores
            The rows that have coordinates and reach the model's `locus_structured`.
        """
        is_structured = self.table["structured"] >= self.model.locus_structured
        has_interval = self.table["end"] > self.table["start"]
        return replace(self, table=self.table[is_structured & has_interval])

    def loci(self, cutoff: float = DEFAULT_CUTOFF) -> pd.DataFrame:
        """Merge overlapping rows of :meth:`select_hits` into loci, and call their genomic strand.

        Parameters
        ----------
        cutoff
            The paper's c, in [0, 1].

        Returns
        -------
        pandas.DataFrame
            `chrom`, `start` and `end` (forward strand, 0-based, half-open), `name`, `strand`, `d`
            (the windows' mean, for the forward strand), `structured` (their maximum) and
            `windows` (their number).
        """
        return merge_windows(self.select_hits().table, cutoff)

    def save(self, path: PathLike) -> None:
        """Write the scores and their model as a NumPy archive, for :func:`load_scores`.

        Parameters
        ----------
        path
            The output file, by convention ``.npz``.
        """
        arrays, metadata = pack_model(self.model)
        for name, values in self.table.to_dict("list").items():
            # JSON, because a NumPy string array pads every element to the longest.
            arrays[f"table.{name}"] = np.frombuffer(json.dumps(values).encode(), np.uint8)
        stored.save_arrays(
            path, arrays, kind=_FILE_KIND, version=FORMAT_VERSION, sliding=self.sliding, **metadata
        )


def load_scores(path: PathLike) -> Scores:
    """Load saved scores, to call a finished screen at another cutoff.

    Parameters
    ----------
    path
        A file that :meth:`Scores.save` wrote.

    Returns
    -------
    Scores
        The scores, with their model.
    """
    contents = stored.load_arrays(path, kind=_FILE_KIND, version=FORMAT_VERSION)
    columns = {name: json.loads(contents[f"table.{name}"].tobytes()) for name in ScoreRow._fields}
    sliding = contents["sliding"] and tuple(contents["sliding"])
    return Scores(pd.DataFrame(columns).astype(_DTYPES), unpack_model(contents), sliding)


def build_score_table(rows: list[ScoreRow]) -> pd.DataFrame:
    """Build `Scores.table`, with the same dtypes if `rows` is empty."""
    return pd.DataFrame(rows, columns=ScoreRow._fields).astype(_DTYPES)


def _filter_window(window: Alignment) -> Alignment:
    """Return the rows and columns of `window` that were scored."""
    return Alignment(window.id, tuple(decode_rows(prepare_window(window).codes)), file=window.file)
