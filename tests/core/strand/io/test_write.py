import pandas as pd
import pytest

from rnaqc_core import strand


@pytest.mark.parametrize("name", ["blocks.maf", "blocks.sto"])
def test_written_alignments_round_trip(tmp_path, name):
    blocks = list(strand.simulate_screen(6))
    strand.write(blocks, tmp_path / name)
    loaded_blocks = list(strand.read(tmp_path / name))
    assert [(alignment.id, alignment.rows) for alignment in loaded_blocks] == [
        (alignment.id, alignment.rows) for alignment in blocks
    ]
    if name.endswith("maf"):
        assert [alignment.placement for alignment in loaded_blocks] == [
            alignment.placement for alignment in blocks
        ]


def test_bed_is_half_open_and_gff3_one_based(tmp_path):
    locus = {"chrom": "my chr;1", "start": 99, "end": 200, "name": "locus1", "strand": "-"}
    loci = pd.DataFrame([locus | {"d": -0.9, "structured": 0.987, "windows": 2}])
    for name in ("loci.bed", "loci.GFF3"):
        strand.write_loci(loci, tmp_path / name)
    assert (tmp_path / "loci.bed").read_text() == "my_chr;1\t99\t200\tlocus1\t987\t-\n"
    assert (tmp_path / "loci.GFF3").read_text().splitlines() == [
        "##gff-version 3",
        "my%20chr%3B1\trnaqc\tbiological_region\t100\t200\t0.987\t-\t.\tID=locus1;d=-0.900;windows=2",
    ]
