import pytest

from rnaqc_core import strand
from tests.fixtures.strand import (
    ALIGNMENT_ROWS,
    ALIGNMENT_TEXTS,
    ROW1,
    ROW2,
)


@pytest.mark.parametrize("encoding", ["utf-8", "latin-1"])
def test_biopython_issue_667_names_outside_ascii(write_alignment_file, encoding):
    (alignment,) = strand.read(
        write_alignment_file(ALIGNMENT_TEXTS["clustal"].replace("one", "Müller°").encode(encoding))
    )
    assert tuple(alignment.rows) == ALIGNMENT_ROWS


def test_locarna_issue_56_a_row_without_a_name(write_alignment_file):
    for text in (
        ALIGNMENT_TEXTS["clustal"].replace("one", "   "),
        f">\n{ROW1}\n>\n{ROW2}\n",
    ):
        (alignment,) = strand.read(write_alignment_file(text))
        assert tuple(alignment.rows) == ALIGNMENT_ROWS


def test_names_truncated_to_the_same_prefix_remain_separate_rows(write_alignment_file):
    (alignment,) = strand.read(
        write_alignment_file(ALIGNMENT_TEXTS["clustal"].replace("two", "one"))
    )
    assert tuple(alignment.rows) == ALIGNMENT_ROWS


@pytest.mark.parametrize("name", ["muscle1", "Muscle_aligned", "clustal2", "kalign_format"])
@pytest.mark.parametrize("header", ["CLUSTAL W", "MUSCLE (3.8) multiple sequence alignment"])
def test_a_row_named_like_an_aligner_is_a_row(write_alignment_file, name, header):
    (alignment,) = strand.read(
        write_alignment_file(f"{header}\n\nliver {ROW1}\n{name} {ROW2}\nlung {ROW1} 45\n")
    )
    assert alignment.names == ("liver", name, "lung")
