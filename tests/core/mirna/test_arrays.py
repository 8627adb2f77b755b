from pandas.testing import assert_frame_equal

from rnaqc_core import mirna


def test_selecting_arrays_keeps_every_table(write_mirna_study):
    arrays = mirna.read(write_mirna_study(), extra=["gBGUsed"])
    selection = arrays.select(["B_2", "A_1"])
    assert_frame_equal(selection.extra["gBGUsed"], arrays.extra["gBGUsed"][["B_2", "A_1"]])
    assert selection.groups.tolist() == ["B", "A"]
    for table in (selection.intensity, selection.total, selection.detected, selection.scanner.T):
        assert list(table.columns) == ["B_2", "A_1"]
