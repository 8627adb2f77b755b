"""Rules for the thresholds of all methods: NaN is invalid, and rounding never crosses one."""

import numpy as np
import pandas as pd
import pytest

from rnaqc_core import integrity, mirna, snr, study, validation
from rnaqc_core.errors import InputError


def test_thresholds_reject_nan():
    overview = study.assess(pd.DataFrame({"sample": ["a"], "rin": 9}))
    measurements = validation.measure(validation.simulate_study(genes=200).read())
    threshold_names = {
        snr.assess(snr.example("bladder")).flag: ["min_snr", "max_noise"],
        overview.table: ["min_rin", "min_snr", "max_noise"],
        integrity.score(integrity.simulate_chip([0.1])).flag: ["min_rin", "min_dv200"],
        mirna.differential_expression(mirna.simulate_example()).call: ["fdr", "fold"],
        lambda **thresholds: validation.rank(measurements, **thresholds): [
            "min_fold",
            "threshold",
            "min_correlation",
        ],
    }
    for function, names in threshold_names.items():
        for name in names:
            with pytest.raises(InputError, match="nan"):
                function(**{name: np.nan})


def test_a_value_in_an_array_note_stays_above_its_limit():
    arrays = mirna.simulate_example()
    limit = round(mirna.assess(arrays)["negative_sd"].iloc[0] - 0.005, 2)
    check = mirna.Check("negative_sd", limit, 99, "{:.0f}")
    assert float(mirna.assess(arrays, checks=(check,))["note"].iloc[0]) > limit


def test_an_snr_in_a_verdict_is_not_rounded_up_to_its_threshold():
    assert "SNR 0.0496 " in str(
        snr.Verdict("x", 30, 500, 0.0496, 0.04, 1, snr.Grade.SERIOUS_PROBLEM)
    )
