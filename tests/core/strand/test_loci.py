from dataclasses import replace

import pandas as pd
import pytest

from rnaqc_core import strand
from rnaqc_core.strand._loci import merge_windows


def test_rnaz_issue_10_loci_have_the_planted_rnas_strand():
    blocks = list(strand.simulate_screen(8, every=1))
    loci = strand.score(blocks, windows=True).loci()
    mirror_loci = strand.score([block.mirror() for block in blocks], windows=True).loci()
    columns = ["chrom", "start", "end", "strand"]
    pd.testing.assert_frame_equal(loci[columns], mirror_loci[columns])
    matches = []
    for block in blocks:
        start, end = int(block.tags["start"]), int(block.tags["end"])
        called_loci = loci.query(f"start < {end} and end > {start} and strand != '.'")
        matches += [direction == block.tags["strand"] for direction in called_loci["strand"]]
    assert len(matches) >= 2
    assert all(matches)


@pytest.mark.parametrize("has_range", [False, True])
def test_two_genes_with_one_row_name_make_two_loci(trna_alignment, has_range):
    name = f"human/1-{len(trna_alignment.rows[0].replace('-', ''))}" if has_range else "human"
    gene = replace(trna_alignment, names=[name, *trna_alignment.names[1:]])
    genes = [replace(gene, id="one"), replace(gene.mirror(), id="two")]
    loci = strand.score(genes, windows=True).loci(0)
    assert loci[["chrom", "strand"]].to_numpy().tolist() == [["human", "+"], ["two/human", "-"]]


def test_genes_that_also_share_an_id_make_a_locus_each(trna_alignment):
    gene = replace(trna_alignment, id="aligned", names=["human", *trna_alignment.names[1:]])
    loci = strand.score([gene, gene, gene.mirror()], windows=True).loci(0)
    assert dict(zip(loci["chrom"], loci["strand"], strict=True)) == {
        "human": "+",
        "aligned/human": "+",
        "aligned_2/human": "-",
    }


def test_a_numbered_id_does_not_collide_with_another_id(trna_alignment):
    # As read from three files named aligned.sto, of two records each.
    ids = ["aligned", "aligned_2"] * 3
    genes = [
        replace(trna_alignment, id=alignment, names=["human", *trna_alignment.names[1:]])
        for alignment in ids
    ]
    loci = strand.score(genes, windows=True).loci(0)
    assert len(loci) == loci["chrom"].nunique() == 6


def test_only_overlapping_windows_of_one_chromosome_merge():
    windows = pd.DataFrame(
        [
            ("chr1", 200, 320, "-", -0.9, 0.99),
            ("chr2", 0, 120, "+", -0.8, 0.97),
            ("chr1", 0, 300, "+", 0.7, 0.95),
            ("chr1", 40, 160, "+", 0.8, 0.96),
            ("chr1", 320, 440, "+", 0.1, 0.98),
        ],
        columns=["chrom", "start", "end", "reference_strand", "d", "structured"],
    ).astype({"start": "Int64", "end": "Int64"})
    loci = merge_windows(windows, 0.5)
    assert loci[["chrom", "start", "end", "strand", "windows"]].to_numpy().tolist() == [
        ["chr1", 0, 320, "+", 3],
        ["chr1", 320, 440, ".", 1],
        ["chr2", 0, 120, "-", 1],
    ]
    assert loci["d"][0] == pytest.approx(0.8)


def test_rnazs_negative_example_gives_no_locus(strand_input_directory):
    scores = strand.score(strand.read(strand_input_directory / "rnaz_unknown.aln"), windows=True)
    assert scores.table["d"].count() > 5
    assert scores.loci().empty
