import pytest

from rnaqc_core import integrity
from rnaqc_core.errors import InputError


def test_a_model_file_with_unknown_features_is_rejected(tmp_path):
    shipped = integrity.load_model()
    integrity.Model("odd", ("no_such",) * len(shipped.features), shipped.regressor).save(
        tmp_path / "m.npz"
    )
    with pytest.raises(InputError, match="corrupt"):
        integrity.load_model(tmp_path / "m.npz")
