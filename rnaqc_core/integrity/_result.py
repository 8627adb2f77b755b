"""The result of `score`: a table of lanes, their traces, and adjustable verdicts."""

from collections.abc import Sequence
from dataclasses import dataclass, field, replace
from functools import cached_property
from typing import Any

import numpy as np
import pandas as pd
from numpy.typing import NDArray

from rnaqc_core import files, tables
from rnaqc_core.errors import check_range
from rnaqc_core.integrity._verdicts import (
    MIN_DV200,
    MIN_RIN,
    VENDOR_SOURCES,
    ScoreSource,
    Verdict,
    classify_lanes,
    select_scores,
)
from rnaqc_core.integrity.traces._features import FEATURES
from rnaqc_core.integrity.traces._ladder import AXIS, convert_to_size
from rnaqc_core.integrity.traces._segments import tabulate_segments
from rnaqc_core.results import Result

_COLUMNS = [
    "file", "well", "sample", "rin", "rin_low", "rin_high", "vendor_rin", "vendor_rine",
    "vendor_rqn", "ratio_28s_18s", "vendor_ratio_28s_18s", "degradation_factor", "dv200",
    "median_size", "size_18s", "size_28s", "concentration", "concentration_unit",
    "concentration_source", "verdict", "verdict_basis", "note", "approximate", "instrument",
    "assay", "vendor_remark", "sample_type",
]  # fmt: skip
_BRIEF_COLUMNS = [
    "sample", "verdict", "verdict_basis", "rin", "rin_low", "rin_high", "vendor_rin", "vendor_rine",
    "vendor_rqn", "dv200", "note", "ratio_28s_18s", "concentration", "concentration_unit",
    "well", "file",
]  # fmt: skip
_DECIMALS = {"ratio_28s_18s": 2, "degradation_factor": 1, "dv200": 1}
_DECIMALS |= dict.fromkeys(["median_size", "size_18s", "size_28s"], 0)


