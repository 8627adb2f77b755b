"""The alignment record, and operations on its matrix of base codes."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field, replace

import numpy as np
from numpy.typing import NDArray

from rnaqc_core.errors import InputError
from rnaqc_core.typing import Float64Array

#: An alignment as a rows x columns matrix of indices into `LETTERS`.
type Codes = NDArray[np.uint8]

LETTERS = "ACGU-N"
A, C, G, U, GAP, UNKNOWN = range(6)
GAP_CHARACTERS = "-._~"
COMPLEMENT = np.array([U, G, C, A, GAP, UNKNOWN], dtype=np.uint8)

_ASCII_TO_CODE = np.full(256, UNKNOWN, dtype=np.uint8)
for _code, _letters in enumerate(["Aa", "Cc", "Gg", "UuTt", GAP_CHARACTERS]):
    _ASCII_TO_CODE[list(_letters.encode())] = _code
_CODE_TO_ASCII = np.frombuffer(LETTERS.encode(), dtype=np.uint8)
_IUPAC_COMPLEMENT = str.maketrans("ACGTURYKMBDHVacgturykmbdhv", "UGCAAYRMKVHDBugcaayrmkvhdb")


@dataclass(frozen=True)
class Placement:
    """The genomic interval of an alignment's first row.

    Attributes
    ----------
    chrom
        The name of the chromosome or sequence.
    start, end
        0-based, half-open coordinates on the forward strand.
    strand
        The genomic strand that the row was read from, ``"+"`` or ``"-"``.
    """

    chrom: str
    start: int
    end: int
    strand: str = "+"

    @property
    def label(self) -> str:
        """The interval in genome browser notation: 1-based and inclusive."""
        return f"{self.chrom}:{self.start + 1}-{self.end}"


@dataclass(frozen=True)
class Alignment:
    """A multiple alignment of DNA or RNA, whose first row is the reference.

    Attributes
    ----------
    id
        The name of the alignment in result tables.
    rows
        Gapped sequences of equal length, in any letter case, with T or U.
    names
        The names of the rows, or an empty sequence.
    placement
        The genomic interval of the first row. If it is set (MAF), lower case marks repeats.
    file
        The name of the source file.
    tags
        A Stockholm record's ``#=GF`` lines, such as ``AC``, ``TP`` and ``CL``.
    """

    id: str
    rows: Sequence[str]
    names: Sequence[str] = ()
    placement: Placement | None = None
    file: str = ""
    tags: Mapping[str, str] = field(default_factory=dict)

    def __post_init__(self) -> None:
        for index, row in enumerate(self.rows):
            if len(row) != self.columns:
                name = repr(self.names[index]) if self.names else index + 1
                raise InputError(
                    f"alignment {self.id!r} has rows of unequal length: row {name} has "
                    f"{len(row)} columns and the first has {self.columns}. "
                    "Are the sequences aligned, and is the file complete?"
                )

    @property
    def columns(self) -> int:
        """The number of columns."""
        return len(self.rows[0]) if self.rows else 0

    def mirror(self) -> Alignment:
        """Reverse-complement the alignment column by column, without realigning.

        Returns
        -------
        Alignment
            The reverse complement as RNA. Its `placement` has the opposite strand.
        """
        placement = self.placement
        if placement is not None:
            placement = replace(placement, strand="-" if placement.strand == "+" else "+")
        rows = tuple(row.translate(_IUPAC_COMPLEMENT)[::-1] for row in self.rows)
        return replace(self, rows=rows, placement=placement)


def count_bases(row: str) -> int:
    """Count the characters of `row` that are not gaps."""
    return len(row) - sum(map(row.count, GAP_CHARACTERS))


def to_ascii_matrix(rows: Sequence[str]) -> NDArray[np.uint8]:
    """Convert rows of equal length to a matrix of ASCII values."""
    values = np.frombuffer("".join(rows).encode("ascii", "replace"), dtype=np.uint8)
    return values.reshape(len(rows), len(rows[0]) if rows else 0)


def encode_rows(rows: Sequence[str]) -> Codes:
    """Convert rows to codes; every ambiguity letter becomes `UNKNOWN`."""
    return _ASCII_TO_CODE[to_ascii_matrix(rows)]


def decode_rows(codes: Codes) -> list[str]:
    """Convert codes to rows of upper-case RNA."""
    return [row.tobytes().decode() for row in _CODE_TO_ASCII[codes]]


def mirror_codes(codes: Codes) -> Codes:
    """Reverse-complement a matrix of codes."""
    return COMPLEMENT[codes[:, ::-1]]


def drop_gap_columns(codes: Codes) -> Codes:
    """Drop the columns that contain only gaps."""
    return codes[:, (codes != GAP).any(axis=0)]


def count_column_letters(codes: Codes) -> NDArray[np.intp]:
    """Count each of `LETTERS` in each column, as columns x letters."""
    counts: NDArray[np.intp] = (codes[:, :, None] == np.arange(len(LETTERS))).sum(axis=0)
    return counts


def compute_row_identities(codes: Codes, reference: Codes) -> Float64Array:
    """Compute each row's fractional identity to `reference`, ignoring gaps that both have."""
    is_compared = (codes != GAP) | (reference != GAP)
    match_counts = ((codes == reference) & is_compared).sum(axis=1)
    identities: Float64Array = match_counts / np.maximum(is_compared.sum(axis=1), 1)
    return identities


def compute_mean_identity(codes: Codes) -> float:
    """Compute the percent identity pooled over all pairs of rows, as RNAz defines it."""
    counts = count_column_letters(codes)
    match_counts = (counts * (counts - 1) // 2).sum(axis=0)
    compared_count = codes.shape[1] * len(codes) * (len(codes) - 1) // 2 - match_counts[GAP]
    return float(100 * (match_counts.sum() - match_counts[GAP]) / max(compared_count, 1))
