import pytest

from rnaqc_core import integrity
from tests.fixtures.integrity import compute_gaussian, replace_signal, score_lane


@pytest.mark.parametrize("stretch", [0.92, 1.0, 1.15])
def test_measures_recover_the_simulated_values(stretch):
    row = score_lane(0, stretch=stretch)
    assert row["size_18s"] == pytest.approx(1870, rel=0.05)
    assert row["ratio_28s_18s"] == pytest.approx(0.545 / 0.235, rel=0.06)
    assert row["dv200"] == pytest.approx(96, abs=1)
    assert row["concentration"] == pytest.approx(100, rel=0.05)
    assert row["rin_low"] < row["rin"] <= row["rin_high"]


def test_dv200_is_time_corrected_and_excludes_the_marker(degradation_chip):
    def build_equal_masses(time, _):
        return 50 * compute_gaussian(time, 22.5, 0.17) + time * (
            compute_gaussian(time, 26, 0.5) + compute_gaussian(time, 48, 0.5)
        )

    assert integrity.score(replace_signal(degradation_chip, build_equal_masses)).table["dv200"][
        0
    ] == pytest.approx(50, abs=1)


def test_the_degradation_factor_is_the_smear_over_the_18s_peak(degradation_chip):
    def build_smear(time, _):
        peaks = (
            50 * compute_gaussian(time, 22.5, 0.17)
            + 100 * compute_gaussian(time, 42, 0.2)
            + 80 * compute_gaussian(time, 49, 0.4)
        )
        return peaks + 10.0 * ((time > 29) & (time < 41.3))

    factor = integrity.score(replace_signal(degradation_chip, build_smear)).table[
        "degradation_factor"
    ][0]
    assert factor == pytest.approx(10, rel=0.08)
