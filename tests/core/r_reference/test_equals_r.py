"""Equality with R's limma, preprocessCore and base statistics, on simulated inputs.

`write_expected.R` wrote the inputs and R's results in `data/`, so these tests need neither R nor
`RNAQC_DATA`.
"""

from pathlib import Path

import numpy as np
import pandas as pd
import pytest
from numpy.testing import assert_allclose

from rnaqc_core import mirna, snr, stats

CONTRASTS = {"first": "B - A", "second": "C - B", "pooled": "(B + C)/2 - A"}


def read_r_table(name):
    return pd.read_csv(Path(__file__).with_name("data") / f"{name}.tsv", sep="\t", index_col=0)


def assert_equals_r(actual, expected):
    assert_allclose(actual, expected, rtol=1e-8, atol=1e-9)


@pytest.fixture(scope="module")
def intensity():
    return read_r_table("input_intensity").set_index(["mirna", "probe"])


@pytest.fixture(scope="module")
def signal():
    return read_r_table("input_expression")


def test_quantile_normalisation_with_ties(intensity):
    assert_equals_r(mirna.normalise_quantiles(intensity), read_r_table("normalize_quantiles"))


def test_quantile_normalisation_with_missing_values():
    actual = mirna.normalise_quantiles(read_r_table("input_incomplete"))
    assert_equals_r(actual, read_r_table("normalizeQuantiles"))


def test_background_correction(intensity):
    actual = mirna.correct_background(intensity, offset=None)
    assert_equals_r(actual, read_r_table("rma_background_correct"))


@pytest.mark.parametrize("name", ["rma", "rma_with_background"])
def test_rma_from_features_to_genes(intensity, name):
    if name == "rma_with_background":
        intensity = mirna.correct_background(intensity, offset=None)
    probes = mirna.replicate_medians(np.log2(mirna.normalise_quantiles(intensity)))
    assert_equals_r(mirna.polish_probes(probes), read_r_table(name))


@pytest.mark.parametrize(
    ("name", "formula"), [("limma_unpaired", "~ group"), ("limma_paired", "~ group + subject")]
)
def test_moderated_tests(signal, name, formula):
    design = mirna.make_design(read_r_table("input_targets"), formula=formula, contrasts=CONTRASTS)
    actual, expected = mirna.moderated_tests(signal, design), read_r_table(name)
    for contrast in CONTRASTS:
        for column in ("log2_fold_change", "t", "p", "fdr"):
            assert_equals_r(actual.table.loc[contrast][column], expected[f"{column}.{contrast}"])
    assert_equals_r(
        actual.overall[["F", "p", "moderated_sd"]], expected[["F", "F_p", "moderated_sd"]]
    )
    assert_equals_r(actual.prior_df, expected["prior_df"])
    assert_equals_r(actual.prior_variance, expected["prior_variance"])


def test_median_polish(signal):
    actual, expected = stats.fit_median_polish(signal), read_r_table("medpolish")
    assert_equals_r(actual.rows, expected["row_effect"])
    assert_equals_r(actual.overall, expected["overall"])
    assert_equals_r(snr.polish(signal), expected[signal.columns])


def test_principal_components_up_to_sign(signal):
    actual, expected = stats.pca(signal).scores, read_r_table("prcomp")
    assert_equals_r(actual * np.sign((actual * expected).sum()), expected)


def test_welch_test(signal):
    actual = stats.run_welch_test(signal.iloc[:, :3], signal.iloc[:, 3:])
    assert_equals_r(actual.p, read_r_table("t_test")["p"])


def test_natural_spline(signal):
    points = signal.agg(["mean", "std"], axis="columns").rename(columns={"std": "sd"})
    assert_equals_r(mirna.sd_curve(points), read_r_table("natural_spline"))
