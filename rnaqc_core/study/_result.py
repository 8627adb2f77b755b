"""The joined results of one study."""

from collections import defaultdict
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass, field
from functools import cached_property

import pandas as pd

from rnaqc_core import integrity, snr, stats, tables
from rnaqc_core.errors import check_range
from rnaqc_core.results import Result
from rnaqc_core.study._factors import MIN_R2, confounding, drivers
from rnaqc_core.study._join import JoinProblem
from rnaqc_core.study._verdicts import (
    Verdict,
    classify_arrays,
    classify_lanes,
    classify_profiles,
    classify_rins,
    select_actions,
    sort_by_action,
)

_MAX_DESCRIBED_PROBLEMS = 50
_MIN_SAMPLES_FOR_PCA = 3
_FACTOR_LABELS = {"rin": "RNA integrity", "batch": "batch", "group": "group"}
_TABLE_COLUMNS = [
    "sample", "group", "batch", "rin", "dv200", "integrity", "snr", "noise", "expression", "mirna",
    "action", "note", "integrity_file", "integrity_well", "integrity_sample",
]  # fmt: skip


@dataclass(frozen=True, eq=False)
class Overview(Result):
    """The result of :func:`assess`. Components and tests are computed on first use.

    Attributes
    ----------
    samples
        The sheet, with each sample's ``rin`` and its index in each method's results (``lane``,
        ``column`` and ``array``; -1 if it has none).
    lanes, quality, arrays
        The results of ``integrity``, ``snr`` and ``mirna``; None for a method without input.
    signal
        Log2 values of the matched samples, from the expression table or else from the arrays.
    join_problems
        The records behind :attr:`problems`.
    inferred_columns
        The label of the sheet's column that was chosen as ``group``, as ``integrity_file`` (if
        chosen by its values), and as the names in each method's results (``integrity_names``,
        ``expression_names``, ``mirna_names``).
    """

    samples: pd.DataFrame = field(repr=False)
    lanes: integrity.Scores | None = field(repr=False)
    quality: snr.Quality | None = field(repr=False)
    arrays: pd.DataFrame | None = field(repr=False)
    signal: pd.DataFrame | None = field(repr=False)
    join_problems: Sequence[JoinProblem] = field(repr=False)
    inferred_columns: Mapping[str, str] = field(repr=False)

    def table(
        self,
        *,
        min_rin: float = integrity.MIN_RIN,
        min_snr: float = snr.MIN_SNR,
        max_noise: float = snr.MAX_NOISE,
    ) -> pd.DataFrame:
        """Tabulate each method's verdict on each sample, and the action that follows.

        Parameters
        ----------
        min_rin
            The minimum integrity score that passes, from 1 to 10.
        min_snr, max_noise
            The thresholds for expression profiles, as for :meth:`rnaqc_core.snr.Quality.flag`.

        Returns
        -------
        pandas.DataFrame
            One row per sample, in the order of the sheet. ``integrity``, ``expression`` and
            ``mirna`` hold a :class:`Verdict` for each method that had input, ``action`` holds an
            :class:`Action`, and ``note`` the reason for any action but "keep". With instrument
            files, ``integrity_file``, ``integrity_well`` and ``integrity_sample`` identify the
            lane that was used.
        """
        check_range("min_rin", min_rin, 1, 10)
        check_range("min_snr", min_snr)
        check_range("max_noise", max_noise)
        table = self.samples.filter(["sample", "group", "batch", "rin"])
        outcomes: dict[str, pd.DataFrame] = {}
        if self.lanes is not None:
            lanes = self._align_results(self.lanes.flag(min_rin=min_rin).brief, "lane")
            outcomes["integrity"] = classify_lanes(lanes, self.samples["is_lane_in_doubt"])
            lane_ids = lanes[["file", "well", "sample"]].add_prefix("integrity_")
            table = table.assign(dv200=lanes["dv200"]).join(lane_ids)
        elif "rin" in table:
            outcomes["integrity"] = classify_rins(table["rin"], min_rin)
        if self.quality is not None:
            flags = self.quality.flag(min_snr=min_snr, max_noise=max_noise)
            flags = self._align_results(flags, "column")
            outcomes["expression"] = classify_profiles(flags, self.quality.study)
            table = table.assign(snr=flags["snr"], noise=flags["noise"])
        if self.arrays is not None:
            outcomes["mirna"] = classify_arrays(self._align_results(self.arrays, "array"))

        verdicts = pd.DataFrame({method: rows["verdict"] for method, rows in outcomes.items()})
        verdicts = verdicts.astype("str").fillna(Verdict.MISSING.value)
        table = table.join(verdicts).assign(
            action=select_actions(verdicts), note=self._build_notes(outcomes)
        )
        return tables.attach_thresholds(
            table.filter(_TABLE_COLUMNS).set_index("sample"),
            rin=[min_rin],
            dv200=[integrity.MIN_DV200],
            snr=[min_snr],
            noise=[max_noise],
        )

    def summary(
        self,
        *,
        min_rin: float = integrity.MIN_RIN,
        min_snr: float = snr.MIN_SNR,
        max_noise: float = snr.MAX_NOISE,
    ) -> str:
        """Describe the actions, the findings and the names that do not match.

        Parameters
        ----------
        min_rin, min_snr, max_noise
            The thresholds, as for :meth:`table`.

        Returns
        -------
        str
            The number of samples per action, :meth:`findings` and :meth:`describe_problems`, on
            separate lines.
        """
        table = sort_by_action(self.table(min_rin=min_rin, min_snr=min_snr, max_noise=max_noise))
        counts = ", ".join(
            f"{action}: {count}" for action, count in table["action"].value_counts().items()
        )
        lines = [f"{counts}.".capitalize(), *self.findings(), self.describe_problems()]
        return "\n".join(filter(None, lines))

    def findings(self) -> list[str]:
        """Describe the expression study's verdict, its drivers, and any confounding.

        Returns
        -------
        list of str
            One item for the study, one per factor of :attr:`drivers`, and one per factor of
            :attr:`confounding`.
        """
        sentences = []
        if self.quality is not None:
            sentences.append(f"Expression of {self.quality.study} {self.quality.reading}".strip())
        sentences += [*_describe_drivers(self.drivers), *_describe_confounding(self.confounding)]
        return [sentence[0].upper() + sentence[1:] for sentence in sentences]

    def describe_problems(self) -> str:
        """Describe the names that do not match.

        Returns
        -------
        str
            One sentence with the first 50 rows of :attr:`problems`, or "" if there are none.
        """
        if not self.join_problems:
            return ""
        text = ", ".join(
            f"{problem.name} {problem.description} ({problem.source})"
            for problem in self.join_problems[:_MAX_DESCRIBED_PROBLEMS]
        )
        if (omitted_count := len(self.join_problems) - _MAX_DESCRIBED_PROBLEMS) > 0:
            text += f" and {omitted_count} more"
        return f"Names to check: {text}."

    @cached_property
    def problems(self) -> pd.DataFrame:
        """The ``source``, ``name`` and ``problem`` of each missing, duplicate or unlisted name."""
        rows = [(row.source, row.name, row.description) for row in self.join_problems]
        return pd.DataFrame(rows, columns=["source", "name", "problem"])

    @cached_property
    def components(self) -> stats.Components | None:
        """The principal components of :attr:`signal`; None with fewer than three samples."""
        if self.signal is None or self.signal.shape[1] < _MIN_SAMPLES_FOR_PCA:
            return None
        return stats.pca(self.signal)

    @cached_property
    def factors(self) -> pd.DataFrame:
        """Uniquely named samples by the available factors: RNA integrity, batch and group."""
        samples = self.samples.drop_duplicates("sample", keep=False).set_index("sample")
        return samples.filter(list(_FACTOR_LABELS)).rename(columns=_FACTOR_LABELS)

    @cached_property
    def drivers(self) -> pd.DataFrame:
        """The result of :func:`rnaqc_core.study.drivers`; empty without components or factors."""
        if self.factors.empty or self.components is None:
            return drivers(stats.Components(pd.DataFrame(), pd.Series()), self.factors)
        return drivers(self.components, self.factors)

    @cached_property
    def confounding(self) -> pd.DataFrame:
        """The result of :func:`rnaqc_core.study.confounding`; empty without groups."""
        groups = self.factors.reindex(columns=["group"])["group"].astype("str")
        return confounding(groups, self.factors.drop(columns="group", errors="ignore"))

    def _align_results(self, results: pd.DataFrame, index_column: str) -> pd.DataFrame:
        """Return the row of `results` at each sample's `index_column`, or NaN if unmatched."""
        indices = self.samples[index_column]
        return results.reset_index(drop=True).reindex(indices).reset_index(drop=True)

    def _build_notes(self, outcomes: Mapping[str, pd.DataFrame]) -> list[str]:
        """Concatenate each sample's reasons, by method, and then its join problems."""
        problem_notes = defaultdict(list)
        for problem in self.join_problems:
            if problem.is_in_sheet:
                problem_notes[problem.name].append(f"{problem.source}: {problem.description}")
        reason_notes = (
            [f"{method}: {reason}" if pd.notna(reason) else "" for reason in rows["reason"]]
            for method, rows in outcomes.items()
        )
        return [
            "; ".join([*filter(None, notes), *problem_notes[name]])
            for name, *notes in zip(self.samples["sample"], *reason_notes, strict=True)
        ]


def _describe_drivers(tests: pd.DataFrame) -> Iterator[str]:
    for factor, rows in tests.groupby("factor", sort=False):
        components = ", ".join(
            f"{row.component} ({row.variance:.0%} of the variance, R² {row.r2:.2f})"
            for row in rows[rows["drives"]].itertuples()
        )
        yield f"{factor} goes with {components or 'no main component'}."


def _describe_confounding(tests: pd.DataFrame) -> Iterator[str]:
    for row in tests.to_dict("records"):
        if row["confounded"]:
            finding = "is confounded with the groups, so their difference may be technical"
        elif row["r2"] >= MIN_R2:
            finding = "may follow the groups; there are too few samples to tell"
        else:
            finding = "shows no strong tie to the groups"
        r2 = tables.format_number(row["r2"], ".2f", [MIN_R2])
        yield f"{row['factor']} {finding} (R² {r2})."
