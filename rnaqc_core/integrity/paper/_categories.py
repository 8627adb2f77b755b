"""One real lane for each integrity category, as in Figures 2 and 8 of the paper."""

from dataclasses import dataclass

import numpy as np
import pandas as pd

from rnaqc_core.integrity._result import Scores
from rnaqc_core.integrity._score import score
from rnaqc_core.integrity.datasets._fetch import fetch_chip
from rnaqc_core.integrity.datasets._shipped import load_chip_sources, public_lanes
from rnaqc_core.integrity.io._read import read
from rnaqc_core.integrity.traces._ladder import AXIS, MARKER_POSITION, position
from rnaqc_core.integrity.traces._segments import tabulate_segments
from rnaqc_core.integrity.traces._signal import smooth_signal
from rnaqc_core.typing import Float64Array


@dataclass(frozen=True, eq=False)
class Examples:
    """One typical lane for each integrity category.

    Attributes
    ----------
    lanes
        Their rows of the feature table, indexed by category.
    traces
        Categories by standard times, each scaled to a maximum of 1.
    sketched
        True if the traces were reconstructed from the features instead of read from the files.
    """

    lanes: pd.DataFrame
    traces: pd.DataFrame
    sketched: bool

    def segments(self, category: int) -> pd.DataFrame:
        """Return the boundaries of the nine segments of one category's lane.

        Parameters
        ----------
        category
            A value in the index of `lanes`.

        Returns
        -------
        pandas.DataFrame
            Each ``segment`` with its ``start`` and ``end`` in standard time.
        """
        return tabulate_segments(self.lanes.loc[[category]].iloc[0])


def round_to_category(rin: pd.Series) -> pd.Series:
    """Round RINs to the paper's ten categories."""
    return ((rin + 0.5) // 1).astype(int).rename("category")


def category_examples(source: Scores | None = None, *, download: bool = False) -> Examples:
    """Select the most typical lane of each category of the vendor's RIN.

    Parameters
    ----------
    source
        Scored lanes that have a vendor's RIN. The default is the public lanes.
    download
        Whether to download the public lanes' files. Their traces are not shipped, so by default
        they are reconstructed from the shipped features.

    Returns
    -------
    examples : Examples
        The lanes and their traces.
    """
    if source is not None:
        lanes = _select_typical_lanes(source.lanes[source.lanes["vendor_rin"].notna()])
        signals = [source.signals[row].astype(float) for row in lanes["row"]]
    else:
        all_lanes = public_lanes(excluded=True)
        is_usable = all_lanes["file"].isin(load_chip_sources().index) & (
            all_lanes["excluded"] != "failed run"
        )
        lanes = _select_typical_lanes(all_lanes[is_usable])
        load_trace = _fetch_trace if download else _reconstruct_trace
        signals = [load_trace(lane) for _, lane in lanes.iterrows()]
    traces = pd.DataFrame(np.array(signals), lanes.index, pd.Index(AXIS, name="time"))
    return Examples(lanes, traces.div(traces.max(axis=1), axis=0), source is None and not download)


def _reconstruct_trace(lane: pd.Series) -> Float64Array:
    """Approximate a trace from its features: interpolated segment means plus three Gaussians."""
    segments = tabulate_segments(lane).set_index("segment")
    midpoints = segments.mean(axis=1)
    positions = [
        segments["start"]["5S"],
        midpoints["5S"],
        midpoints["fast"],
        segments["end"]["fast"],
    ]
    levels = [0, lane["mean_5s"], lane["mean_fast"], max(lane["fast_end_value"], 0)]
    for name in ("inter", "precursor", "post"):
        positions.append(midpoints[name])
        levels.append(lane[f"mean_{name}"])
    signal = smooth_signal(np.interp(AXIS, positions, levels), 12)

    marker_height = lane["marker_height"] / max(1 - lane["marker_height"], 1e-3)
    peaks = [(MARKER_POSITION, marker_height, 0.18)]
    for name in ("18S", "28S"):
        size, height = lane[f"size_{name.lower()}"], lane[f"band_height_{name.lower()}"]
        if size > 0:
            width = (segments["end"][name] - segments["start"][name]) / 7
            peaks.append((float(position(size)), height, width))
    for centre, height, width in peaks:
        signal += height * np.exp(-0.5 * ((AXIS - centre) / width) ** 2)
    return np.asarray(signal)


def _select_typical_lanes(lanes: pd.DataFrame) -> pd.DataFrame:
    """Prefer scored lanes, then those with a 28S band, then a RIN near the category's centre."""
    lanes = lanes[lanes["total_rna_ratio"].notna()]
    category = round_to_category(lanes["vendor_rin"])
    penalty = (lanes["vendor_rin"] - category).abs() + 10 * (lanes["withheld"] != "")
    is_eukaryote_assay = lanes["assay"].str.contains("Eukaryote")
    penalty += 2 * (lanes["band_height_28s"] < 0.1) + 0.6 * ~is_eukaryote_assay
    rows = penalty.groupby(category).idxmin()
    return lanes.loc[rows].assign(row=rows.to_numpy()).set_axis(rows.index)


def _fetch_trace(lane: pd.Series) -> Float64Array:
    """Download the file of a public lane, and return the lane's aligned signal."""
    scores = score(read(fetch_chip(lane["file"])))
    return np.asarray(scores.signals[scores.lanes["well"] == lane["well"]][0], dtype=float)
