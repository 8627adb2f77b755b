"""Select the score that decides each lane's verdict, and compare it with the thresholds."""

import math
from enum import StrEnum
from typing import NamedTuple

import numpy as np
import pandas as pd

from rnaqc_core.integrity._chips import BIOANALYZER, FRAGMENT_ANALYZER, TAPESTATION

#: The default lowest integrity score that passes.
MIN_RIN = 7.0
#: The default lowest DV200 that passes, in percent.
MIN_DV200 = 30.0


class Verdict(StrEnum):
    """The values of the ``verdict`` column."""

    PASS = "pass"
    FAIL = "fail"
    NOT_SCORED = "not scored"


class ScoreSource(StrEnum):
    """The scores that can decide a verdict, in order of preference. Values are column names."""

    ESTIMATE = "rin"
    VENDOR_RIN = "vendor_rin"
    VENDOR_RINE = "vendor_rine"
    VENDOR_RQN = "vendor_rqn"

    @property
    def abbreviation(self) -> str:
        """The name of the scale: ``RIN``, ``RINe`` or ``RQN``."""
        return {ScoreSource.VENDOR_RINE: "RINe", ScoreSource.VENDOR_RQN: "RQN"}.get(self, "RIN")

    @property
    def label(self) -> str:
        """The display name, such as ``estimated RIN`` or ``vendor RINe``."""
        return f"{'estimated' if self is ScoreSource.ESTIMATE else 'vendor'} {self.abbreviation}"


#: The score that each instrument's software reports. Each has a different algorithm.
VENDOR_SOURCES = {
    BIOANALYZER: ScoreSource.VENDOR_RIN,
    TAPESTATION: ScoreSource.VENDOR_RINE,
    FRAGMENT_ANALYZER: ScoreSource.VENDOR_RQN,
}


class _LaneScores(NamedTuple):
    """The rounded values that one lane's verdict depends on."""

    score: float
    source: ScoreSource | None
    dv200: float
    vendor_rin: float
    rin: float
    rin_low: float
    rin_high: float


def select_scores(lanes: pd.DataFrame) -> tuple[list[float], list[ScoreSource | None]]:
    """Return each lane's deciding score to one decimal, and its source."""
    sources = list(ScoreSource)
    candidates = np.column_stack([lanes[source] for source in sources]).round(1)
    prefers_vendor = (
        lanes["approximate"].to_numpy()
        & ~lanes["single_band"].to_numpy()
        & np.isfinite(lanes[ScoreSource.VENDOR_RIN].to_numpy())
    )
    candidates[prefers_vendor, sources.index(ScoreSource.ESTIMATE)] = np.nan
    candidates[lanes["is_rejected"].to_numpy()] = np.nan
    source_indices = np.isfinite(candidates).argmax(axis=1)
    scores = candidates[np.arange(len(lanes)), source_indices].tolist()
    return scores, [
        None if math.isnan(score) else sources[index]
        for score, index in zip(scores, source_indices.tolist(), strict=True)
    ]


def classify_lanes(lanes: pd.DataFrame, min_rin: float, min_dv200: float) -> dict[str, list[str]]:
    """Return the ``verdict`` and ``verdict_basis`` columns."""
    measured_values = (lanes[name].to_numpy().round(1).tolist() for name in ("dv200", "vendor_rin"))
    estimates = (lanes[name].tolist() for name in ("rin", "rin_low", "rin_high"))
    rows = map(_LaneScores, *select_scores(lanes), *measured_values, *estimates, strict=True)
    results = [_classify_lane(row, min_rin, min_dv200) for row in rows]
    return {
        "verdict": [verdict.value for verdict, _ in results],
        "verdict_basis": [basis for _, basis in results],
    }


def _classify_lane(lane: _LaneScores, min_rin: float, min_dv200: float) -> tuple[Verdict, str]:
    """Return one lane's verdict, and the comparisons that it is based on."""
    if lane.source is None:
        return Verdict.NOT_SCORED, ""
    basis = _format_comparison(lane.source.label, lane.score, min_rin)
    if not math.isnan(lane.dv200):
        basis += ", " + _format_comparison("DV200", lane.dv200, min_dv200)
    is_estimate = lane.source is ScoreSource.ESTIMATE
    if lane.rin < min_rin <= lane.vendor_rin or lane.vendor_rin < min_rin <= lane.rin:
        basis += "; the vendor's RIN disagrees" if is_estimate else "; the estimate disagrees"
    elif is_estimate and lane.rin_low < min_rin <= lane.rin_high:
        basis += "; a close call"
    has_failed = lane.score < min_rin or lane.dv200 < min_dv200
    return Verdict.FAIL if has_failed else Verdict.PASS, basis


def _format_comparison(name: str, value: float, threshold: float) -> str:
    return f"{name} {value:.1f} {'<' if value < threshold else '≥'} {threshold:g}"
