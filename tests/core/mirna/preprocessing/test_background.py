import numpy as np
import pandas as pd
import pytest
from numpy.testing import assert_allclose

from rnaqc_core import mirna
from rnaqc_core.errors import InputError


@pytest.mark.parametrize("brightest", np.geomspace(2e5, 2e6, 12).round())
def test_one_very_bright_feature_does_not_break_the_background(mirna_arrays, brightest):
    intensity = mirna_arrays.intensity.copy()
    intensity.iloc[0] = brightest
    assert_allclose(
        mirna.fit_background(intensity)["mu"], mirna_arrays.get_negative_features().median(), atol=7
    )
    assert (mirna.correct_background(intensity, offset=None) > 0).all(axis=None)


def test_a_constant_array_has_no_background_fit():
    with pytest.raises(InputError, match="flat: no background can be fitted"):
        mirna.correct_background(pd.DataFrame({"flat": np.full(500, 50.0)}))
