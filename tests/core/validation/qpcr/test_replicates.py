import numpy as np
import pandas as pd
import pytest

from rnaqc_core import validation
from rnaqc_core.errors import RnaqcWarning
from tests.fixtures.validation import (
    EXPECTED_LEVELS,
    PLATES,
    assert_levels,
    read_levels,
)


@pytest.mark.parametrize(
    ("cycles", "expected_cycles"),
    [
        ([18.0, 35.0, 18.2], [18.0, 18.2]),
        ([18.0, 14.0, 18.2], [18.0, 18.2]),
        ([18.0, 18.1, 19.6], [18.0, 18.1]),
        ([18.0, 18.1, 18.2, 25.0, 35.0], [18.0, 18.1, 18.2]),
        ([18.0, 35.0], [18.0]),  # settled by the other samples
        ([18.0, 18.01, 18.6], [18.0, 18.01, 18.6]),
        ([17.0, 18.0, 19.2], [17.0, 18.0, 19.2]),
        ([18.0, 19.5], [18.0, 19.5]),
        ([26.0, 35.0], []),
    ],
)
def test_a_replicate_far_from_those_that_agree_is_left_out_and_named(
    cycles, expected_cycles, recwarn
):
    wells = [f"H{number}" for number in range(len(cycles))]
    replicates = pd.DataFrame({"sample": "s1", "gene": "ACTB", "Cq": cycles, "well": wells})
    qpcr = validation.read_qpcr(pd.concat([PLATES[0][1:], replicates]), reference_genes="ACTB")
    expected = [well for well, cq in zip(wells, cycles, strict=True) if cq not in expected_cycles]
    assert qpcr.excluded_wells["well"].tolist() == expected
    notes = " ".join(str(warning.message) for warning in recwarn)
    assert all(f"ACTB in s1, well {well}" in notes for well in expected)
    assert qpcr.levels.get("s1", pd.Series()).tolist() == pytest.approx(
        [np.mean(expected_cycles) - 20] if expected_cycles else []
    )


def test_an_outlier_among_replicate_plates_is_left_out():
    failed_plate = PLATES[0].assign(Cq=PLATES[0]["Cq"].mask(PLATES[0]["well"] == "A5", 35))
    with pytest.warns(RnaqcWarning, match=r"JUN in s1, well A5 \(35, outlier among the plates"):
        assert_levels(read_levels([PLATES[0], failed_plate, PLATES[0]]), EXPECTED_LEVELS[:1])


@pytest.mark.parametrize(("cq", "is_detected"), [(8.2, False), (21, True), (36, True)])
def test_only_an_early_well_beside_two_undetected_ones_is_left_out(cq, is_detected):
    replicates = pd.DataFrame(
        {"sample": "s1", "gene": "JUN", "Cq": [cq, None, None], "well": list("XYZ")}
    )
    qpcr = validation.read_qpcr(pd.concat([PLATES[0].drop(4), replicates]), reference_genes="ACTB")
    assert qpcr.undetected.loc["JUN", "s1"] != is_detected
