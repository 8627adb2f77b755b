import numpy as np
import pandas as pd

from rnaqc_core import strand


def test_rates_are_weighted_and_the_cutoff_is_exclusive():
    table = pd.DataFrame(
        {
            "d": [0.9, -0.6, 0.5, -0.8],
            "truth": [1, 1, 1, -1],
            "weight": [0.5, 0.5, 1, 2],
            "rna_class": ["a", "a", "b", "b"],
        }
    )
    trials = strand.Trials(table, "default", "")
    assert trials.rates(0.5).iloc[0].tolist() == [2.5 / 4, 0.5 / 4, 1 / 4]
    assert trials.rates(0.5, by="rna_class").loc["a"].tolist() == [0.5, 0.5, 0]
    assert trials.pooled().accuracy() == 0.75
    plus = trials.roc(0.5).query("strand == '+' and cutoff == 0.5").iloc[0]
    assert plus[["tpr", "fpr", "tpr_decided"]].tolist() == [0.25, 0, 0.5]


def test_the_papers_tables_are_consistent(strand_benchmark):
    trials = strand_benchmark.trials("paper").where("positive")
    table = trials.by_class()
    np.testing.assert_allclose(table["A"], (table["A+"] + table["A-"]) / 2)
    np.testing.assert_allclose(table[["A at 0.5", "1-A-u at 0.5", "u at 0.5"]].sum(axis=1), 1)
    assert set(trials.by_feature()["alignments"].groupby("feature").sum()) == {3264}
    assert "7SK" in set(trials.failures()["name"])
