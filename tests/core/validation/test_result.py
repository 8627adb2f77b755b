from rnaqc_core import validation
from rnaqc_core.results import Result
from tests.fixtures.validation import (
    rank_tables,
)


def test_with_every_gene_tested_the_list_is_empty(two_group_tables):
    ranking = rank_tables(two_group_tables | {"expression": two_group_tables["expression"][:20]})
    assert ranking.table.empty
    assert ranking.best.empty
    assert "of 20 tested genes" in ranking.summary()
    assert ranking.summary().endswith("No untested gene is left.")


def test_a_ranking_shows_its_summary_and_table_in_a_notebook(validation_measurements):
    ranking = validation.rank(validation_measurements)
    assert isinstance(ranking, Result)
    assert "of 40 tested genes passed" in ranking._repr_html_()
    assert ranking.table.index[0] in ranking._repr_html_()


def test_a_ranking_records_what_was_inferred_from_the_input(two_group_tables):
    linear_tables = two_group_tables | {"expression": 2 ** two_group_tables["expression"]}
    measurements = rank_tables(linear_tables).measurements
    assert (measurements.scale, measurements.groups.index[0]) == ("linear", "control")
    assert measurements.is_qpcr_scale_assumed
    assert not measurements.is_simulated
    assert not rank_tables(linear_tables | {"qpcr_scale": "cq"}).measurements.is_qpcr_scale_assumed
