import numpy as np
import pandas as pd
import pytest

from rnaqc_core import snr
from rnaqc_core.errors import InputError
from tests.fixtures.snr import assert_human_study_equal


@pytest.mark.parametrize("scale", ["log", "linear"])
@pytest.mark.parametrize("kind", ["ensembl", "symbol"])
def test_a_placeholder_row_is_excluded_from_the_median_of_its_gene(
    bladder_values, bladder_genes, kind, scale
):
    values, names = bladder_values, bladder_genes
    ids = names["ensembl"] + ".14" if kind == "ensembl" else names["symbol"]
    table = (values if scale == "log" else 2**values).set_axis(ids.to_numpy())
    copies = (table[:20] * 0).add_suffix("_PAR_Y" * (kind == "ensembl"), axis="index")
    if (kind, scale) == ("ensembl", "log"):  # zero counts, as log counts per million
        copies -= np.linspace(5, 6, 24)
    assert_human_study_equal(snr.read(pd.concat([table, copies])), values)


def test_the_error_for_sparse_counts_names_the_filter(bladder_genes):
    counts = np.random.default_rng(0).poisson(0.2, (400, 96))
    counts[0] = 9
    table = pd.DataFrame(counts, bladder_genes["symbol"].to_numpy()).add_prefix("cell")
    with pytest.raises(InputError, match=r"the low-count filter .* left 1 of 400 rows"):
        snr.read(table)
