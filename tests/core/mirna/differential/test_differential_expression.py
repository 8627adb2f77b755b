import numpy as np
import pytest
from numpy.testing import assert_allclose

from rnaqc_core import mirna
from rnaqc_core.errors import InputError
from rnaqc_core.results import Result


def test_simulated_changes_are_detected_at_their_true_size(mirna_simulation):
    calls = mirna.differential_expression(mirna_simulation.arrays).call().loc["B-A"]
    hits = calls[calls["call"] != "none"]
    true_changes = mirna_simulation.planted.loc[hits.index, "B"]
    assert len(hits) > 15
    assert (np.sign(true_changes) == np.sign(hits["t"])).mean() > 0.85
    assert (hits["log2_fold_change_subtracted"] - true_changes).abs().median() < (
        hits["log2_fold_change"] - true_changes
    ).abs().median()


def test_the_fold_threshold_applies_to_the_subtracted_change(mirna_arrays):
    result = mirna.differential_expression(mirna_arrays, "rma")
    calls = result.call(fdr=0.1, fold=1.5)
    is_large = calls["log2_fold_change_subtracted"].abs() >= np.log2(1.5)
    assert ((calls["call"] != "none") == (is_large & (calls["fdr"] <= 0.1))).all()
    assert (calls.loc[calls["call"] != "none", "log2_fold_change"].abs() < np.log2(1.5)).any()
    assert result.count(fdr=0.1, fold=1.5).loc["B-A", "up"] == (calls["call"] == "up").sum()
    quantile = mirna.differential_expression(mirna_arrays, "quantile").table["log2_fold_change"]
    assert_allclose(calls["log2_fold_change_subtracted"], quantile[calls.index])
    with pytest.raises(InputError, match="ratio of at least 1"):
        result.call(fold=0.5)


def test_the_result_has_a_summary_and_a_notebook_display(mirna_arrays):
    result = mirna.differential_expression(mirna_arrays)
    tested, up, down = result.count().loc["B-A"]
    assert isinstance(result, Result)
    assert result.summary().splitlines() == [
        f"{tested} miRNAs tested with rma in the design ~ group.",
        f"B-A: {up} up and {down} down at 5% FDR.",
    ]
    assert "log2_fold_change_subtracted" in result._repr_html_()
