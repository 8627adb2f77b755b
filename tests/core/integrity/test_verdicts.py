import re
from dataclasses import replace

import numpy as np
import pytest

from rnaqc_core import integrity


@pytest.mark.parametrize(
    ("approximate", "vendor_rin", "sample_type", "verdict", "basis"),
    [
        (True, 7.4, None, "pass", r"vendor RIN 7\.4 .*the estimate disagrees"),
        (True, np.nan, None, "fail", "estimated RIN"),
        (True, 7.4, "insect", "fail", "estimated RIN"),
        (False, 7.4, None, "fail", "estimated RIN .*the vendor's RIN disagrees"),
    ],
)
def test_the_vendor_rin_takes_precedence_over_an_estimate_from_an_image(
    approximate, vendor_rin, sample_type, verdict, basis
):
    chip = integrity.simulate_chip([0.6])
    trace = replace(chip.lanes[0].trace, approximate=approximate)
    lanes = (replace(chip.lanes[0], trace=trace, vendor_score=vendor_rin),)
    row = integrity.score(replace(chip, lanes=lanes), sample_type=sample_type).table.iloc[0]
    assert (row["verdict"], row["rin"] < 7) == (verdict, True)
    assert re.match(basis, row["verdict_basis"])


def test_verdicts_do_not_depend_on_message_text(degradation_chip):
    blank_lane = integrity.simulate_chip([0], faults={"Sample 1": "blank"}).lanes[0]
    lanes = (
        degradation_chip.lanes[0],
        integrity.Lane(vendor_score=5),
        replace(blank_lane, vendor_score=10),
    )
    result = integrity.score(replace(degradation_chip, lanes=lanes))
    reworded = replace(result, lanes=result.lanes.assign(withheld="other text", note="other text"))
    assert reworded.table["verdict"].tolist() == list(integrity.Verdict)
    assert reworded.verdict_scores["score_source"].tolist() == [
        integrity.ScoreSource.ESTIMATE,
        integrity.ScoreSource.VENDOR_RIN,
        "",
    ]
    assert reworded.verdict_scores["score_name"].tolist() == ["estimated RIN", "vendor RIN", ""]
    assert type(reworded.table["verdict"][0]) is str
