import pandas as pd
from hypothesis import given
from hypothesis import strategies as st
from hypothesis.extra import numpy as hnp
from numpy.testing import assert_allclose

from rnaqc_core import mirna, stats


@given(
    st.lists(
        hnp.arrays(float, st.tuples(st.integers(1, 4), st.just(5)), elements=st.integers(0, 99)),
        min_size=1,
        max_size=5,
    )
)
def test_genes_polished_together_equal_each_polished_alone(genes):
    probes = pd.concat(dict(enumerate(map(pd.DataFrame, genes))), names=["mirna", "probe"])
    alone = [(fit := stats.fit_median_polish(gene)).overall + fit.columns for gene in genes]
    assert_allclose(mirna.polish_probes(probes), alone, atol=1e-9)
