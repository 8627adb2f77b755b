import numpy as np
import pandas as pd
import pytest

from rnaqc_core import stored
from rnaqc_core.errors import DataUnavailableError, InputError


def test_a_stored_pickle_is_never_loaded(tmp_path):
    np.savez(tmp_path / "a.npz", rnaqc='{"kind": "model", "version": 1}', x=np.array([{}]))
    with pytest.raises(InputError, match=r"invalid or truncated.*'model'"):
        stored.load_arrays(tmp_path / "a.npz", kind="model", version=1)


@pytest.mark.parametrize("name", ["table.tsv", "table.tsv.gz"])
def test_a_shipped_table_loads_only_in_its_format_version(tmp_path, name):
    expected = pd.DataFrame({"gene": ["TP53", "MYC"], "value": [1.5, -2.25]})
    stored.save_table(expected, tmp_path / name, version=11)
    pd.testing.assert_frame_equal(stored.load_table(tmp_path / name, version=11), expected)
    with pytest.raises(DataUnavailableError, match="expected format 1;"):
        stored.load_table(tmp_path / name, version=1)
