from dataclasses import replace

import numpy as np
import pandas as pd
import pytest
from sklearn.metrics import roc_auc_score

from rnaqc_core import validation
from tests.fixtures.validation import (
    rank_tables,
)


def test_a_simulated_cause_of_failure_gives_a_significant_gain(two_group_tables):
    values = two_group_tables["expression"]
    is_weak = values[["a", "b", "c"]].mean(axis=1) < 9
    noise = np.random.default_rng(0).normal(0, 0.1, values.shape)
    cq = (14 - values).mask(is_weak, 5, axis=0) + noise
    ranking = rank_tables(two_group_tables | {"qpcr": cq.set_axis(list("uvwxyz"), axis=1)[:60]})
    assert ranking.learning is validation.Learning.SIGNIFICANT_GAIN
    assert ranking.verdict.startswith("Learning helps")
    assert is_weak[ranking.table.index[:12]].sum() <= 1


def test_the_verdict_reports_no_gain(two_group_tables):
    assert rank_tables(two_group_tables).verdict.startswith("Learning adds nothing")


def test_a_held_out_probability_does_not_use_the_genes_own_result(two_group_tables):
    before = rank_tables(two_group_tables, success="direction").tested
    gene = before.index[0]
    cq = two_group_tables["qpcr"].loc[gene]
    two_group_tables["qpcr"].loc[gene] = cq.mean() + 3 * (cq - cq.mean())
    after = rank_tables(two_group_tables, success="direction").tested
    assert after.loc[gene, "probability"] == pytest.approx(before.loc[gene, "probability"])
    assert not after["probability"].equals(before["probability"])


def test_ties_count_as_their_mean():
    assert validation.success_rate([3, 1, 1, 1, 1], [1, 1, 0, 0, 0], 2) == (1 + 0.25) / 2


@pytest.mark.parametrize(
    ("probabilities", "expected"),
    [
        ([9, 8, 7, 6, 5, 4, 3, 2], validation.Learning.SIGNIFICANT_GAIN),
        ([9, 6, 5, 2, 8, 4, 3, 2], validation.Learning.NONSIGNIFICANT_GAIN),
        ([5] * 8, validation.Learning.NO_GAIN),
    ],
)
def test_learning_and_auc_with_tied_scores(validation_measurements, probabilities, expected):
    labels = [True] * 4 + [False] * 4
    tested_genes = pd.DataFrame(
        {"passed": labels, "probability": probabilities, "largest_change": 1.0, "p_value": 0.01}
    )
    ranking = replace(validation.rank(validation_measurements), tested=tested_genes)
    assert ranking.learning is expected
    assert ranking.performance.loc["model", "auc"] == roc_auc_score(labels, probabilities)
