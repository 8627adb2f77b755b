import numpy as np
import pandas as pd

from rnaqc_core import snr
from rnaqc_core.snr import faults
from scripts import evaluate_snr, snr_studies


def test_noise_score_rises_where_the_sample_snr_does_not_fall():
    table = snr.experiments.noisy_sample(snr.example(), snr.load_reference().head(400), samples=1)
    assert table["noise"].is_monotonic_increasing
    one_sd_scores = table.set_index("added").loc[1]
    assert one_sd_scores["snr"] > 0
    assert one_sd_scores["noise"] > snr.MAX_NOISE


def test_flag_rates_on_the_test_studies(data_directory):
    reference = snr.load_reference().head(300)
    rows = [
        row
        for name in evaluate_snr.list_test_studies()
        for row in evaluate_snr.run_trials(
            snr_studies.load_study(name), reference, draws=1, sizes=(0, 8)
        )
    ]
    rates = pd.DataFrame(rows).drop(columns=["study", "labels"]).groupby("samples").mean()
    assert (rates["caught"] >= 0.9).all()
    assert (rates["untouched flagged"] <= 0.08).all()


def test_groups_lower_the_score_of_a_variable_group_but_not_of_a_noisy_sample(bladder_values):
    replicates = bladder_values.iloc[:, :9] * 0 + np.random.default_rng(1).normal(8, 0.3, (400, 9))
    study = snr.read(replicates)
    names = list(study.values.columns)
    variable_study = faults.add_noise(study, 1, samples=names[:3])
    groups = pd.Series(["a"] * 3 + ["b"] * 6, index=names)
    ungrouped_scores, grouped_scores = (
        snr.assess(variable_study, groups=g).scores["noise"] for g in (None, groups)
    )
    assert grouped_scores[:3].mean() < 0.7 * ungrouped_scores[:3].mean()
    noisy_study = faults.add_noise(study, 3, samples=names[:1])
    assert snr.assess(noisy_study, groups=groups).flag()["flagged"].iloc[0]
