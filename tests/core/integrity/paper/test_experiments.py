import pytest

from rnaqc_core import integrity


def test_analyse_paper_gives_consistent_tables_and_claims(public_lanes):
    analysis = integrity.analyse_paper(public_lanes)
    assert len(analysis.topologies) == 8 * 9
    assert analysis.categories["lanes"].sum() == (public_lanes["withheld"] == "").sum()
    positives = analysis.lanes.query("category == 10")["rin"].to_numpy()
    negatives = analysis.lanes.query("category <= 9")["rin"].to_numpy()
    expected_auc = (positives[:, None] > negatives).mean() + (
        positives[:, None] == negatives
    ).mean() / 2
    assert analysis.auc.loc[10, 9] == pytest.approx(expected_auc)
    qpcr = integrity.read_qpcr(integrity.simulate_qpcr().rename(columns=str.upper))
    statuses = [
        integrity.paper_claims(analysis, qpcr, simulated=is_simulated)[-1].status
        for is_simulated in (True, False)
    ]
    assert statuses == ["untested", "consistent on other data"]
