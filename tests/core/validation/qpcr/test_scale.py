import pandas as pd
import pytest

from rnaqc_core import validation
from rnaqc_core.errors import InputError
from tests.fixtures.validation import (
    QUANTSTUDIO_EXPORT,
    WIDE_TABLE,
)


def test_raw_cq_needs_reference_genes_unless_the_scale_is_given(write_file):
    with pytest.raises(InputError, match=r"--reference-genes\) among MYC, ACTB$"):
        validation.read_qpcr(
            write_file(QUANTSTUDIO_EXPORT.replace("Ct Mean", "Delta Ct")), scale="cq"
        )
    with pytest.raises(InputError, match=r"--reference-genes.*--qpcr-scale cq"):
        validation.read_qpcr(write_file(WIDE_TABLE))
    assert validation.read_qpcr(write_file(WIDE_TABLE), scale="cq").levels.loc["MYC", "s1"] == -25.5


def test_scales_agree(two_group_tables):
    cq = two_group_tables["qpcr"]
    for scale, table in (("log2", -cq), ("linear", 2**-cq)):
        actual = validation.read_qpcr(table, scale=scale).levels
        pd.testing.assert_frame_equal(actual, validation.read_qpcr(cq).levels)
