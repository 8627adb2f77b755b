from rnaqc_core import validation
from tests.fixtures.validation import (
    rank_tables,
)


def test_the_interval_narrows_as_more_genes_are_tested():
    hits = validation.select_hits(validation.load_maqc())
    widths = []
    for count in (10, 40, 300):
        table = validation.rank(hits.reveal(hits.genes.index[:count]), success="amplitude").table
        widths.append((table["upper"] - table["lower"]).mean())
    assert widths[0] > widths[1] > widths[2]


def test_an_offset_between_the_assays_is_recovered(two_group_tables):
    shifted_qpcr = two_group_tables["qpcr"] - [0, 0, 0, 0.5, 0.5, 0.5]
    weights = rank_tables(
        two_group_tables | {"qpcr": shifted_qpcr}, success="amplitude"
    ).model.weights_
    assert weights.loc["offset of drug vs control", "weight"] > 0.2
