import numpy as np

from tests.fixtures.validation import (
    EXPECTED_LEVELS,
    PLATES,
    assert_levels,
    format_rdml,
    read_levels,
)


def test_rdml_gives_its_corrected_cq_and_types_a_sample_for_each_target(write_file):
    corrections = [f"<corrCq>{cq}</corrCq>" for cq in (18, 18, 19, 19, -1, 21, 23, 24)]
    drifted_plate = PLATES[0].assign(
        Cq=PLATES[0]["Cq"] + [0, 0, 0, 0, 3, 2, 3, 4], extra=corrections
    )
    types = '<sample id="s1"><type targetId="MYC">ntp</type><type>unkn</type></sample>'
    levels = read_levels(write_file(format_rdml([drifted_plate, PLATES[1]], types), "plate.xml"))
    assert_levels(levels, EXPECTED_LEVELS.assign(s1=[-2, np.nan]))
