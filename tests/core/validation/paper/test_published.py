import pandas as pd

from rnaqc_core import validation


def test_the_papers_six_numbers_come_from_the_reconstructed_counts():
    network = validation.learn_network(validation.reconstruct_direction_table())
    patterns = pd.DataFrame({"correlation": [1, 1, 0, 0], "mean_signal": [1, 0, 0, 1]})
    percent = (100 * network.predict(patterns, "direction")).round(1)
    assert percent.tolist() == [90.0, 99.3, 80.6, 5.6]
    assert network.edges["bayes_factor"].round().tolist() == [17, 4]
    assert network.edges["sign"].tolist() == ["+", "-"]


def test_the_papers_p_value_is_not_that_of_any_usual_test():
    p = validation.retest_improvement()["p_value"]
    assert p.round(5).tolist() == [0.00158, 0.00539, 0.0024, 0.00002, 0.00005]
