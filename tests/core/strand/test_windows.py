from dataclasses import replace

import pytest
from hypothesis import given
from hypothesis import strategies as st

from rnaqc_core import strand
from rnaqc_core.errors import InputError
from tests.fixtures.strand import (
    RANDOM_GENOME,
)


def reverse_complement_rna(sequence):
    return sequence.translate(str.maketrans("ACGU", "UGCA"))[::-1]


def test_windows_slide_as_in_rnaz():
    windows = strand.slide(strand.Alignment("x", [RANDOM_GENOME[:250]] * 2))
    assert [alignment.id for alignment in windows] == [
        "x:1-120",
        "x:41-160",
        "x:81-200",
        "x:121-240",
        "x:131-250",
    ]
    assert [
        alignment.id for alignment in strand.slide(strand.Alignment("x", [RANDOM_GENOME[:70]]))
    ] == ["x:1-70"]
    with pytest.raises(InputError, match="step of 1 or more"):
        strand.score(strand.Alignment("x", [RANDOM_GENOME]), windows=True, step=0)


@given(
    start=st.integers(0, 600),
    size=st.integers(1, 400),
    gaps=st.lists(st.tuples(st.integers(0, 400), st.integers(1, 60)), max_size=4),
    direction=st.sampled_from("+-"),
    format_name=st.sampled_from(["maf", "fasta"]),
)
def test_window_coordinates_match_the_bases(
    tmp_path_factory, start, size, gaps, direction, format_name
):
    row = (RANDOM_GENOME if direction == "+" else reverse_complement_rna(RANDOM_GENOME))[
        start : start + size
    ]
    for index, length in gaps:
        row = row[:index] + "-" * length + row[index:]
    ends = (start + 1, start + size) if direction == "+" else (1000 - start, 1001 - start - size)
    texts = {
        "maf": f"a\ns hg.chr1 {start} {size} {direction} 1000 {row}\n",
        "fasta": f">chr1/{ends[0]}-{ends[1]}\n{row}",
    }
    path = tmp_path_factory.getbasetemp() / "block"
    path.write_text(texts[format_name if size > 1 else "maf"])
    for window in strand.slide(next(strand.read(path))):
        placement = window.placement
        bases = RANDOM_GENOME[placement.start : placement.end]
        assert (placement.chrom, placement.strand) == ("chr1", direction)
        assert window.rows[0].replace("-", "") == (
            bases if direction == "+" else reverse_complement_rna(bases)
        )


@pytest.mark.parametrize(
    ("rows", "note"),
    [
        (
            [RANDOM_GENOME[:100].lower(), RANDOM_GENOME[:100]],
            "over 10% of the reference row is masked",
        ),
        ([RANDOM_GENOME[:100], RANDOM_GENOME[:100].lower()], "the others are masked or too gappy"),
        (
            [RANDOM_GENOME[:100], RANDOM_GENOME[:70] + "-" * 30],
            "the others are masked or too gappy",
        ),
        (
            [RANDOM_GENOME[:100], RANDOM_GENOME[:100], RANDOM_GENOME[:70] + "-" * 30],
            "used 2 of 3 rows",
        ),
        (["-" * 100, RANDOM_GENOME[:100], RANDOM_GENOME[:100]], "the reference row has only gaps"),
        ([RANDOM_GENOME[:45] + "-" * 30] * 2, "shorter than 50 columns"),
        ([RANDOM_GENOME[:100], RANDOM_GENOME[:25] + RANDOM_GENOME[125:200]], "identity below 50%"),
    ],
)
def test_windows_are_filtered_as_in_rnaz(rows, note):
    block = strand.Alignment("x", rows, placement=strand.Placement("chr1", 0, 100))
    assert note in strand.score(block, windows=True).table["note"].item()


def test_lower_case_masks_nothing_outside_maf(trna_alignment):
    lower = replace(trna_alignment, rows=[row.lower() for row in trna_alignment.rows])
    assert (
        strand.score(lower, windows=True).table["d"].item()
        == strand.score(trna_alignment).table["d"].item()
    )
