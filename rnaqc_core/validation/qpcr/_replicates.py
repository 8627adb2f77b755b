"""Technical replicates: exclude outlying wells, and average the others."""

import numpy as np
import pandas as pd

from rnaqc_core.errors import format_items, warn
from rnaqc_core.typing import Float64Array

# In cycles, or log2 units. A well is an outlier if most replicates span at most _MAX_AGREEMENT, and
# its distance from them exceeds both _MIN_DISTANCE and _SPREAD_FACTOR times their range.
_MAX_AGREEMENT, _MIN_DISTANCE, _SPREAD_FACTOR = 2.0, 1.0, 3.0
# Replicates that still differ 16-fold have no meaningful mean.
_MAX_RANGE = 4.0
_MIN_PEER_COUNT = 3
_REACTION_COLUMNS = ["file", "plate", "target", "sample"]


def average_replicates(wells: pd.DataFrame) -> tuple[pd.DataFrame, pd.DataFrame]:
    """Average the `level` of the wells of one plate with the same sample and target.

    Returns
    -------
    reactions
        The columns of `wells`, with the mean `value` and `level` of the wells that detected the
        target (NaN if none did), and the `well_count`.
    excluded_wells
        The rows of `wells` that were left out, with the `reason`. A warning names them.
    """
    levels = wells["level"].to_numpy()
    replicates = wells.groupby(_REACTION_COLUMNS, sort=False)["level"]
    ranges = replicates.transform("max") - replicates.transform("min")
    reasons = pd.Series("", index=wells.index, dtype=object)
    for _, candidates in wells[(ranges > _MIN_DISTANCE) & ~np.isnan(levels)].groupby(
        _REACTION_COLUMNS
    ):
        is_outlier = _detect_outliers(candidates["level"].to_numpy())
        if np.ptp(candidates["level"][~is_outlier]) > _MAX_AGREEMENT:
            is_outlier = _detect_out_of_range(candidates, wells)
        inliers = candidates[~is_outlier]
        if np.ptp(inliers["level"]) > _MAX_RANGE:
            reasons[candidates.index] = f"replicates disagree: {_format_values(candidates)}"
        else:
            reasons[candidates.index[is_outlier]] = f"outlier beside {_format_values(inliers)}"
    # Beside two undetected wells, an early Cq is an artefact; a late one may be a few real copies.
    is_single_detection = (replicates.transform("count") == 1) & (replicates.transform("size") > 2)
    for index in wells.index[is_single_detection & ~np.isnan(levels)]:
        if _compute_range_distances(wells.loc[[index]], wells)[0] > _MAX_RANGE:
            reasons[index] = "outlier beside undetected wells"
    excluded_wells = _report_exclusions(wells, reasons)
    reactions = (
        wells[reasons == ""]
        .groupby(_REACTION_COLUMNS, sort=False)
        .agg(
            name=("name", "first"),
            well=("well", "first"),
            value=("value", "mean"),
            level=("level", "mean"),
            well_count=("level", "size"),
        )
    )
    return reactions.reset_index(), excluded_wells


def exclude_outlying_plates(reactions: pd.DataFrame) -> tuple[pd.DataFrame, pd.DataFrame]:
    """Split normalised `reactions` into those to keep and those far from the other plates'."""
    reasons = pd.Series("", index=reactions.index, dtype=object)
    plate_levels = reactions.groupby(["target", "sample"])["level"]
    is_candidate = plate_levels.transform("max") - plate_levels.transform("min") > _MIN_DISTANCE
    for _, candidates in (
        reactions[is_candidate].dropna(subset="level").groupby(["target", "sample"])
    ):
        is_outlier = _detect_outliers(candidates["level"].to_numpy())
        reasons[candidates.index[is_outlier]] = "outlier among the plates"
    return reactions[reasons == ""], _report_exclusions(reactions, reasons)


def _report_exclusions(wells: pd.DataFrame, reasons: pd.Series) -> pd.DataFrame:
    """Return the wells that have a reason for exclusion, and name them in a warning."""
    excluded_wells = wells.assign(reason=reasons)[reasons != ""]
    for name, rows in excluded_wells.groupby("name", sort=False):
        descriptions = (
            f"{row['target']} in {row['sample']}"
            + (f", well {row['well']}" if pd.notna(row["well"]) else "")
            + f" ({row['value']:.4g}, {row['reason']})"
            for row in rows.to_dict("records")
        )
        warn(f"{name}: technical replicates left out: {'; '.join(descriptions)}")
    return excluded_wells


def _detect_outliers(levels: Float64Array) -> np.ndarray:
    """Mark the values that are far from the tightest majority of `levels`, if that agrees."""
    sorted_levels, majority_count = np.sort(levels), len(levels) // 2 + 1
    ranges = sorted_levels[majority_count - 1 :] - sorted_levels[: len(levels) - majority_count + 1]
    start_index = ranges.argmin()
    distances = np.maximum(
        sorted_levels[start_index] - levels,
        levels - sorted_levels[start_index + majority_count - 1],
    )
    limit = max(_MIN_DISTANCE, _SPREAD_FACTOR * ranges[start_index])
    return np.asarray((distances > limit) & (ranges[start_index] <= _MAX_AGREEMENT))


def _detect_out_of_range(candidates: pd.DataFrame, wells: pd.DataFrame) -> np.ndarray:
    """Mark the replicates that are far outside the target's range in the file's other samples.

    This resolves two wells that disagree, but only if the remaining ones lie within that range.
    """
    distances = np.abs(_compute_range_distances(candidates, wells))
    is_far = distances > _MAX_AGREEMENT
    is_resolved = (distances[~is_far] <= _MIN_DISTANCE).all() and not is_far.all()
    return np.asarray(is_far & is_resolved)


def _compute_range_distances(candidates: pd.DataFrame, wells: pd.DataFrame) -> Float64Array:
    """Return how far each level is above (+) or below (-) its range in the file's other samples.

    With fewer than `_MIN_PEER_COUNT` such samples, the distance is 0.
    """
    reaction, levels = candidates.iloc[0], candidates["level"].to_numpy()
    is_peer = (wells["file"] == reaction["file"]) & (wells["target"] == reaction["target"])
    peers = wells[is_peer & (wells["sample"] != reaction["sample"])].groupby("sample")["level"]
    # A sample whose own replicates disagree would widen the range.
    peer_levels = peers.median()[peers.max() - peers.min() <= _MAX_AGREEMENT]
    if len(peer_levels) < _MIN_PEER_COUNT:
        return np.zeros_like(levels)
    return np.asarray(levels - levels.clip(peer_levels.min(), peer_levels.max()))


def _format_values(wells: pd.DataFrame) -> str:
    return format_items(f"{value:.4g}" for value in wells["value"])
