import pandas as pd
import pytest

from rnaqc_core import validation
from rnaqc_core.errors import InputError
from scripts.build_validation_maqc import load_maqc_tables
from scripts.evaluate_validation import evaluate_hits, measure_with_noise


def test_the_default_meets_its_targets_over_the_eight_scenarios():
    rates = validation.compare_on_maqc(network=False)
    means = rates.groupby(["success", "ranking"])["success_rate"].mean()
    assert means["amplitude", "default"] >= 0.67
    assert means["confirmed", "default"] >= means["confirmed"].drop("default").max() - 0.01


def test_with_noise_in_both_assays_it_beats_ranking_by_p_value(data_directory):
    rates = pd.concat(
        evaluate_hits(
            measure_with_noise(load_maqc_tables(platform), platform, sd, seed=0), draws=10
        )
        for platform in ("illumina", "agilent")
        for sd in (0.25, 0.5, 1.0)
    )
    means = rates.pivot_table("success_rate", "success", "ranking")
    assert (means["default"] > means["p-value"]).all()


def test_picks_are_evaluated_on_the_masked_results():
    hits = validation.select_hits(validation.load_maqc("agilent"))
    study = hits.reveal(hits.genes.index[:40])
    ranking = validation.rank(study, success="amplitude")
    genes = validation.tabulate(hits, success="amplitude")
    rates = validation.evaluate_picks(ranking, genes)
    assert rates["model"] == pytest.approx(genes["passed"][ranking.best.index].mean())
    assert rates["random"] == pytest.approx(genes["passed"][40:].mean())
    with pytest.raises(InputError, match="no qPCR result"):
        validation.evaluate_picks(ranking, validation.tabulate(study, success="amplitude"))
