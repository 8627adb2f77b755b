import numpy as np
import pandas as pd
import pytest
from hypothesis import given
from hypothesis import strategies as st

from benchmarks import snr_baseline
from rnaqc_core import snr, stats
from rnaqc_core.errors import InputError
from scripts import snr_studies

R_STUDIES = ["leukemia_ALL", "nci60_U133A", "bladder_GSE1827", "breast_TCGA_rnaseq"]


@pytest.fixture(scope="module")
def read_r_output(data_directory):
    return lambda name: pd.read_csv(
        data_directory / "snr/expected" / name, sep="\t", dtype={"sample": "str"}
    )


@pytest.fixture(scope="module")
def reference500(data_directory):
    return snr.load_reference(data_directory / "snr/expected/rdata500/ccComplete.RData")


@pytest.mark.parametrize("preprocessing", ["none", "medpolish"])
@pytest.mark.parametrize("name", R_STUDIES)
def test_scores_equal_the_r_package(read_r_output, reference500, name, preprocessing):
    values = snr_studies.load_study(name).values
    values = snr.polish(values) if preprocessing == "medpolish" else values
    case = "study == @name and preprocessing == @preprocessing"
    (expected_study,) = read_r_output("study_snr.tsv").query(case).itertuples()
    score = snr.score_study(values, reference500)
    assert score == pytest.approx(
        (expected_study.snr_disattenuated, expected_study.snr_plain, expected_study.n_genes),
        abs=1e-6,
    )

    expected = read_r_output("sample_snr.tsv").query(case).set_index("sample")["score"]
    actual = snr.score_samples(values.dropna(), reference500)
    assert len(expected) == len(actual)
    np.testing.assert_allclose(actual[expected.index], expected, atol=1e-5, rtol=0)


def test_median_polish_equals_r(read_r_output):
    for name, effects in read_r_output("medpolish_effects.tsv").groupby("study"):
        fit = stats.fit_median_polish(snr_studies.load_study(name).values)
        np.testing.assert_allclose(fit.columns, effects["column_effect"], atol=1e-9)
        assert fit.overall == pytest.approx(effects["overall"].iloc[0], abs=1e-9)


def test_scores_equal_the_direct_implementation(bladder_values):
    values, reference = snr.polish(bladder_values), snr.load_reference()
    pairs = reference.select_pairs(reference.genes.isin(values.index))
    assert snr.score_study(values).snr == pytest.approx(
        snr_baseline.compute_study_snr(values.to_numpy(), pairs)
    )
    expected = snr_baseline.compute_sample_snr(values.to_numpy(), pairs)
    np.testing.assert_allclose(snr.score_samples(values), expected, atol=1e-8)


def test_constant_genes_are_excluded(bladder_values):
    values = bladder_values.copy()
    values.iloc[0] = 7.3
    values.iloc[1] = [9.0] + [7.3] * 23  # constant once the first sample is left out
    pd.testing.assert_series_equal(snr.score_samples(values), snr.score_samples(values[2:]))
    assert snr.score_study(values) == pytest.approx(snr.score_study(values[1:]))


def test_too_few_values_and_duplicate_genes_are_rejected(bladder_values):
    values = bladder_values
    with pytest.raises(InputError, match=r"at least 20 of the reference's genes .* 19 do"):
        snr.score_study(values[:19])
    with pytest.raises(InputError, match="at least 4 samples"):
        snr.score_samples(values.iloc[:, :3])
    with pytest.raises(InputError, match="more than once"):
        snr.score_study(pd.concat([values, values[:1]]))


@given(seed=st.integers(0, 1000), base=st.sampled_from([np.e, 10]))
def test_order_and_log_base_change_no_score(bladder_values, seed, base):
    values = bladder_values.iloc[:120, :10]
    shuffled = values.sample(frac=1, random_state=seed).sample(frac=1, axis=1, random_state=seed)
    first, second = snr.polish(values), snr.polish(shuffled / np.log2(base))
    reference = snr.load_reference().head(300)
    assert snr.score_study(second, reference) == pytest.approx(snr.score_study(first, reference))
    for score in (lambda v: snr.score_samples(v, reference), snr.noise_scores):
        np.testing.assert_allclose(score(second)[values.columns], score(first), atol=1e-6)


def test_infinite_values_count_as_missing(bladder_values):
    is_masked = np.eye(*bladder_values.shape, dtype=bool)
    infinite_values, missing_values = (bladder_values.mask(is_masked, x) for x in (-np.inf, np.nan))
    assert snr.score_study(infinite_values) == snr.score_study(missing_values)
    pd.testing.assert_series_equal(
        snr.score_samples(infinite_values), snr.score_samples(missing_values)
    )
