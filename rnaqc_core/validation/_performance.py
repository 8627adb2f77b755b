"""Compare a model's ranking with the baseline rankings, which need no training."""

from enum import StrEnum
from typing import NamedTuple

import numpy as np
import pandas as pd
import scipy
from numpy.typing import ArrayLike
from sklearn.base import clone

from rnaqc_core import stats
from rnaqc_core.typing import Float64Array
from rnaqc_core.validation.models._margins import MarginModel
from rnaqc_core.validation.models._network import NetworkModel

type Model = MarginModel | NetworkModel

#: Probabilities are rounded to this many decimals, so that rounding error breaks no ties.
PROBABILITY_DECIMALS = 12

_FOLD_COUNT = 5
_REPEAT_COUNT = 4
_Z_CRITICAL = 1.645  # one-sided, 5%
_MIN_AUC_GAIN = 0.01
_MIN_CLASS_SIZE = 3


class Learning(StrEnum):
    """How the model's cross-validated AUC compares with that of the best baseline ranking."""

    #: The model's AUC is significantly higher (DeLong's test, one-sided, 5%).
    SIGNIFICANT_GAIN = "significant_gain"
    #: The model's AUC is higher, but not significantly.
    NONSIGNIFICANT_GAIN = "nonsignificant_gain"
    #: The model's AUC is lower, or higher by less than 0.01.
    NO_GAIN = "no_gain"
    #: All tested genes passed or all failed, so no ranking has an AUC.
    UNDETERMINED = "undetermined"


class AucComparison(NamedTuple):
    """The outcome of :func:`compare_aucs`, the name of the best baseline, and both AUCs."""

    learning: Learning
    baseline: str = ""
    model_auc: float = np.nan
    baseline_auc: float = np.nan


class _Placements(NamedTuple):
    """For each pass, the failures that score lower; for each failure, the passes that score higher.

    A tie counts as one half.
    """

    passes: Float64Array
    failures: Float64Array

    @property
    def auc(self) -> float:
        pair_count = self.passes.size * self.failures.size
        return float(self.passes.sum() / pair_count) if pair_count else np.nan


def success_rate(scores: ArrayLike, passed: ArrayLike, picks: int) -> float:
    """Compute the share of the best-scored genes that pass.

    Parameters
    ----------
    scores
        Each gene's score; higher is better.
    passed
        Whether each gene passed.
    picks
        The number of genes to pick, at least 1.

    Returns
    -------
    float
        The share of the picked genes that passed, averaged over all orders of tied genes.

    Examples
    --------
    >>> success_rate([3, 2, 2, 1], [True, True, False, False], picks=2)
    0.75
    """
    values, outcomes = np.asarray(scores, dtype=float), np.asarray(passed, dtype=float)
    picks = min(picks, len(values))
    cutoff = np.partition(values, -picks)[-picks]
    is_above = values > cutoff
    tied_passes = (picks - is_above.sum()) * outcomes[values == cutoff].mean()
    return float((outcomes[is_above].sum() + tied_passes) / picks)


def compute_baseline_scores(genes: pd.DataFrame) -> dict[str, Float64Array]:
    """Score genes by fold change, by p-value, and equally, which averages all random orders."""
    return {
        "fold change": genes["largest_change"].to_numpy(),
        "p-value": -genes["p_value"].to_numpy(),
        "random": np.zeros(len(genes)),
    }


def collect_scores(genes: pd.DataFrame) -> dict[str, Float64Array]:
    """Return the model's ``probability`` and the baseline scores, by ranking name."""
    return {"model": genes["probability"].to_numpy(), **compute_baseline_scores(genes)}


def cross_validate(training: pd.DataFrame, model: Model) -> pd.Series:
    """Return each gene's out-of-fold probability, averaged over four runs of five folds.

    The folds are stratified. Otherwise holding out a pass lowers its own prediction, and an
    uninformative model scores worse than random.
    """
    genes = training.sort_index()
    columns = {str(name): cells.to_numpy() for name, cells in genes.items()}
    generator = np.random.default_rng(0)
    fold_model = clone(model)
    totals = np.zeros(len(genes))
    for _ in range(_REPEAT_COUNT):
        folds = stats.assign_stratified_folds(columns["passed"], _FOLD_COUNT, generator=generator)
        for is_training in stats.build_training_masks(folds):
            training_columns, test_columns = (
                {name: cells[mask] for name, cells in columns.items()}
                for mask in (is_training, ~is_training)
            )
            totals[~is_training] += fold_model.fit(training_columns).probability(test_columns)
    probabilities = pd.Series(totals / _REPEAT_COUNT, index=genes.index)
    return probabilities.round(PROBABILITY_DECIMALS).reindex(training.index)


def score_rankings(tested_genes: pd.DataFrame, picks: int) -> pd.DataFrame:
    """Compute each ranking's success rate and AUC, picking at most a third of `tested_genes`."""
    picks = max(1, min(picks, len(tested_genes) // 3))
    is_pass = tested_genes["passed"].to_numpy(dtype=bool)
    rows = [
        (name, picks, success_rate(scores, is_pass, picks), _count_placements(scores, is_pass).auc)
        for name, scores in collect_scores(tested_genes).items()
    ]
    table = pd.DataFrame(rows, columns=["ranking", "picks", "success_rate", "auc"])
    return table.set_index("ranking")


def compare_aucs(tested_genes: pd.DataFrame) -> AucComparison:
    """Test whether the out-of-fold ``probability`` has a higher AUC than the best baseline."""
    is_pass = tested_genes["passed"].to_numpy(dtype=bool)
    if is_pass.all() or not is_pass.any():
        return AucComparison(Learning.UNDETERMINED)
    placements = {
        name: _count_placements(scores, is_pass)
        for name, scores in collect_scores(tested_genes).items()
    }
    model = placements.pop("model")
    name, baseline = max(placements.items(), key=lambda item: item[1].auc)
    gain = _Placements(model.passes - baseline.passes, model.failures - baseline.failures)
    if gain.auc < _MIN_AUC_GAIN:
        learning = Learning.NO_GAIN
    elif _is_significant(gain):
        learning = Learning.SIGNIFICANT_GAIN
    else:
        learning = Learning.NONSIGNIFICANT_GAIN
    return AucComparison(learning, name, model.auc, baseline.auc)


def _count_placements(scores: Float64Array, is_pass: np.ndarray) -> _Placements:
    """Count the pairs of a pass and a failure that `scores` orders correctly, for each gene."""
    ranks = scipy.stats.rankdata(scores)
    pass_counts, failure_counts = (
        ranks[mask] - scipy.stats.rankdata(scores[mask]) for mask in (is_pass, ~is_pass)
    )
    return _Placements(pass_counts, is_pass.sum() - failure_counts)


def _is_significant(gain: _Placements) -> bool:
    """Apply DeLong's test to `gain`, the difference between two rankings' placements."""
    pass_count, failure_count = gain.passes.size, gain.failures.size
    if min(pass_count, failure_count) < _MIN_CLASS_SIZE:
        return False
    variance = (gain.passes / failure_count).var(ddof=1) / pass_count
    variance += (gain.failures / pass_count).var(ddof=1) / failure_count
    return bool(gain.auc > _Z_CRITICAL * np.sqrt(variance))
