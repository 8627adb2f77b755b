import shutil

import numpy as np
import pytest

from rnaqc_core import snr
from rnaqc_core.errors import InputError


def test_the_published_gene_list_is_read_in_file_order(data_directory, geo_directory, tmp_path):
    import rdata

    shutil.copy(geo_directory / "geneList.RData", tmp_path)
    rdata.write_rda(tmp_path / "ccWoAffy.RData", {"cc": np.zeros(1_999_000)}, compression=None)
    assert list(snr.load_reference(tmp_path / "ccWoAffy.RData").genes[:3]) == [
        "3488",
        "1021",
        "5743",
    ]
    shutil.copy(data_directory / "snr/expected/rdata500/ccComplete.RData", tmp_path)
    with pytest.raises(InputError, match="one correlation per pair"):
        snr.load_reference(tmp_path)
