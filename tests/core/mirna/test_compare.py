import numpy as np
import pandas as pd
import pytest

from rnaqc_core import mirna


def test_a_numerically_constant_mirna_has_no_variance_ratio():
    signal = pd.DataFrame([[0.3, 0.3, 0.1 + 0.2, 0.1 + 0.2], [1, 2, 3, 4]])
    ratios = mirna.variance_ratio(signal, pd.Series(list("aabb")))
    np.testing.assert_allclose(ratios, [np.nan, 8])


@pytest.mark.parametrize("knots", [2, 5, 9])
@pytest.mark.parametrize("means", [[3.0, 3.0], [1.0, 2.0, 4.0], np.arange(20.0)])
def test_the_sd_curve_reproduces_a_line_from_any_number_of_points(means, knots):
    curve = mirna.sd_curve(
        pd.DataFrame({"mean": means, "sd": 1 + np.divide(means, 2)}), knots=knots
    )
    np.testing.assert_allclose(curve["sd"], 1 + curve["mean"] / 2)


def test_a_curve_with_fewer_distinct_means_than_knots_passes_through_the_points():
    curve = mirna.sd_curve(pd.DataFrame({"mean": [1.0, 2, 3], "sd": [0.5, 0.3, 0.4]}))
    assert curve["sd"].iloc[[0, 50, 100]].tolist() == pytest.approx([0.5, 0.3, 0.4])
