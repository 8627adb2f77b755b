from dataclasses import replace

import numpy as np
import pandas as pd
import pytest
from hypothesis import given
from hypothesis import strategies as st

from rnaqc_core import integrity
from rnaqc_core.errors import InputError
from scripts.evaluate_integrity import distort_chip, estimate_rin
from tests.fixtures.integrity import replace_signal, score_lane

DAMAGE = st.floats(0, 1)
SEEDS = st.integers(0, 10_000)
TYPES = st.sampled_from(["eukaryote", "plant", "prokaryote", "insect"])


@given(seed=SEEDS, sample_type=TYPES)
def test_the_estimate_decreases_monotonically_with_damage(seed, sample_type):
    chip = integrity.simulate_chip(np.linspace(0.1, 0.8, 8), seed=seed, sample_type=sample_type)
    steps = np.diff(estimate_rin([chip]))
    assert (steps < 0).all()
    assert (steps > -2).all()


def test_the_estimate_spans_the_scale_and_dv200_decreases_beyond_it():
    table = integrity.score(integrity.simulate_chip([0, 0.9, 0.95, 1])).table
    assert table["rin"][0] > 9.5
    assert (table["rin"][1:] < 2.6).all()
    assert table["dv200"].is_monotonic_decreasing
    assert table["dv200"][3] < 60


@given(damage=DAMAGE, seed=SEEDS, sample_type=TYPES, stretch=st.floats(0.95, 1.05))
def test_scale_and_stretch_move_the_estimate_by_under_0_3(damage, seed, sample_type, stretch):
    chip = integrity.simulate_chip([damage], seed=seed, sample_type=sample_type)
    original_rin, scaled_rin, stretched_rin = estimate_rin(
        [chip, distort_chip(chip, gain=10), distort_chip(chip, stretch=stretch)]
    )
    assert scaled_rin == pytest.approx(original_rin, abs=1e-6)
    assert stretched_rin == pytest.approx(original_rin, abs=0.3)


@given(damage=DAMAGE, seed=SEEDS)
def test_ten_times_the_rna_moves_the_estimate_by_under_0_3(damage, seed):
    dilute_lane, concentrated_lane = (
        score_lane(damage, seed=seed, concentration=level) for level in (50, 500)
    )
    assert dilute_lane["rin"] == pytest.approx(concentrated_lane["rin"], abs=0.29)


@given(order=st.permutations(range(3)))
def test_the_result_is_independent_of_lane_order(degradation_chip, order):
    shuffled_chip = replace(
        degradation_chip, lanes=tuple(degradation_chip.lanes[index] for index in order)
    )
    expected = integrity.score(degradation_chip).table.iloc[order].reset_index(drop=True)
    pd.testing.assert_frame_equal(integrity.score(shuffled_chip).table, expected)


@pytest.mark.parametrize("assay", ["mRNA Nano", "High Sensitivity DNA", "Small RNA", "D1000"])
def test_other_assays_are_not_scored(degradation_chip, assay):
    table = integrity.score(replace(degradation_chip, assay=assay)).table
    assert table["rin"].isna().all()
    assert table["note"].str.contains("not a total-RNA assay").all()


@pytest.mark.parametrize("model", ["default", "paper"])
def test_intact_insect_rna_passes(model):
    chip = integrity.simulate_chip([0.05, 0.8], sample_type="insect")
    default_table = integrity.score(chip, model=model).table
    assert default_table["note"].str.contains("set the sample type").tolist() == [True, False]
    insect_table = integrity.score(chip, sample_type="insect", model=model).table
    assert insect_table["verdict"].tolist() == ["pass", "fail"]
    assert insect_table["ratio_28s_18s"].isna().all()
    assert set(insect_table["note"]) == {"simulated"}


@pytest.mark.parametrize("values", [np.zeros(1060), np.arange(1060.0), -np.cos(np.arange(1060))])
def test_a_degenerate_signal_is_not_scored(degradation_chip, values):
    assert (
        integrity.score(replace_signal(degradation_chip, lambda *_: values))
        .table["rin"]
        .isna()
        .all()
    )


def test_invalid_arguments_raise_input_errors(degradation_chip):
    with pytest.raises(InputError, match="insect"):
        integrity.score(degradation_chip, sample_type="fly")
    with pytest.raises(InputError, match="either chips"):
        integrity.score([degradation_chip, "chip.xad"])
    with pytest.raises(InputError, match=r"min_rin must be in \[1, 10\], got 70"):
        integrity.score(degradation_chip, min_rin=70)
    with pytest.raises(InputError, match=r"damage of Sample 1 must be in \[0, 1\], got 2"):
        integrity.simulate_chip([2])


def test_a_table_is_not_read_as_paths(degradation_chip):
    with pytest.raises(InputError, match="got DataFrame"):
        integrity.score(integrity.features(degradation_chip))


def test_the_table_shows_the_assumed_or_stated_sample_type(degradation_chip):
    assert set(integrity.score(degradation_chip).table["sample_type"]) == {"eukaryote"}
    assert set(integrity.score(degradation_chip, sample_type="plant").table["sample_type"]) == {
        "plant"
    }
