import pytest
from hypothesis import given
from hypothesis import strategies as st

from rnaqc_core import tables


@pytest.mark.parametrize(
    ("sheet_name", "in_data"),
    [
        ("1_a", "X1_a"),
        ("WT 1 (+Dox)", "WT.1...Dox."),
        ("liver-1", "LIVER_1"),
        ("liver", "liver_S3_L001_R1_001"),
        ("liver", "liver_S3_R1_001.fastq.gz"),
        ("MCL1.DG", "MCL1-DG_BC2CTUACXX_ACTTGA_L002_R1"),
        ("1_a", "X1_a_S12"),
        ("S1", "bam/S1_S7Aligned.sortedByCoord.out.bam"),
        ("s1", "s1_FPKM"),
        ("m0", "m0_1.fq.gz"),
        ("m0", "m0_S1.hisat2.bam"),
        ("m0", "m0_EKRN230012345-1A_HGK2LDSX7_L2"),
    ],
)
def test_names_match_as_r_and_sequencers_rewrite_them(sheet_name, in_data):
    assert tables.match_names(["other", sheet_name], [in_data, "third"]) == [-1, 0]
    assert tables.match_names([in_data], ["other", sheet_name]) == [1]


@pytest.mark.parametrize(
    ("names", "in_data", "expected"),
    [
        (["WT"], ["WT_2"], [-1]),
        (["S1"], ["S10_S1"], [-1]),
        (["liver"], ["liver_old"], [-1]),
        (["a_S1"], ["a_S2"], [-1]),
        (["CD4+"], ["CD4-"], [-1]),
        (["1_12"], ["11_2"], [-1]),
        (["a"], ["a_S1_L001", "a_S1_L002"], [-1]),
        (["a+", "a*"], ["a."], [-1, -1]),
        (["1", "X1"], ["X1"], [-1, 0]),
        (["WT", "WT_R1"], ["WT_R1_S2", "WT_S1"], [1, 0]),
        (["aa", "AA"], ["AA", "aa"], [1, 0]),
    ],
)
def test_other_or_ambiguous_names_do_not_match(names, in_data, expected):
    assert tables.match_names(names, in_data) == expected


@given(
    st.lists(st.text("aAX1_.-S ", min_size=1, max_size=5), unique=True, max_size=8), st.randoms()
)
def test_equal_names_always_match_each_other(names, random):
    shuffled = random.sample(names, len(names))
    assert [shuffled[index] for index in tables.match_names(names, shuffled)] == names
