import errno

import pytest

from rnaqc_core import files
from rnaqc_core.errors import RnaqcError


@pytest.mark.parametrize(
    ("error", "expected_type"),
    [
        (KeyboardInterrupt(), KeyboardInterrupt),
        (OSError(errno.ENOSPC, "No space left"), RnaqcError),
    ],
)
def test_failed_writing_leaves_earlier_results_and_nothing_else(tmp_path, error, expected_type):
    (tmp_path / "a.txt").write_text("earlier")
    with pytest.raises(expected_type), files.stage_output_directory(tmp_path) as staging:
        (staging / "a.txt").write_text("half")
        (staging / "b.txt").write_text("new")
        raise error
    assert [(path.name, path.read_text()) for path in tmp_path.iterdir()] == [("a.txt", "earlier")]


def test_staging_a_directory_keeps_the_users_other_files(tmp_path):
    (tmp_path / "mine.txt").write_text("mine")
    with files.stage_output_directory(tmp_path) as staging:
        files.write_text("new", staging / "part" / "a.txt")
    assert sorted(path.name for path in tmp_path.rglob("*")) == ["a.txt", "mine.txt", "part"]
