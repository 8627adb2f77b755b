from dataclasses import replace

import pytest
from pandas.testing import assert_frame_equal

from rnaqc_core import mirna
from rnaqc_core.errors import InputError, RnaqcWarning


@pytest.mark.parametrize("method", mirna.METHODS)
def test_sample_order_does_not_matter(mirna_arrays, method):
    backward = mirna.process(mirna_arrays.select(mirna_arrays.samples[::-1]), method)
    assert_frame_equal(backward, mirna.process(mirna_arrays, method), check_like=True)


@pytest.mark.parametrize("method", ["rma", "rma-bg"])
def test_scanner_gain_only_shifts_the_signal(mirna_arrays, method):
    brighter = mirna.process(
        replace(mirna_arrays, intensity=4 * mirna_arrays.intensity), method, offset=None
    )
    assert_frame_equal(brighter, mirna.process(mirna_arrays, method, offset=None) + 2)


def test_p75_warns_when_it_is_the_floor(mirna_arrays):
    floored = replace(mirna_arrays, total=mirna_arrays.total.where(mirna_arrays.total > 100, 0.1))
    with pytest.warns(RnaqcWarning, match="75th percentile is the scanner's floor"):
        mirna.process(floored, "p75")


def test_a_negative_outlier_does_not_compress_the_reported_fold_changes(mirna_arrays):
    total = mirna_arrays.total.copy()
    total.iloc[3, 0] = -5000
    with pytest.warns(RnaqcWarning, match="total gene signal of -5000"):
        flattened = mirna.process(replace(mirna_arrays, total=total), "quantile")
    spread = mirna.background_subtracted(mirna_arrays).std().mean()
    assert flattened.std().mean() < 0.2 * spread
    assert (
        mirna.background_subtracted(replace(mirna_arrays, total=total)).std().mean() > 0.6 * spread
    )


def test_an_unknown_method(mirna_arrays):
    with pytest.raises(InputError, match="rma, rma-bg, quantile, p75"):
        mirna.process(mirna_arrays, "vsn")
