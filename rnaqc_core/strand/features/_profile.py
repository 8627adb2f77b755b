"""Per-column tracks of an alignment's two strands, from which the features are computed."""

from dataclasses import dataclass

import numpy as np
from numpy.typing import NDArray

from rnaqc_core.strand._alignment import GAP, LETTERS, Codes, mirror_codes
from rnaqc_core.typing import Float64Array

# The nine tracks: the four base frequencies, their fourth powers, and the sum of those powers.
BASES, CONSERVED_BASES, CONSERVATION = slice(0, 4), slice(4, 8), 8

_ONE_HOT = np.eye(len(LETTERS), 4)
_MIN_COLUMNS = 24


@dataclass(frozen=True)
class Profile:
    """Both strands of an alignment; the first axis of every array is the strand.

    Attributes
    ----------
    codes
        Strands x rows x columns.
    tracks
        Strands x columns x 9.
    centred
        `tracks` minus the mean of each track.
    cumulative
        The cumulative sum of `centred` with a leading zero, for constant-time interval sums.
    """

    codes: Codes
    tracks: Float64Array
    centred: Float64Array
    cumulative: Float64Array

    @property
    def column_count(self) -> int:
        """The number of columns."""
        return int(self.codes.shape[2])


def build_profile(codes: Codes) -> Profile:
    """Profile the columns in which at least half of the rows have a base, or all if too few do."""
    is_occupied = 2 * (codes < GAP).sum(axis=0) >= len(codes)
    if np.count_nonzero(is_occupied) >= _MIN_COLUMNS:
        codes = codes[:, is_occupied]
    row_count, column_count = codes.shape
    strands = np.array([codes, mirror_codes(codes)])
    frequencies = _ONE_HOT.take(strands, axis=0).sum(axis=1) / row_count
    powers = np.square(np.square(frequencies))
    tracks = np.concatenate([frequencies, powers, powers @ np.ones((4, 1))], axis=2)
    centred = tracks - np.ones((1, column_count)) @ tracks / column_count
    cumulative = np.zeros((2, column_count + 1, tracks.shape[2]))
    centred.cumsum(axis=1, out=cumulative[:, 1:])
    return Profile(strands, tracks, centred, cumulative)


def sum_bins(cumulative: Float64Array, edges: NDArray[np.intp]) -> Float64Array:
    """Sum each track between consecutive `edges`, divided by the square root of the bin width."""
    edges = np.minimum(np.maximum(edges, 0), cumulative.shape[-2] - 1)
    at_edges = cumulative.take(edges, axis=-2)
    widths = np.maximum(np.abs(edges[..., 1:] - edges[..., :-1]), 1)
    sums: Float64Array = (at_edges[..., 1:, :] - at_edges[..., :-1, :]) / np.sqrt(widths)[..., None]
    return sums
