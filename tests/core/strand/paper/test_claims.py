from dataclasses import replace

import numpy as np
import pytest

from rnaqc_core import strand
from rnaqc_core.claims import tabulate_claims


@pytest.fixture(scope="module")
def curves(strand_benchmark):
    return strand_benchmark.descriptor_curves()


def test_every_claim_is_tested_on_the_shipped_benchmark(strand_benchmark, curves):
    table = tabulate_claims(strand.paper_claims(strand_benchmark, curves=curves))
    assert len(table) == 12
    assert set(table["data"]) == {strand_benchmark.source}
    assert set(table["status"]) == {"consistent on other data", "contradicted"}
    mirna = table.set_index("claim").loc["Accuracy on microRNAs"]
    assert mirna[["published", "ours", "status"]].tolist() == ["0.98", "0.81", "contradicted"]


def test_the_comparison_with_rnaz_is_untested_without_its_scores(strand_benchmark, curves):
    table = strand_benchmark.table.assign(
        rnaz_sense=np.nan, rnaz_antisense=np.nan, rnaz_call=np.nan
    )
    claims = strand.paper_claims(replace(strand_benchmark, table=table), curves=curves)
    untested = [(claim.published, claim.ours) for claim in claims if claim.holds is None]
    assert untested == [("0.81 against 0.57", "")]
