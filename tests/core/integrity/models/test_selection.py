import numpy as np
import pandas as pd
import pytest

from rnaqc_core import integrity


def test_forward_selection_skips_a_duplicate_feature():
    first, second, noise = np.random.default_rng(0).random((3, 400))
    features = pd.DataFrame({"noise": noise, "first": first, "copy": first, "second": second})
    ranking = integrity.select_features(features, 1 + 6 * first + 3 * second, count=2)
    assert ranking["feature"].tolist() == ["first", "second"]
    assert ranking["rank_alone"].tolist() == [1, 3]
    assert ranking["combined"][2] > ranking["combined"][1] + 0.2
    assert integrity.mutual_information(features[["noise"]], 1 + 9 * first) < 0.02


@pytest.mark.parametrize(
    ("function", "expected_hidden_count"), [(lambda x: x, 0), (lambda x: np.cos(2 * x), 3)]
)
def test_the_evidence_selects_hidden_units_only_for_nonlinear_data(function, expected_hidden_count):
    rng = np.random.default_rng(0)
    x = rng.uniform(-2, 2, 150)
    rin = 5 + function(x) + rng.normal(0, 0.2, 150)
    topologies = integrity.compare_topologies(pd.DataFrame({"x": x}), rin, hidden=[0, 3])
    best_topology = topologies.loc[topologies["log_evidence"].idxmax()]
    assert best_topology["hidden"] == expected_hidden_count
    assert best_topology["mse"] < 0.06
