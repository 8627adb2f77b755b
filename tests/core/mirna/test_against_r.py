"""Equality with R's limma, affy, preprocessCore and AgiMicroRna on real arrays."""

import numpy as np
import pandas as pd
import pytest
from numpy.testing import assert_allclose

from rnaqc_core import mirna

WITH_PROBES = ["msc_ddmicro", "tumour_uh", "tumour_nuh"]
WITH_TOTALS = ["msc_ddmicro", "tcell_geneview"]
SIGNALS = [(study, method) for study in WITH_PROBES for method in ("rma", "rma-bg")] + [
    (study, method) for study in WITH_TOTALS for method in ("quantile", "p75")
]
COMPARED_GROUPS = {"msc_ddmicro": ("A", "B"), "tcell_geneview": ("Naive", "iTreg")}


def assert_tables_close(actual, expected, tolerance=1e-6):
    assert sorted(actual.index) == sorted(expected.index)
    assert_allclose(actual.loc[expected.index, expected.columns], expected, rtol=0, atol=tolerance)


@pytest.fixture(scope="module")
def signals(mirna_real_studies):
    return {
        (study, method): mirna.process(
            mirna_real_studies[study], method, offset=None, controls=True
        )
        for study, method in SIGNALS
    }


def assert_equals_limma(tests, expected):
    expected = expected.set_index(["contrast", "GeneName"])
    actual = tests.table.loc[expected.index]
    overall = tests.overall.loc[expected.index.get_level_values("GeneName")]
    assert len(tests.overall) == expected.index.get_level_values("GeneName").nunique()
    for values, column in (
        (actual["log2_fold_change"], "logFC"),
        (actual["mean"], "AveExpr"),
        (actual["t"], "t"),
        (actual["p"], "p"),
        (actual["fdr"], "p_BH"),
        (overall["sd"], "sigma"),
        (overall["moderated_sd"] ** 2, "s2_post"),
        (overall["F"], "F"),
        (overall["p"], "F_p"),
        (tests.residual_df, "df_residual"),
        (tests.prior_df, "df_prior"),
        (tests.prior_variance, "s2_prior"),
    ):
        assert_allclose(values, expected[column], rtol=0, atol=1e-6, err_msg=column)


@pytest.mark.parametrize(("study", "method"), SIGNALS)
def test_signals_equal_rs_without_the_offset(signals, load_mirna_r_output, study, method):
    assert_tables_close(signals[study, method], load_mirna_r_output(study, mirna.METHODS[method]))


def test_default_offset_matches_agimicrorna(mirna_real_studies, load_mirna_r_output):
    signal = mirna.process(mirna_real_studies["msc_ddmicro"], "rma-bg", controls=True)
    assert_tables_close(signal, load_mirna_r_output("msc_ddmicro", "pkg_norRMAbg"), 0.1)


@pytest.mark.parametrize("study", WITH_PROBES)
@pytest.mark.parametrize(("background", "name"), [(False, "pkg_norRMA"), (True, "pkg_norRMAbg")])
def test_medians_before_the_log_match_agimicrorna(
    mirna_real_studies, load_mirna_r_output, study, background, name
):
    signal = mirna.rma(mirna_real_studies[study], background=background, log_first=False)
    assert_tables_close(signal, load_mirna_r_output(study, name))


def test_intermediate_steps_equal_rs(mirna_real_studies, load_mirna_r_output):
    arrays, study = mirna_real_studies["msc_ddmicro"], "msc_ddmicro"

    def sort_by_probe(table):
        return table.droplevel("mirna").sort_index(kind="stable")

    normalised = mirna.normalise_quantiles(arrays.intensity)
    for name, actual in {
        "step_quantile_features": normalised,
        "step_rma_background": mirna.correct_background(arrays.intensity, offset=None),
        "step_probe_medians_norRMA": mirna.replicate_medians(np.log2(normalised)),
    }.items():
        assert_allclose(
            sort_by_probe(actual), load_mirna_r_output(study, name), rtol=1e-8, err_msg=name
        )
    assert_tables_close(
        mirna.fit_background(arrays.intensity),
        load_mirna_r_output(study, "step_rma_background_params"),
    )
    assert_tables_close(
        mirna.total_gene_signal(arrays, normalise=None),
        load_mirna_r_output(study, "TGS_log2_shifted"),
    )


def test_real_compact_file(data_directory, load_mirna_r_output):
    arrays = mirna.read(mirna.fetch_compact_file())
    expected = load_mirna_r_output("caarray_compact", "TGS_raw")
    assert_allclose(arrays.total.iloc[:, 0][expected.index], expected["gTotalGeneSignal"])
    assert arrays.scanner["AddErrorEstimateGreen"].item() == 2.08805
    assert arrays.scanner["FeatureExtractor_Barcode"].item() == "251911812798_1_2"
    assert_allclose(
        arrays.scanner["outlier_percent"], arrays.scanner["AnyColorPrcntFeatPopnOL"], rtol=1e-5
    )
    for method in mirna.METHODS:
        assert mirna.process(arrays, method).notna().to_numpy().sum() == 799


def test_downloadable_studies_equal_the_files(mirna_real_studies):
    for fetched, read in (
        (mirna.fetch_ddmicro(), mirna_real_studies["msc_ddmicro"]),
        (mirna.fetch_t_cells(), mirna_real_studies["tcell_geneview"]),
    ):
        assert_tables_close(mirna.process(fetched), mirna.process(read), 1e-9)
        assert fetched.targets[["group", "subject"]].equals(read.targets[["group", "subject"]])


