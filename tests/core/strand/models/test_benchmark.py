import numpy as np
import pandas as pd
import pytest


@pytest.fixture(scope="module")
def comparison(strand_benchmark):
    return strand_benchmark.compare()


def test_rnaz_accuracy_matches_the_recorded_value(strand_benchmark):
    assert strand_benchmark.rnaz_accuracy() == pytest.approx(0.716, abs=5e-4)


@pytest.mark.parametrize(("model", "accuracy"), [("default", 0.81), ("fast", 0.80)])
def test_out_of_fold_accuracy_and_calibration(comparison, model, accuracy):
    measures = comparison[model]
    assert measures["accuracy"] >= accuracy
    assert measures["right among those at 0.9"] >= 0.95
    assert measures["called at 0.9"] >= 0.2
    # The threshold is the training families' 5th percentile; 0.01 is two standard errors here.
    assert measures["real ones that may get a call"] == pytest.approx(0.95, abs=0.01)
    assert measures["shuffled windows that make a locus"] <= 0.02


@pytest.mark.parametrize("model", ["default", "fast"])
def test_d_is_calibrated_throughout_its_range(strand_benchmark, model):
    trials = strand_benchmark.trials(model).table
    for _, band in trials.groupby(pd.cut(trials["d"], [0, 0.3, 0.6, 0.9, 1])):
        predicted, observed = np.average(
            [(band["d"] + 1) / 2, band["truth"] == 1], 1, band["weight"]
        )
        assert observed == pytest.approx(predicted, abs=0.05)
