from dataclasses import replace

import pytest

from rnaqc_core import validation
from rnaqc_core.claims import tabulate_claims


@pytest.fixture(scope="module")
def claim_inputs():
    hits = validation.select_hits(validation.load_maqc())
    rates = validation.compare_on_maqc(labels=["amplitude"], draws=2)
    return hits, rates, validation.count_parents(hits)


def test_the_papers_own_numbers_decide_the_first_claims(claim_inputs):
    table = tabulate_claims(validation.paper_claims(*claim_inputs))
    assert table["ours"][:3].tolist() == ["80.6, 5.6, 99.3, 90.0", "17.0 and 4.2", "35 of 41"]
    assert table["status"][:5].tolist() == [
        "reproduced",
        "reproduced",
        "contradicted",
        "reproduced",
        "contradicted",
    ]
    assert (table["status"] == "untested").tolist() == [False] * 10 + [True]


def test_simulated_measurements_leave_their_claims_untested(claim_inputs):
    hits, rates, parents = claim_inputs
    claims = validation.paper_claims(replace(hits, is_simulated=True), rates, parents)
    assert [claim.status for claim in claims if claim.data == hits.source] == ["untested"] * 4
