from dataclasses import replace

import numpy as np
import pytest

from rnaqc_core import validation
from tests.fixtures.validation import (
    tabulate_tables,
)


@pytest.mark.parametrize(
    ("array", "qpcr", "labels"),
    [
        (1.0, 1.2, [1, 1, 1]),
        (-1.0, -1.2, [1, 1, 1]),
        (1.0, 0.8, [1, 0, 1]),  # smaller than on the array
        (0.2, 0.4, [1, 0, 1]),  # under 1.4-fold
        (1.0, -3.0, [0, 0, 0]),
        (1.0, 0.01, [0, 0, 1]),  # not significant
    ],
)
def test_labels_and_margins(two_group_tables, array, qpcr, labels):
    noise, step = np.array([-0.03, 0, 0.03] * 2), np.array([0, 0, 0, 1, 1, 1])
    two_group_tables["expression"].loc["G0"] = 8 + array * step + noise
    two_group_tables["qpcr"].loc["G0"] = 5 - qpcr * step + noise
    for success, label in zip(("confirmed", "amplitude", "direction"), labels, strict=True):
        gene = tabulate_tables(two_group_tables, success=success).loc["G0"]
        assert gene["passed"] == label == (gene["margin"] > 0)
        assert gene["log2_fold_change"] == pytest.approx(array)


@pytest.mark.parametrize("success", ["confirmed", "amplitude", "direction"])
def test_the_margin_is_positive_for_passes_only(success):
    genes = validation.tabulate(validation.load_maqc(), success=success)
    assert ((genes["margin"] > 0) == genes["passed"]).all()


def test_detection_in_one_group_only_is_a_change(two_group_tables):
    two_group_tables["expression"].iloc[:4] = [5, 5.1, 5.2, 11, 11.1, 11.2]
    two_group_tables["qpcr"] = two_group_tables["qpcr"].astype(object)
    undetected = ["Undetermined"] * 3
    two_group_tables["qpcr"].iloc[:4] = [
        [*undetected, 6, 9, 12],
        [6, 9, 12, *undetected],
        undetected + undetected,
        [*undetected, 12, *undetected[:2]],
    ]
    genes = tabulate_tables(two_group_tables).iloc[:4]
    assert genes["confirmed"].tolist() == [1, 0, 0, 0]
    assert genes["amplitude"].tolist() == [1, 0, 0, 0]
    assert genes["qpcr_log2_fold_change"].tolist()[:3] == [4, -4, 0]


def test_a_gene_without_qpcr_in_one_group_is_labelled_from_the_others(validation_study):
    gene = validation_study.qpcr["Target"][0]
    is_removed = (validation_study.qpcr["Target"] == gene) & validation_study.qpcr[
        "Sample"
    ].str.match("pcr_H1")
    ranking = validation.rank(
        replace(validation_study, qpcr=validation_study.qpcr[~is_removed]).read()
    )
    assert ranking.tested.loc[gene, "comparison"] == "hyperoxia P8 vs normoxia P8"
