import numpy as np

from rnaqc_core import validation


def test_zero_and_negative_delta_cq_are_values_and_a_blank_is_not_measured(write_file):
    qpcr = validation.read_qpcr(write_file("gene,a,b,c\nMYC,0,-1,\nJUN,4,5,6\n"))
    np.testing.assert_array_equal(qpcr.levels.loc["MYC"], [0, 1, np.nan])
    assert not qpcr.undetected.any(axis=None)
