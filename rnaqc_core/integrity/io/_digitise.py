"""Digitise the image of an electropherogram that 2100 Expert prints.

The image has a red vertical axis, a black horizontal axis and a red curve. The axis labels are
not read: the curve is assumed to span the assay's visible range, and its height has no unit.
"""

import numpy as np
from numpy.typing import NDArray

from rnaqc_core.integrity._chips import Ladder, Trace
from rnaqc_core.integrity.traces._signal import smooth_signal
from rnaqc_core.typing import Float64Array

_LADDER_SIZES = (25.0, 200.0, 500.0, 1000.0, 2000.0, 4000.0)
_SECONDS_PER_POINT = 0.05


def digitise_plot(
    image: NDArray[np.uint8], time_span: tuple[float, float]
) -> tuple[Trace, Ladder | None] | None:
    """Extract the red curve of an RGB `image` whose horizontal axis covers `time_span` seconds.

    Return the trace and, if the axis is labelled in nucleotides, the ladder that its ticks define.
    Return None if the image is not an electropherogram.
    """
    red, green, blue = np.moveaxis(image[..., :3].astype(np.int16), -1, 0)
    redness = red - np.maximum(green, blue)
    is_black = np.maximum(red, green) < 110
    height, width = is_black.shape
    axis_row = int(is_black.sum(axis=1).argmax())
    axis_column = int((redness[:, : width // 4] > 60).sum(axis=0).argmax())
    axis_columns = np.flatnonzero(is_black[axis_row])
    if len(axis_columns) < width / 2 or axis_row < height / 2 or axis_columns[-1] < width / 2:
        return None

    margin = 4
    left, right = axis_column + margin, int(axis_columns[-1])
    plot_area = np.s_[: axis_row - margin, left:right]
    plot_redness = redness[plot_area]
    max_redness = plot_redness.max(axis=0, initial=0)
    if (max_redness > 25).sum() < width / 10:
        return None
    rows = _locate_curve_rows(plot_redness > np.maximum(12, 0.45 * max_redness))
    # Large plots draw a green baseline, and pink and teal band labels, over the curve.
    greenness = (green - np.maximum(red, blue))[plot_area]
    is_baseline = (greenness.max(axis=0) > 10) & ((greenness > 10).sum(axis=0) < 8)
    has_label = ((blue - np.minimum(red, green))[plot_area] > 30).any(axis=0)
    is_baseline &= smooth_signal(has_label.astype(float), 1) == 0
    rows = np.where(max_redness > 25, rows, np.where(is_baseline, greenness.argmax(axis=0), np.nan))
    valid_columns = np.flatnonzero(np.isfinite(rows))

    def convert_to_seconds(columns: Float64Array) -> Float64Array:
        start, end = time_span
        return start + (columns - axis_column) / (right - axis_column) * (end - start)

    time = np.arange(time_span[0], time_span[1] - _SECONDS_PER_POINT / 2, _SECONDS_PER_POINT)
    signal = np.interp(
        time,
        convert_to_seconds((valid_columns + left).astype(float)),
        rows[valid_columns].max() - rows[valid_columns],
    )
    ticks = _find_tick_columns(is_black[min(axis_row + 2 * margin, height - 1)])
    spacing = np.diff(ticks)
    # An axis in seconds has evenly spaced ticks.
    has_size_axis = len(ticks) == len(_LADDER_SIZES) and np.ptp(spacing) > 0.1 * spacing.mean()
    ladder = Ladder(_LADDER_SIZES, tuple(convert_to_seconds(ticks))) if has_size_axis else None
    return Trace(time, signal, approximate=True), ladder


def _locate_curve_rows(is_curve: NDArray[np.bool_]) -> Float64Array:
    """Return the curve's row in each column: the centre of its pixels, or the apex of a peak."""
    top = is_curve.argmax(axis=0).astype(np.float64)
    bottom = len(is_curve) - 1 - is_curve[::-1].argmax(axis=0)
    padded_top = np.pad(top, 1, mode="edge")
    is_apex = (top <= padded_top[:-2]) & (top <= padded_top[2:]) & (bottom - top > 3)
    return np.asarray(np.where(is_apex, top + 1, (top + bottom) / 2))


def _find_tick_columns(row: NDArray[np.bool_]) -> Float64Array:
    """Return the centre of each run of true values."""
    edges = np.flatnonzero(np.diff(row, prepend=False, append=False))
    return np.asarray((edges[::2] + edges[1::2] - 1) / 2)
