import numpy as np
import pandas as pd
import pytest

from rnaqc_core import integrity
from rnaqc_core.errors import InputError


def test_the_shipped_models_are_reproducible(public_lanes):
    lanes = public_lanes[public_lanes["withheld"] == ""]
    retrained = integrity.train(public_lanes, group="laboratory")
    pd.testing.assert_frame_equal(retrained.predict(lanes), integrity.load_model().predict(lanes))
    paper = integrity.load_model("paper")
    assert (paper.features, paper.regressor.hidden_count) == (integrity.PAPER_FEATURES, 5)
    assert (paper.predict(lanes)["rin"] - lanes["vendor_rin"]).abs().mean() < 0.5


@pytest.mark.parametrize("method", ["best", "paper", "search"])
def test_training_learns_a_custom_label_scale(method, tmp_path):
    damage = {f"s{index}": level for index, level in enumerate(np.linspace(0, 0.8, 40))}
    labels = {name: 10 - 10 * level for name, level in damage.items()}
    integrity.train(integrity.simulate_chip(damage), labels, method=method).save(tmp_path / "m.npz")
    table = integrity.score(
        integrity.simulate_chip([0.2, 0.5], seed=1), model=tmp_path / "m.npz"
    ).table
    assert np.allclose(table["rin"], [8, 5], atol=0.3)


def test_invalid_training_data_raises_input_errors(degradation_chip):
    with pytest.raises(InputError, match="needs 30"):
        integrity.train(degradation_chip, [9, 6, 2])
    with pytest.raises(InputError, match="2 labels for 3 lanes"):
        integrity.train(degradation_chip, [9, 6])
    with pytest.raises(InputError, match="liver"):
        integrity.train(degradation_chip, {"liver": 9})
    with pytest.raises(InputError, match=r"labels must be in \[1, 10\], got 90"):
        integrity.train(degradation_chip, [90, 60, 20])
