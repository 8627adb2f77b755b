from dataclasses import replace

import numpy as np
import pandas as pd
import pytest

from rnaqc_core import snr


@pytest.mark.parametrize(("value", "reason"), [(np.nan, "mostly missing"), (0.0, "noisy")])
def test_a_failed_sample_is_flagged_and_the_others_are_scored(bladder_values, value, reason):
    failed_sample = bladder_values.columns[3]
    flags = snr.assess(bladder_values.assign(**{failed_sample: value})).flag()
    assert reason in flags.loc[failed_sample, "note"]
    assert flags.drop(failed_sample)[["snr", "noise"]].notna().all(axis=None)


def test_identical_samples_are_not_assessable_and_not_flagged(bladder_values):
    study = replace(
        snr.read(bladder_values), values=bladder_values * 0 + bladder_values.iloc[:, [0]].to_numpy()
    )
    quality = snr.assess(study)
    assert quality.study.verdict == "not assessable"
    assert not quality.flag()["flagged"].any()


def test_assess_takes_a_file_or_what_read_returns(bladder_file):
    pd.testing.assert_frame_equal(
        snr.assess(str(bladder_file)).table, snr.assess(snr.read(bladder_file)).table
    )


def test_the_detected_scale_species_and_identifiers_are_recorded(bladder_values, bladder_genes):
    quality = snr.assess(2 ** bladder_values.set_axis(bladder_genes["symbol"].to_numpy()))
    assert (quality.scale, quality.species) == ("linear", "Homo sapiens")
    assert quality.identifier_kind is snr.IdentifierKind.SYMBOL
    quality = snr.assess(bladder_values.add_suffix("_at", axis="index"), scale="ln")
    assert (quality.scale, quality.species, quality.identifier_kind) == ("ln", "", None)


def test_an_infinite_value_in_a_study_counts_as_missing(bladder_study):
    is_replaced = np.eye(*bladder_study.values.shape, dtype=bool)
    actual, expected = (
        snr.assess(replace(bladder_study, values=bladder_study.values.mask(is_replaced, value)))
        for value in (-np.inf, np.nan)
    )
    pd.testing.assert_frame_equal(actual.table, expected.table)


def test_a_simulated_fault_is_recorded_and_a_name_need_not_be_text(bladder_study):
    assert snr.assess(snr.faults.scramble(bladder_study)).is_simulated
    assert not snr.assess(replace(bladder_study, name=1)).is_simulated
