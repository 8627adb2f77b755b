from dataclasses import replace

import numpy as np
import pytest

from rnaqc_core import mirna
from rnaqc_core.errors import InputError


def test_the_spatial_image_shows_where_a_smear_is(mirna_arrays):
    corner = (mirna_arrays.positions["row"] <= 16) & (mirna_arrays.positions["col"] <= 8)
    smeared = mirna_arrays.intensity.assign(
        A_1=mirna_arrays.intensity["A_1"] * np.where(corner, 1.5, 1)
    )
    image = mirna.spatial_residuals(replace(mirna_arrays, intensity=smeared))
    assert image.index[image["A_1"] > 0.3].tolist() == [(1, 1), (1, 5), (9, 1), (9, 5)]


def test_a_misspelt_mirna_gets_a_suggestion(mirna_arrays):
    with pytest.raises(InputError, match="Did you mean sim-miR-21"):
        mirna.probe_signals(mirna_arrays, "sim-mir21")
