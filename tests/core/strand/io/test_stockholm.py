import pytest

from rnaqc_core import strand
from tests.fixtures.strand import (
    ALIGNMENT_ROWS,
    ROW1,
    ROW2,
    read_single_alignment,
)


@pytest.mark.parametrize("names", ["aabb", "abab", "aaaa"])
@pytest.mark.parametrize("block_width", [46, 23])
def test_repeated_names_are_separate_rows(write_alignment_file, names, block_width):
    rows = (ROW1, ROW2, ROW2, ROW1)
    blocks = (
        "".join(
            f"{name} {row[start : start + block_width]}\n"
            for name, row in zip(names, rows, strict=True)
        )
        for start in range(0, 46, block_width)
    )
    (alignment,) = strand.read(
        write_alignment_file("# STOCKHOLM 1.0\n" + "\n".join(blocks) + "//\n")
    )
    assert alignment.rows == rows


@pytest.mark.parametrize("cut", [23, 30])
def test_stockholm_blocks_without_an_empty_line_between_them(write_alignment_file, cut):
    text = f"# STOCKHOLM 1.0\na {ROW1[:cut]}\nb {ROW2[:cut]}\na {ROW1[cut:]}\nb {ROW2[cut:]}\n//\n"
    assert read_single_alignment(write_alignment_file(text)).rows == ALIGNMENT_ROWS
    wrapped = (
        f"# STOCKHOLM 1.0\na {ROW1[:cut]}\na {ROW1[cut:]}\nb {ROW2[:cut]}\nb {ROW2[cut:]}\n//\n"
    )
    assert read_single_alignment(write_alignment_file(wrapped)).rows == ALIGNMENT_ROWS


def test_repeated_stockholm_names_with_an_empty_line_after_each_row(write_alignment_file):
    text = f"# STOCKHOLM 1.0\n\na {ROW1}\n\na {ROW2}\n\nb {ROW2}\n\nb {ROW1}\n\n//\n"
    assert read_single_alignment(write_alignment_file(text)).rows == (
        ROW1,
        ROW2,
        ROW2,
        ROW1,
    )
