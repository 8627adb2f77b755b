from dataclasses import replace
from itertools import combinations

import numpy as np
import pytest
import scipy

from rnaqc_core import validation


def test_variables_follow_the_papers_definitions(validation_study, validation_measurements):
    experiment = validation_study.read()
    gene = validation_measurements.variables["cross_hits"].idxmax()
    cube = experiment.expression.loc[gene].to_numpy().reshape(8, 3)
    actual = validation_measurements.variables.loc[gene]

    def count_significant(pairs):
        return sum(
            scipy.stats.ttest_ind(cube[a], cube[b], equal_var=False).pvalue < 0.01 for a, b in pairs
        )

    assert actual["cross_hits"] == count_significant([(0, 4), (1, 5), (2, 6), (3, 7)]) > 0
    series = [(0, 1), (1, 2), (2, 3), (4, 5), (5, 6), (6, 7), (0, 5), (0, 6), (0, 7)]
    assert actual["series_hits"] == count_significant(series)
    pairs = [scipy.stats.pearsonr(cube[:, a], cube[:, b])[0] for a, b in combinations(range(3), 2)]
    assert actual["correlation"] == pytest.approx(np.mean(pairs))
    assert actual["mean_signal"] == pytest.approx(np.mean(2**cube))
    assert (
        validation_measurements.variables["present_calls"].tolist()
        == (validation_study.calls == "P").sum(axis=1).tolist()
    )
    is_unique = validation_study.expression.index.str.fullmatch(r"\d+_at")
    assert validation_measurements.variables["unique_probe"].tolist() == is_unique.tolist()
    assert not validation_measurements.left_out
    assert validation_measurements.qpcr.p_value.shape == (40, 11)


def test_two_groups_report_the_variables_that_they_cannot_supply(two_group_tables):
    measurements = validation.measure(validation.read(**two_group_tables))
    assert set(measurements.left_out) == {
        *("present_calls", "unique_probe", "correlation", "series_hits"),
        *("qpcr_correlation", "qpcr_series_hits"),
    }
    notes = "\n".join(validation.rank(measurements, success="direction").notes)
    assert "correlation is left out: it needs replicates of three groups" in notes
    assert "direction is judged on the cross comparisons: drug vs control" in notes


def test_replicate_correlation_with_missing_and_constant_values(validation_study):
    experiment = validation_study.read()
    levels = experiment.expression.copy()
    levels.iloc[0, :3] = levels.iloc[1, 0] = np.nan
    levels.iloc[2] = 7.1
    correlations = validation.measure(replace(experiment, expression=levels)).variables[
        "correlation"
    ]
    profiles = levels.iloc[1].fillna(levels.iloc[1, 1:3].mean()).to_numpy().reshape(8, 3)
    expected = np.corrcoef(profiles.T)[np.triu_indices(3, 1)].mean()
    np.testing.assert_allclose(correlations.iloc[:3], [np.nan, expected, 0])
