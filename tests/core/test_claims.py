from rnaqc_core.claims import Claim


def test_a_simulation_never_settles_a_claim():
    assert {Claim("", "", holds=holds, basis="simulated").status for holds in (True, False)} == {
        "untested"
    }
    assert Claim("", "", holds=True, basis="paper").status == "reproduced"
    assert Claim("", "", holds=False).status == "contradicted"
