import numpy as np
import pandas as pd

from rnaqc_core import snr, stats


def test_nuse_is_near_one_and_rises_for_a_noisy_array(data_directory):
    path = data_directory / "snr/data/probelevel/u95_spikein_pm.tsv.gz"
    probes = np.log2(pd.read_csv(path, sep="\t", index_col="probeset").drop(columns="probe"))
    assert stats.box_statistics(snr.nuse(2**probes))["median"].between(0.98, 1.03).all()
    probes.iloc[:, 2] += np.random.default_rng(0).normal(0, 0.3, len(probes))
    medians = snr.nuse(probes).median()
    assert medians.index[medians > 1.05].tolist() == [probes.columns[2]]
