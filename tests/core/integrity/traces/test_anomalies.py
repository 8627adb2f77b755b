from dataclasses import replace

import numpy as np
import pytest

from rnaqc_core import integrity
from tests.fixtures.integrity import compute_gaussian, replace_signal, score_lane


@pytest.mark.parametrize("seed", range(3))
@pytest.mark.parametrize(
    ("fault", "reason"),
    [
        ("blank", "blank"),
        ("failed run", "failed run"),
        ("no marker", "marker"),
        ("wavy baseline", "baseline"),
        ("small RNA", "5S"),
        ("ghost peak", "fast region"),
    ],
)
def test_a_critical_anomaly_withholds_the_estimate(fault, reason, seed):
    row = score_lane(fault=fault, seed=seed)
    assert np.isnan(row[["rin", "rin_low", "rin_high"]].to_numpy(float)).all()
    assert (row["verdict"], row["verdict_basis"]) == ("not scored", "")
    assert reason in row["note"]


@pytest.mark.parametrize(("fault", "warning"), [("spike", "spike"), ("genomic DNA", "genomic")])
def test_a_minor_anomaly_adds_a_note_and_keeps_the_estimate(fault, warning):
    row = score_lane(fault=fault)
    assert warning in row["note"]
    assert row["rin"] == pytest.approx(score_lane()["rin"], abs=0.3)


@pytest.mark.parametrize(
    ("anomaly", "centre", "width", "height"),
    [("pre", 19.3, 0.5, 4), ("inter", 45.5, 0.9, 28), ("precursor", 52.8, 0.8, 14)],
)
def test_signal_in_a_minor_region_warns(degradation_chip, anomaly, centre, width, height):
    modified_chip = replace_signal(
        degradation_chip,
        lambda time, signal: signal + height * compute_gaussian(time, centre, width),
    )
    row = integrity.score(modified_chip).table.iloc[0]
    assert integrity.ANOMALIES[anomaly].message in row["note"]
    assert row["rin"] > 8


def test_with_a_failed_ladder_only_lanes_with_sharp_bands_are_scored(degradation_chip):
    blank_lanes = integrity.simulate_chip([0], faults={"Sample 1": "blank"}).lanes
    table = integrity.score(replace(degradation_chip, ladder_lanes=blank_lanes)).table
    assert table["verdict"].tolist() == ["pass", "fail", "not scored"]
    assert "ladder failed" in table["note"][0]


def test_a_ladder_in_a_sample_well_is_not_scored(degradation_chip):
    assert (
        "ladder"
        in integrity.score(replace(degradation_chip, lanes=degradation_chip.ladder_lanes)).table[
            "note"
        ][0]
    )


def test_degraded_mammalian_rna_is_not_flagged_as_single_band():
    notes = integrity.score(integrity.simulate_chip(np.linspace(0, 1, 41))).table["note"]
    assert set(notes) == {"simulated"}


@pytest.mark.parametrize(("fault", "has_dv200"), [("small RNA", True), ("ghost peak", False)])
def test_of_the_critical_anomalies_only_small_rna_keeps_the_measures(fault, has_dv200):
    assert np.isfinite(score_lane(fault=fault)["dv200"]) == has_dv200
