"""Files that release 0.1.0 stored in format 1 open with the results that the release computed."""

import io

import pandas as pd
import pytest

from tests.project.release.stored_results import CASES, DATA_DIRECTORY


@pytest.mark.parametrize(
    ("case", "compute_results", "file_name"), CASES, ids=[case[0] for case in CASES]
)
def test_a_file_stored_by_the_release_gives_the_same_results(case, compute_results, file_name):
    expected = pd.read_csv(DATA_DIRECTORY / f"{case}.expected.tsv", sep="\t")
    actual = pd.read_csv(io.StringIO(compute_results(file_name).to_csv(sep="\t")), sep="\t")
    assert len(expected) > 0
    # The strand models compute in single precision.
    pd.testing.assert_frame_equal(
        actual[expected.columns], expected, check_dtype=False, rtol=0, atol=1e-5
    )
