import pickle
from dataclasses import replace

import numpy as np
import pandas as pd
import pytest

from rnaqc_core import snr, stats
from rnaqc_core.results import Result


def test_quality_is_a_result_with_a_table_and_a_summary(bladder_values):
    quality = snr.assess(bladder_values)
    assert isinstance(quality, Result)
    pd.testing.assert_frame_equal(quality.table, quality.flag())
    flagged_count = quality.flag(max_noise=0)["flagged"].sum()
    assert quality.summary(max_noise=0).splitlines() == [
        str(quality.study),
        f"{flagged_count} of 24 samples flagged.",
        quality.reading,
    ]
    assert bladder_values.columns[0] in quality._repr_html_()


@pytest.mark.parametrize("sample_count", [4, 24])
def test_components_equal_the_pca_of_the_polished_values(bladder_values, sample_count):
    study = snr.read(bladder_values.iloc[:, :sample_count].mask(lambda values: values > 12))
    actual, expected = snr.assess(study).components, stats.pca(snr.polish(study.values))
    pd.testing.assert_frame_equal(actual.scores, expected.scores, atol=1e-6)
    pd.testing.assert_series_equal(actual.explained, expected.explained, atol=1e-12)


def test_components_of_identical_samples_are_zero(bladder_values):
    values = bladder_values * 0 + bladder_values.iloc[:, [0]].to_numpy()
    components = snr.assess(replace(snr.read(bladder_values), values=values)).components
    np.testing.assert_allclose(components.scores, 0, atol=1e-9)


def test_a_pickled_quality_has_components_without_holding_the_values(bladder_study):
    quality = snr.assess(bladder_study)
    data = pickle.dumps(quality)
    assert len(data) < bladder_study.values.to_numpy().nbytes / 50
    pd.testing.assert_frame_equal(pickle.loads(data).components.scores, quality.components.scores)
