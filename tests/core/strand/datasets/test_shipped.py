import numpy as np
import pandas as pd

from rnaqc_core import strand
from rnaqc_core.strand._alignment import encode_rows
from rnaqc_core.strand._prepare import prepare_alignment
from rnaqc_core.strand.features._descriptors import (
    DESCRIPTOR_COLUMNS,
    compute_descriptors,
)


def test_the_shipped_descriptors_come_from_the_source_alignments(strand_benchmark, data_directory):
    directory = data_directory / "strand" / "data"
    truth = pd.read_csv(directory / "benchmark.tsv.gz", sep="\t", index_col=0)["true_strand"]
    sample = list(strand.read(directory / "benchmark.sto.gz"))[100::600]
    sense = [
        alignment if truth[alignment.id] == "+" else alignment.mirror() for alignment in sample
    ]
    expected = (
        strand_benchmark.table.query("form == 'whole'")
        .set_index("id")
        .loc[[alignment.id for alignment in sense]]
    )
    actual = compute_descriptors(
        [prepare_alignment(encode_rows(alignment.rows)).codes for alignment in sense]
    )
    np.testing.assert_allclose(actual, expected[list(DESCRIPTOR_COLUMNS)], atol=1e-3)


def test_the_shipped_model_generalises_to_a_later_release(data_directory):
    seeds = list(
        strand.read(data_directory / "strand" / "data" / "rfam15_added_seed_subset.sto.gz")
    )[::4]
    samples = [alignment for seed in seeds for alignment in strand.sample_alignments(seed, 1)]
    assert len(samples) > 200
    assert (strand.score(samples, jobs=1).table["d"] > 0).mean() > 0.75
