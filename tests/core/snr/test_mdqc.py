import numpy as np
import pandas as pd
import pytest

from rnaqc_core import snr
from rnaqc_core.errors import InputError


def test_mdqc_finds_an_outlier_that_no_single_metric_shows():
    signal, noise = np.random.default_rng(0).normal(size=(2, 60))
    metrics = pd.DataFrame({"a": signal, "b": signal + 0.1 * noise, "same": 1.0, "name": "x"})
    metrics.loc[7, ["a", "b"]] = [1, -1]
    metrics.loc[9, "a"] = np.nan
    result = snr.mdqc(metrics)
    assert result["distance"].idxmax() == 7
    assert result.loc[7, "p"] < 1e-6
    assert result.loc[9].isna().all()
    with pytest.raises(InputError, match="twice as many samples"):
        snr.mdqc(metrics[:4])
