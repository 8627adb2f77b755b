from dataclasses import replace

from rnaqc_core import mirna


def test_a_simulation_adds_nothing_to_the_claims(mirna_arrays):
    comparison = mirna.compare_methods(mirna_arrays)
    assert mirna.paper_claims([comparison]) == mirna.paper_claims()
    claims = mirna.paper_claims(
        [replace(comparison, name="GSE19232", geo_series="GSE19232", is_simulated=False)]
    )
    statuses = {claim.status for claim in claims if claim.data == "GSE19232"}
    assert statuses == {"reproduced", "contradicted"}


def test_claims_depend_on_provenance_and_not_on_the_name(mirna_arrays):
    comparison = mirna.compare_methods(mirna_arrays)
    assert mirna.paper_claims([replace(comparison, name="GSE19232")]) == mirna.paper_claims()
    name = "simulated microgravity"
    claims = mirna.paper_claims([replace(comparison, name=name, is_simulated=False)])
    assert {claim.basis for claim in claims if claim.data == name} == {"other"}
