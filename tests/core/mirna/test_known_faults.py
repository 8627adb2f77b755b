"""Regression tests for the faults of AgiMicroRna 2.55, including those that its users reported."""

import gzip
from dataclasses import replace

import numpy as np
import pandas as pd
import pytest
from pandas.testing import assert_frame_equal, assert_series_equal

from rnaqc_core import mirna
from rnaqc_core.errors import InputError, RnaqcWarning


def test_compact_files_give_rma(mirna_arrays, tmp_path):
    path = mirna.write_arrays(mirna_arrays.select(["A_1", "B_1"]), tmp_path, compact=True)
    with pytest.warns(RnaqcWarning) as notices:
        compact = mirna.read(path)
    assert [str(notice.message) for notice in notices] == [
        "gMedianSignal stands in for gMeanSignal in all files",
        "SystematicName stands in for GeneName in all files",
    ]
    full = mirna.process(mirna_arrays.select(["A_1", "B_1"]))
    assert_frame_equal(mirna.process(compact), full, atol=0.02)


@pytest.mark.parametrize("name", ["A_1", "B_2"])
@pytest.mark.parametrize("dropped", [[], ["FeatureNum"], ["FeatureNum", "Row", "Col"]])
def test_reordered_rows_change_nothing(write_mirna_study, name, dropped):
    shuffled = write_mirna_study(
        lambda table: table.drop(columns=dropped).sample(frac=1, random_state=0), only_sample=name
    )
    for method in ("rma", "quantile"):
        actual, clean = (
            mirna.process(mirna.read(path), method) for path in (shuffled, write_mirna_study())
        )
        assert_frame_equal(actual, clean, check_like=True)


def test_a_shorter_file_is_named(write_mirna_study):
    with pytest.raises(InputError, match=r"A_1\.txt: it lists only 100 of the \d+ features"):
        mirna.read(write_mirna_study(lambda table: table.iloc[:100], only_sample="A_1"))


def test_gzipped_names_in_the_targets(write_mirna_study):
    path = write_mirna_study()
    clean = mirna.read(path)
    for file in path.parent.glob("*.txt"):
        file.with_suffix(".txt.gz").write_bytes(gzip.compress(file.read_bytes()))
        file.unlink()
    path.write_text(path.read_text().replace(".txt", ".txt.gz"))
    assert_frame_equal(mirna.read(path).intensity, clean.intensity)


def test_replicate_cv_groups_features_by_probe(mirna_arrays):
    by_probe = mirna_arrays.intensity.groupby(["mirna", "probe"], sort=False)
    actual = mirna.replicate_cv(mirna_arrays)
    assert set(actual.index.get_level_values("mirna")) == set(mirna_arrays.mirnas)
    assert_frame_equal(actual, (by_probe.std() / by_probe.mean()).loc[actual.index])


def test_median_scaling_returns_log2(mirna_arrays):
    scaled = mirna.total_gene_signal(mirna_arrays, normalise="median")
    change = scaled - np.log2(mirna.shift_positive(mirna_arrays.total))
    assert np.allclose(change, change.iloc[0])
    assert np.allclose(scaled.median(), scaled.median().iloc[0])


def test_detection_filter_with_unequal_groups(mirna_arrays):
    def detect_mirnas(labels):
        return mirna.is_detected(
            replace(mirna_arrays, targets=mirna_arrays.targets.assign(group=labels))
        )

    calls = mirna_arrays.detected.loc[mirna_arrays.mirnas]
    expected = (calls.iloc[:, :4].sum(axis=1) >= 3) | calls.iloc[:, 4:].all(axis=1)
    assert_series_equal(detect_mirnas(list("111122")), expected, check_names=False)
    assert_series_equal(detect_mirnas(list("222211")), expected, check_names=False)


