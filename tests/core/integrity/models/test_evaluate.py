import pandas as pd
import pytest

from rnaqc_core import integrity


@pytest.fixture(scope="module")
def cross_validated_lanes(public_lanes):
    return integrity.cross_validate(public_lanes)


def test_accuracy_on_held_out_laboratories(cross_validated_lanes):
    total = integrity.accuracy(
        cross_validated_lanes[cross_validated_lanes["assay"].str.startswith("Eukaryote")]
    ).loc["all"]
    assert total["mae"] <= 0.7
    assert total["scored"] >= 0.9 * total["lanes"]
    assert 0.85 <= total["covered"] <= 0.95


def test_held_out_labels_do_not_affect_the_estimates(public_lanes, cross_validated_lanes):
    is_laboratory = public_lanes["laboratory"] == "hputnam"
    scrambled = public_lanes.assign(
        vendor_rin=public_lanes["vendor_rin"].mask(is_laboratory, 11 - public_lanes["vendor_rin"])
    )
    columns = ["rin", "rin_low", "rin_high", "model"]
    scrambled_estimates = integrity.cross_validate(scrambled)
    pd.testing.assert_frame_equal(
        scrambled_estimates.loc[is_laboratory, columns],
        cross_validated_lanes.loc[is_laboratory, columns],
    )
