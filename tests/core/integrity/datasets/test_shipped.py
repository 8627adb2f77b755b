import pandas as pd

from rnaqc_core import integrity
from scripts import build_integrity_model as build


def test_the_shipped_table_is_reproducible_from_the_files(data_directory):
    actual, expected = (
        build.measure_lanes(build.load_catalogue()),
        integrity.public_lanes(excluded=True),
    )
    pd.testing.assert_frame_equal(actual, expected, check_dtype=False, rtol=1e-3, atol=1e-6)


def test_failed_runs_and_near_empty_wells_are_withheld():
    excluded = integrity.public_lanes(excluded=True).query("excluded != ''")
    assert len(excluded) > 20
    assert (excluded["withheld"] != "").all()
