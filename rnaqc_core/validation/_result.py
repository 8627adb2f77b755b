"""The result of :func:`rnaqc_core.validation.rank`."""

from dataclasses import dataclass, field

import numpy as np
import pandas as pd

from rnaqc_core.results import Result
from rnaqc_core.validation._measure import Measurements
from rnaqc_core.validation._performance import (
    PROBABILITY_DECIMALS,
    Learning,
    Model,
    compare_aucs,
    score_rankings,
)

_VERDICTS = {
    Learning.UNDETERMINED: "All {count} tested genes {outcome}, so nothing shows that learning "
    "adds anything: no ranking can be told from another on them.",
    Learning.NO_GAIN: "Learning adds nothing on these {count} tested genes: {baseline} does at "
    "least as well ({aucs}).",
    Learning.SIGNIFICANT_GAIN: "Learning helps on these {count} tested genes: it beats the best "
    "simple choice, {baseline} ({aucs}).",
    Learning.NONSIGNIFICANT_GAIN: "Learning adds nothing that {count} tested genes can show: its "
    "lead over {baseline} ({aucs}) is within chance.",
}
_BASELINE_DESCRIPTIONS = {
    "fold change": "ranking by fold change",
    "p-value": "ranking by p-value",
    "random": "picking at random",
}


@dataclass(frozen=True)
class Ranking(Result):
    """The genes to test next, and the cross-validated performance of their ranking.

    Attributes
    ----------
    table
        The genes not yet tested, best first: the ``probability`` of success between ``lower`` and
        ``upper`` (90%; empty for the paper's network), the most significant ``comparison`` with its
        ``log2_fold_change`` and ``p_value``, and a ``note`` where a gene could not be scored.
    tested
        Whether each tested gene ``passed``, and its out-of-fold ``probability``.
    training
        The rows of :func:`tabulate` that the model was fitted to.
    model
        The fitted :class:`MarginModel` or :class:`NetworkModel`.
    notes
        How the data was read, and which variables it could not supply.
    picks
        The number of genes that will be tested next.
    measurements
        The tests behind the ranking. They record the scales, groups and pairing that were
        inferred from the input, and whether it is simulated.
    """

    table: pd.DataFrame
    tested: pd.DataFrame
    training: pd.DataFrame
    model: Model
    notes: tuple[str, ...]
    picks: int
    measurements: Measurements = field(repr=False)

    @property
    def best(self) -> pd.DataFrame:
        """The first `picks` rows of `table`."""
        return self.table.head(self.picks).dropna(subset="probability")

    @property
    def performance(self) -> pd.DataFrame:
        """The ``success_rate`` and ``auc`` of the model and the baselines on the tested genes."""
        return score_rankings(self.tested, self.picks)

    @property
    def learning(self) -> Learning:
        """Whether the model beats the best baseline ranking."""
        return compare_aucs(self.tested).learning

    @property
    def verdict(self) -> str:
        """The value of `learning` and the AUCs behind it, in a sentence."""
        comparison = compare_aucs(self.tested)
        return _VERDICTS[comparison.learning].format(
            count=len(self.tested),
            outcome="passed" if self.tested["passed"].any() else "failed",
            baseline=_BASELINE_DESCRIPTIONS.get(comparison.baseline),
            aucs=f"AUC {comparison.model_auc:.2f} against {comparison.baseline_auc:.2f}",
        )

    def summary(self) -> str:
        """Describe how the model compares with the baseline rankings.

        Returns
        -------
        str
            A few lines of plain text.
        """
        performance = self.performance
        rates = ", ".join(
            f"{name} {rate:.0%}" for name, rate in performance["success_rate"].items()
        )
        pass_count = self.tested["passed"].sum()
        lines = [
            f"{pass_count} of {len(self.tested)} tested genes passed ({self.model.success}).",
            f"Passes among the best {performance['picks'].iloc[0]}, cross-validated: {rates}.",
            self.verdict,
            *_describe_ties(self.table["probability"], self.picks),
        ]
        if self.table.empty:
            is_filtered = "marker" in self.table.columns
            lines.append(f"No untested gene {'follows a marker' if is_filtered else 'is left'}.")
        return "\n".join(lines)


def _describe_ties(probabilities: pd.Series, picks: int) -> list[str]:
    """Return a sentence if the last pick ties with the next gene, and otherwise nothing."""
    scores = probabilities.to_numpy().round(PROBABILITY_DECIMALS)
    scores = scores[~np.isnan(scores)]
    if len(scores) <= picks or scores[picks] != scores[picks - 1]:
        return []
    tie_count = int((scores == scores[picks]).sum())
    subject = (
        "Every gene has"
        if tie_count == len(scores)
        else f"{tie_count} genes around the last pick have"
    )
    return [f"{subject} the same probability, so these are ordered by fold change."]
