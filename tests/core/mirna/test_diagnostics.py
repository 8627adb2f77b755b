import numpy as np
import pytest

from rnaqc_core import mirna


@pytest.mark.parametrize("distance", ["euclidean", "pearson"])
def test_clustering_keeps_groups_together(mirna_arrays, distance):
    signal = mirna.process(mirna_arrays).iloc[:, [0, 3, 1, 4, 2, 5]]
    clustering = mirna.cluster(signal, distance=distance)
    assert "".join(mirna_arrays.groups[clustering.centred.columns]) in ("AAABBB", "BBBAAA")
    assert len(clustering.branches) == 3 * 5


def test_densities_and_ma_values(mirna_arrays):
    signal = mirna.process(mirna_arrays, controls=True)
    curves = mirna.densities(signal)
    assert np.allclose(np.trapezoid(curves, curves.index, axis=0), 1, atol=0.02)
    trend = mirna.ma_values(signal.assign(A_1=signal["A_1"] + 3), mirna_arrays).trend
    assert trend.groupby("sample")["m"].median().round().to_dict() == {
        **dict.fromkeys(mirna_arrays.samples, 0),
        "A_1": 3,
    }