@pytest.mark.parametrize("study", WITH_TOTALS)
@pytest.mark.parametrize("limit", [25, 50, 75, 100])
def test_detection_filter(mirna_real_studies, load_mirna_r_output, study, limit):
    expected = load_mirna_r_output(study, "detection_filter")[f"keep_{limit}"]
    is_selected = mirna.is_detected(mirna_real_studies[study], limit=limit)
    assert set(is_selected.index[is_selected]) == set(expected.index[expected == 1])


def test_negative_control_filter(mirna_real_studies, load_mirna_r_output):
    arrays = mirna_real_studies["msc_ddmicro"]
    expected = load_mirna_r_output("msc_ddmicro", "detection_filter")[
        "keep_75_aboveNeg25_pkg_norRMA"
    ]
    is_selected = mirna.is_detected(arrays) & mirna.is_above_negatives(arrays, normalise=True)
    assert set(is_selected.index[is_selected]) == set(expected.index[expected == 1])


@pytest.mark.parametrize(("study", "method"), [pair for pair in SIGNALS if pair[0] in WITH_TOTALS])
def test_paired_tests_by_default(mirna_real_studies, signals, load_mirna_r_output, study, method):
    result = mirna.differential_expression(
        mirna_real_studies[study], method, signal=signals[study, method]
    )
    expected = load_mirna_r_output(study, "limma_paired").loc[mirna.METHODS[method]]
    assert result.design.formula == "~ group + subject"
    assert_equals_limma(result.tests, expected)
    calls = result.call()["call"].map({"down": -1, "none": 0, "up": 1})
    assert (
        calls.loc[list(zip(expected["contrast"], expected["GeneName"], strict=True))].tolist()
        == expected["decide_separate"].tolist()
    )


@pytest.mark.parametrize(("study", "method"), SIGNALS)
def test_two_group_tests(mirna_real_studies, signals, load_mirna_r_output, study, method):
    arrays = mirna_real_studies[study]
    first, second = COMPARED_GROUPS.get(study, ("endometrial", "ovarian"))
    tested_mirnas = (
        arrays.mirnas if arrays.detected is None else arrays.mirnas[mirna.is_detected(arrays)]
    )
    targets = arrays.targets[arrays.groups.isin([first, second])]
    design = mirna.make_design(targets, formula="~ 0 + group", contrasts=f"{second}-{first}")
    tests = mirna.moderated_tests(signals[study, method].loc[tested_mirnas], design)
    assert_equals_limma(
        tests, load_mirna_r_output(study, "limma_two_group").loc[mirna.METHODS[method]]
    )


@pytest.mark.parametrize("method", mirna.METHODS)
@pytest.mark.parametrize("knots", [5, 6, 7])
def test_sd_curves(mirna_real_studies, signals, load_mirna_r_output, method, knots):
    arrays = mirna_real_studies["msc_ddmicro"]
    expected = load_mirna_r_output("msc_ddmicro", "sd_mean_curves", [0, 1]).loc[
        "noncontrol", mirna.METHODS[method]
    ]
    points = mirna.sd_against_mean(signals["msc_ddmicro", method].loc[arrays.mirnas], arrays.groups)
    assert_allclose(
        mirna.sd_curve(points, knots=knots), expected[["x", f"knots{knots}"]], atol=1e-6
    )


def test_sd_curve_of_floored_data_is_still_drawn(mirna_real_studies):
    arrays = mirna_real_studies["tcell_geneview"]
    points = mirna.sd_against_mean(mirna.process(arrays), arrays.groups)
    curve = mirna.sd_curve(points)
    fitted = np.interp(points["mean"], curve["mean"], curve["sd"])
    assert np.corrcoef(fitted, points["sd"])[0, 1] > 0.7


def test_comparison(mirna_real_studies, load_mirna_r_output):
    comparison = mirna.compare_methods(mirna_real_studies["msc_ddmicro"], offset=None)
    variability = load_mirna_r_output("msc_ddmicro", "variability_summary", [0, 1])["mean_sd"]
    boxes = load_mirna_r_output("msc_ddmicro", "rle_stats")
    for method, name in {**mirna.METHODS, "unnormalised": "TGS"}.items():
        actual, expected = comparison.rle.loc[method], boxes.loc[name]
        assert_allclose(
            actual[["q1", "median", "q3"]], expected[["q25", "median", "q75"]], atol=1e-6
        )
    for method, name in mirna.METHODS.items():
        expected = variability.xs(name, level="method")[["noncontrol", "detected75"]]
        assert_allclose(comparison.summary.loc[method, ["sd_all", "sd"]], expected, atol=1e-6)


def test_rma_compresses_signal_and_noise_equally(mirna_real_studies):
    rma, quantile = (
        mirna.compare_methods(mirna_real_studies["msc_ddmicro"]).summary.loc[m]
        for m in ("rma", "quantile")
    )
    assert rma["sd"] / quantile["sd"] == pytest.approx(rma["fold_change_slope"], abs=0.05)
    assert rma["variance_ratio"] == pytest.approx(quantile["variance_ratio"], rel=0.05)
    assert rma["calls"] < quantile["calls"]


def test_replicate_cv(mirna_real_studies, load_mirna_r_output):
    expected = load_mirna_r_output("msc_ddmicro", "probe_cv_median")["median_cv"]
    # The reference rounds each SD and mean to two decimals.
    actual = mirna.replicate_cv(mirna_real_studies["msc_ddmicro"]).median()
    pd.testing.assert_series_equal(actual, expected, atol=1e-4, check_names=False)
