from dataclasses import replace

import pytest

from rnaqc_core import snr
from rnaqc_core.snr import experiments


@pytest.fixture(scope="module")
def study(bladder_study, bladder_values):
    return replace(bladder_study, values=bladder_study.values.loc[bladder_values.index])


@pytest.fixture(scope="module")
def results(study):
    reference, contrast = snr.load_reference().head(100), experiments.Contrast(study, "tumour")
    measures = experiments.sample_measures(snr.assess(study, reference=reference))
    return {
        "failures": experiments.planted_failures(study, reference),
        "platforms": snr.nci60_results(),
        "platform_data": "NCI-60",
        "added_noise": experiments.added_noise([contrast], reference),
        "added_outliers": experiments.added_outliers([contrast], reference, draws=1),
        "sizes": experiments.study_size([study], reference, draws=1),
        "measures": [measures],
        "ranks": experiments.classification(contrast, measures),
        "lone_outliers": experiments.lone_outliers([contrast], reference, most=2),
    }


def test_only_claims_on_measured_data_are_tested(study, results):
    is_tested = [claim.status != "untested" for claim in snr.paper_claims([study], **results)]
    assert is_tested == [False] * 3 + [True] * 6 + [False]


def test_a_simulated_study_tests_no_claim(study, results):
    claims = snr.paper_claims([replace(study, is_simulated=True)], **results)
    assert {claim.status for claim in claims} == {"untested"}


def test_platforms_without_simulated_noise_test_figure_1(study, results):
    platforms = results["platforms"].assign(noise=0)
    assert snr.paper_claims([study], **results | {"platforms": platforms})[1].status == "reproduced"