@dataclass(frozen=True, eq=False)
class Scores(Result):
    """Scored lanes. All tables and arrays are indexed by the lane's row number in `table`.

    Attributes
    ----------
    lanes
        The table of :func:`~rnaqc_core.integrity.features`, with the estimates.
    signals
        The aligned traces, as lanes by points of the standard axis. `trace` labels one of them.
    model
        The name of the model that gave the estimates.
    min_rin, min_dv200
        The lowest score and DV200 that pass.
    sources
        For each lane, all files that contributed to it.
    """

    lanes: pd.DataFrame = field(repr=False)
    signals: NDArray[np.float32] = field(repr=False)
    model: str
    min_rin: float = MIN_RIN
    min_dv200: float = MIN_DV200
    sources: Sequence[tuple[str, ...]] = field(default=(), repr=False)

    def flag(self, *, min_rin: float | None = None, min_dv200: float | None = None) -> Scores:
        """Apply other thresholds without scoring again.

        Parameters
        ----------
        min_rin
            The lowest score that passes, in [1, 10]. None keeps the current threshold.
        min_dv200
            The lowest DV200 that passes, in [0, 100] percent. None keeps the current threshold.

        Returns
        -------
        Scores
            A copy with the new verdicts.
        """
        min_rin = self.min_rin if min_rin is None else min_rin
        min_dv200 = self.min_dv200 if min_dv200 is None else min_dv200
        check_range("min_rin", min_rin, 1, 10)
        check_range("min_dv200", min_dv200, 0, 100)
        return replace(self, min_rin=min_rin, min_dv200=min_dv200)

    @cached_property
    def table(self) -> pd.DataFrame:
        """One row per lane: estimates, the vendor's values, measures, verdict and note."""
        # Use arrays: for the dozen rows of a chip, pandas operations cost more than the scoring.
        columns: dict[str, Any] = {
            name: self.lanes[name].to_numpy().round(decimals)
            for name, decimals in _DECIMALS.items()
        }
        columns |= classify_lanes(self.lanes, self.min_rin, self.min_dv200)
        # Verdicts use one decimal, as vendors print it. Show 6.96 as 7.0 if rounding makes it pass.
        for source in ScoreSource:
            values = self.lanes[source].to_numpy()
            crosses_threshold = (values < self.min_rin) != (values.round(1) < self.min_rin)
            columns[source] = np.where(crosses_threshold, values.round(1), values)
        table = pd.DataFrame(
            {
                name: columns[name] if name in columns else self.lanes[name].array
                for name in _COLUMNS
            }
        )
        thresholds = {source.value: [self.min_rin] for source in ScoreSource}
        return tables.attach_thresholds(table, dv200=[self.min_dv200], **thresholds)

    @cached_property
    def verdict_scores(self) -> pd.DataFrame:
        """The ``score`` that decides each verdict, its ``score_name`` and its ``score_source``.

        ``score_source`` is a value of `ScoreSource`, or empty, and ``score_name`` is its label.
        The estimate is preferred to the vendor's score, except for digitised traces of samples
        with two rRNA bands. Blank and faulty lanes have no score, because vendors give them
        values of up to 10.
        """
        scores, sources = select_scores(self.lanes)
        return pd.DataFrame(
            {
                "score": scores,
                "score_name": [source.label if source else "" for source in sources],
                "score_source": [source.value if source else "" for source in sources],
            }
        )

    @property
    def brief(self) -> pd.DataFrame:
        """The main columns of `table`, with short unique file names in place of paths."""
        table = self.table[_BRIEF_COLUMNS]
        empty_columns = [source for source in VENDOR_SOURCES.values() if table[source].isna().all()]
        paths = table["file"].unique()
        file_labels = dict(zip(paths, files.label_paths(paths), strict=True))
        return table.drop(columns=empty_columns).assign(file=table["file"].map(file_labels))

    def summary(self) -> str:
        """Describe the verdicts in a few sentences.

        Returns
        -------
        str
            The number of lanes with each verdict, and the scores that decided them.
        """
        counts = self.table["verdict"].value_counts()
        text = (
            f"{counts.get(Verdict.PASS, 0):,} of {len(self.lanes):,} lanes pass (score at least "
            f"{self.min_rin:g}, DV200 at least {self.min_dv200:g}%), "
            f"{counts.get(Verdict.FAIL, 0):,} fail and "
            f"{counts.get(Verdict.NOT_SCORED, 0):,} are not scored."
        )
        source_counts = self.verdict_scores.dropna(subset="score")["score_name"].value_counts()
        if len(source_counts):
            items = ", ".join(f"{name} ({count:,})" for name, count in source_counts.items())
            text += f" Scores used: {items}."
        if approximate_count := self.lanes["approximate"].sum():
            text += f" Traces read from pictures, and so approximate: {approximate_count:,}."
        if self.simulated:
            text += " These lanes are simulated."
        return text

    @property
    def simulated(self) -> bool:
        """True if all lanes come from `simulate_chip`."""
        return bool(self.lanes["is_simulated"].all())

    @property
    def features(self) -> pd.DataFrame:
        """The paper's local and global features, as lanes by `FEATURES`."""
        return self.lanes[list(FEATURES)]

    def trace(self, lane: int) -> pd.DataFrame:
        """Return one lane's aligned trace.

        Parameters
        ----------
        lane
            The lane's row number in `table`.

        Returns
        -------
        pandas.DataFrame
            The standard ``time`` in seconds, the ``size`` in nucleotides and the ``signal``, which
            is NaN if the lane could not be aligned.
        """
        return pd.DataFrame(
            {"time": AXIS, "size": convert_to_size(AXIS), "signal": self.signals[lane]}
        )

    def profiles(self, lanes: Sequence[int], *, points: int) -> pd.DataFrame:
        """Downsample traces for plotting, and scale each to a maximum of 1.

        Parameters
        ----------
        lanes
            Row numbers in `table`.
        points
            The number of points per bin. Each bin keeps its maximum, so no peak is lost.

        Returns
        -------
        pandas.DataFrame
            Lanes by the standard time at which each bin starts.
        """
        bin_starts = np.arange(0, len(AXIS), points)
        signals = np.nan_to_num(self.signals[list(lanes)]).astype(float)
        maxima = np.maximum.reduceat(signals, bin_starts, axis=1)
        maxima /= maxima.max(axis=1, keepdims=True).clip(1e-12)
        return pd.DataFrame(maxima, index=list(lanes), columns=AXIS[bin_starts])

    def segments(self, lane: int) -> pd.DataFrame:
        """Return the boundaries of one lane's nine segments.

        Parameters
        ----------
        lane
            The lane's row number in `table`.

        Returns
        -------
        pandas.DataFrame
            Each ``segment`` with its ``start`` and ``end`` in standard time.
        """
        return tabulate_segments(self.lanes.iloc[lane])
