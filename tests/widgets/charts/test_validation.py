from rnaqc_core import validation
from rnaqc_widgets.charts import validation as charts


def test_the_network_has_a_node_per_variable_and_an_arc_per_edge(validation_measurements):
    network = validation.rank(validation_measurements, model="paper").model.network_
    shapes = charts.network_shapes(network, 400)
    assert shapes["nodes"]["variable"].tolist() == list(network.parents)
    assert shapes["arcs"]["edge"].nunique() == len(network.edges) > 0
    assert shapes["arcs"]["x"].between(0, 400).all()


def test_the_picks_are_drawn_in_rank_order(validation_measurements):
    ranking = validation.rank(validation_measurements, picks=5)
    rows = charts.pick_rows(ranking)
    assert rows.sort_values("rank")["gene"].tolist() == ranking.table.index[:5].tolist()
