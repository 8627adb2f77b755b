import numpy as np
from pandas.testing import assert_frame_equal

from rnaqc_core import mirna


def test_simulations_are_seeded_and_have_the_papers_designs():
    first, second = (mirna.simulate_arrays("dat1", seed=5).arrays for _ in range(2))
    assert_frame_equal(first.intensity, second.intensity)
    assert first.intensity.shape == (13_737, 8)
    assert len(first.mirnas) == 799
    assert mirna.simulate_arrays("dat2").arrays.groups.value_counts().tolist() == [17, 14]
    assert len(mirna.simulate_arrays(groups={"A": 1}, platform="8x60K").arrays.intensity) == 62_976


def test_simulated_noise_is_that_of_real_arrays(mirna_arrays, mirna_real_studies):
    measures = ["background", "negative_sd", "replicate_cv_percent", "outlier_percent", "detected"]
    actual, expected = (
        mirna.assess(study)[measures].mean()
        for study in (mirna_arrays, mirna_real_studies["msc_ddmicro"])
    )
    assert np.allclose(actual, expected, rtol=0.2)
