import pandas as pd
import pytest

from rnaqc_core import validation
from rnaqc_core.errors import InputError


def test_an_export_without_targets_needs_a_layout(write_file):
    text = "Experiment: x\nInclude\tPos\tName\tCp\nTrue\tA1\ts1\t25\nTrue\tA2\ts1\t18\n"
    path = write_file(text + "False\tA3\ts1\t11\n", "lightcycler.txt")
    with pytest.raises(InputError, match=r"lightcycler.txt: has no target names"):
        validation.read_qpcr(path, reference_genes="ACTB")
    layout = pd.DataFrame({"Well": ["a01", "A02", "A03"], "Gene": ["MYC", "ACTB", "MYC"]})
    qpcr = validation.read_qpcr(path, reference_genes="ACTB", layout=layout)
    assert qpcr.levels.loc["MYC", "s1"] == -7
