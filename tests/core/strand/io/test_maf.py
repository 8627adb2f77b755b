import pytest

from rnaqc_core import strand
from tests.fixtures.strand import (
    ALIGNMENT_TEXTS,
    ROW1,
    ROW2,
    read_single_alignment,
)


@pytest.mark.parametrize(
    ("source", "chrom"),
    [
        ("hg38.chr1", "chr1"),
        ("NC_000913.3", "NC_000913.3"),
        ("coli.NC_000913.3", "NC_000913.3"),
        ("homo_sapiens.1", "1"),
        ("GCF_000005845.2.NC_000913.3", "NC_000913.3"),
    ],
)
def test_the_assembly_prefix_is_removed(write_alignment_file, source, chrom):
    (block,) = strand.read(write_alignment_file(ALIGNMENT_TEXTS["maf"].replace("hg.chr2", source)))
    assert block.placement.chrom == chrom


def test_another_assembly_keeps_its_prefix(write_alignment_file):
    text = "".join(ALIGNMENT_TEXTS["maf"].replace("hg.", name) for name in ("hg.", "mm.", "hg."))
    assert [alignment.placement.chrom for alignment in strand.read(write_alignment_file(text))] == [
        "chr2",
        "mm.chr2",
        "chr2",
    ]


def test_another_assembly_keeps_its_prefix_across_files(write_alignment_file):
    paths = [
        write_alignment_file(ALIGNMENT_TEXTS["maf"].replace("hg.", name), f"{number}.maf")
        for number, name in enumerate(["hg.", "mm.", "hg."])
    ]
    assert [alignment.id for alignment in strand.read(*paths)] == [
        "chr2:101-145",
        "mm.chr2:101-145",
        "chr2:101-145",
    ]


def test_minus_strand_coordinates_count_from_the_source_end(write_alignment_file):
    (block,) = strand.read(
        write_alignment_file(ALIGNMENT_TEXTS["maf"].replace("45 + 1000", "45 - 1000"))
    )
    assert block.placement == strand.Placement("chr2", 855, 900, "-")


@pytest.mark.parametrize(
    ("source", "expected"),
    [
        ("L.sativa.chr1", "chr1"),
        ("C.elegans.IV", "IV"),
        ("Oryza.sativa.1", "1"),
        ("GRCh38.p14.1", "1"),
        ("ARS-UCD1.2.5", "5"),
        ("TAIR10.1.NC_003070.9", "NC_003070.9"),
        ("GRCh38.p14.chrX", "chrX"),
        ("Zm.B73.v5.scaffold_21", "scaffold_21"),
        ("chrPic1.JH584390", "JH584390"),
        ("hg38.KI270728.1", "KI270728.1"),
        ("scaffold.12", "scaffold.12"),
        ("NC_000913.3", "NC_000913.3"),
    ],
)
def test_dotted_assembly_prefixes_are_removed_and_last_lines_are_skipped(
    write_alignment_file, source, expected
):
    text = f"a score=1\ns {source} 0 45 + 99 {ROW1}\ns b 0 46 + 99 {ROW2}\np {'~' * 46}\nc 1 2.5\n"
    assert read_single_alignment(write_alignment_file(text)).placement.chrom == expected