@pytest.mark.parametrize("probes", [True, False])
def test_negative_control_filter_works_with_and_without_probes(mirna_arrays, probes):
    is_selected = mirna.is_above_negatives(
        mirna_arrays if probes else replace(mirna_arrays, intensity=None), limit=75
    )
    assert is_selected[mirna_arrays.total.loc[mirna_arrays.mirnas].min(axis=1) > 50].all()
    assert not is_selected[mirna_arrays.total.loc[mirna_arrays.mirnas].max(axis=1) < 1].any()


def test_filtering_a_signal_that_still_has_its_controls(mirna_arrays):
    with_controls = mirna.process(mirna_arrays, controls=True)
    actual = mirna.differential_expression(mirna_arrays, signal=with_controls, negative_limit=25)
    assert_frame_equal(
        actual.table, mirna.differential_expression(mirna_arrays, negative_limit=25).table
    )


def test_a_probe_with_one_feature_is_kept(write_mirna_study):
    def drop_replicates(table):
        return table[(table["GeneName"] != "sim-miR-3") | ~table.duplicated("GeneName")]

    arrays = mirna.read(write_mirna_study(drop_replicates))
    feature = np.log2(mirna.normalise_quantiles(arrays.intensity).xs("sim-miR-3"))
    assert len(feature) == 1
    assert np.allclose(mirna.process(arrays).loc["sim-miR-3"], feature.iloc[0])


def test_targets_in_another_order_relabel_nothing(mirna_arrays):
    signal = mirna.process(mirna_arrays, "quantile")
    forward, backward = (
        mirna.moderated_tests(signal, mirna.make_design(targets, contrasts="B-A")).table
        for targets in (mirna_arrays.targets, mirna_arrays.targets.iloc[[4, 0, 5, 2, 1, 3]])
    )
    assert_frame_equal(forward, backward)


def test_processing_does_not_mutate_the_raw_tables(write_mirna_study):
    arrays, original = (mirna.read(write_mirna_study()) for _ in range(2))
    for method in mirna.METHODS:
        mirna.process(arrays, method)
    assert_frame_equal(arrays.intensity, original.intensity)
    assert_frame_equal(arrays.total, original.total)


def test_the_table_without_controls_holds_normalised_values(mirna_arrays):
    signal = mirna.process(mirna_arrays, "quantile")
    assert_frame_equal(signal, mirna.total_gene_signal(mirna_arrays).loc[mirna_arrays.mirnas])
    assert np.allclose(mirna.process(mirna_arrays, "p75", controls=True).quantile(0.75), 0)


def test_a_mirna_detected_in_one_group_passes_the_filter(mirna_arrays):
    detected = mirna_arrays.detected.copy()
    detected.loc["sim-miR-1"] = mirna_arrays.groups == "B"
    specific = replace(mirna_arrays, detected=detected)
    assert mirna.is_detected(specific, limit=100)["sim-miR-1"]
    assert not mirna.is_detected(specific, groups=["A"])["sim-miR-1"]


def test_a_change_in_one_nested_probe_is_visible(mirna_arrays):
    probe_counts = mirna.replicate_medians(mirna_arrays.intensity).groupby("mirna").size()
    name = probe_counts.idxmax()
    intensity = mirna_arrays.intensity.copy()
    intensity.loc[intensity.index.isin([f"P{int(name[8:]):06}_1"], level="probe"), "B_1"] *= 4
    change = mirna.probe_signals(
        replace(mirna_arrays, intensity=intensity), name.upper()
    ) - mirna.probe_signals(mirna_arrays, name)
    assert change["B_1"].round(9).tolist() == [2, 0, 0, 0]


def test_an_mrna_array_is_identified_in_the_error(write_mirna_study):
    def convert_to_mrna(table):
        names = "NM_" + pd.Series(table.index).astype(str)
        return table.filter(regex="^(?!gTotal)").assign(GeneName=names, SystematicName=names)

    with pytest.raises(InputError, match=r"B_1\.txt: an mRNA or other array"):
        mirna.read(write_mirna_study(convert_to_mrna, only_sample="B_1"))
