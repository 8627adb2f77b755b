import numpy as np
import pandas as pd
import pytest

from rnaqc_core import files, integrity
from rnaqc_core.integrity.io._bioanalyzer_xml import split_run_signal
from scripts import build_integrity_model as build
from scripts import evaluate_integrity as evaluate


def select_chips(chips, file_substring):
    return [chip for chip in chips if file_substring in chip.file]


def test_every_instrument_file_reads_and_every_lane_is_explained(real_chips, real_lanes):
    assert ["Sample_info" in chip.file for chip in real_chips if chip.problem] == [True]
    assert (real_lanes["note"] != "")[real_lanes["rin"].isna()].all()
    assert not real_lanes.drop(columns="file").to_csv().count("akeene")


def test_vendor_values_equal_the_catalogue(instrument_directory, real_lanes):
    catalogue = pd.read_csv(
        instrument_directory.parent / "lanes.tsv", sep="\t", dtype={"lane": str}
    )
    catalogue = catalogue[~catalogue["format"].isin(build.SCREENSHOT_FORMATS)]
    file = (
        real_lanes["file"]
        .str.removeprefix(f"{instrument_directory}/")
        .str.replace(r"(?<=\.zip)/.*", "", regex=True)
    )
    actual = real_lanes.assign(
        file=file.str.replace("_Electropherogram.csv", ".xml"), lane=real_lanes["well"]
    )
    merged = catalogue.merge(actual, on=["file", "lane"], suffixes=("_listed", ""), validate="1:1")
    assert len(merged) == len(catalogue) > 800
    for score, lanes in merged.groupby("score"):
        actual = lanes[f"vendor_{score.lower()}"]
        assert np.allclose(actual, lanes["vendor_rin_listed"], atol=1e-4, equal_nan=True)
    vendor_concentration = merged["concentration"].where(merged["concentration_source"] == "vendor")
    assert np.allclose(
        vendor_concentration, merged["concentration_listed"], rtol=1e-5, equal_nan=True
    )
    reports = merged[merged["format"] == "pdf"]
    assert np.array_equal(
        reports["vendor_ratio_28s_18s"], reports["vendor_28s_18s"], equal_nan=True
    )
    assert merged["approximate"].equals(merged["format"] == "pdf")


def test_only_bioanalyzer_total_rna_lanes_get_an_estimate(real_lanes):
    is_unsupported = real_lanes["assay"].str.contains("mRNA|DNA") | (
        real_lanes["instrument"] != "Bioanalyzer"
    )
    assert real_lanes.loc[is_unsupported, "rin"].isna().all()
    assert real_lanes.loc[real_lanes["instrument"] != "Bioanalyzer", "dv200"].count() > 380


def test_fragment_analyzer_blanks_get_no_verdict(real_lanes):
    blanks = real_lanes[real_lanes["sample"].str.lower().isin(["dm", "marker"])]
    assert blanks["vendor_rqn"].max() == 10
    assert blanks["verdict"].tolist() == ["not scored"] * 10


def test_traces_split_from_the_raw_signal_equal_the_exported_traces(real_chips):
    for chip in select_chips(real_chips, "Total RNA Pico Series") + select_chips(
        real_chips, "Plant RNA Nano"
    ):
        element = files.parse_xml(files.read_bytes(chip.file), chip.file).find("Chips/Chip")
        lanes = chip.ladder_lanes + chip.lanes
        for lane, split_trace in zip(lanes, split_run_signal(element, len(lanes)), strict=True):
            difference = split_trace.signal - lane.trace.signal
            assert np.abs(difference - np.median(difference)).max() < 0.05 * lane.trace.signal.max()


def test_marker_and_ladder_times_match_the_vendor(real_chips):
    for chip in select_chips(real_chips, "RNA Nano Series")[:2] + select_chips(
        real_chips, "Plant RNA"
    ):
        samples = files.parse_xml(files.read_bytes(chip.file), chip.file).findall(
            ".//Samples/Sample"
        )
        expected_markers = [
            float(sample.findtext(".//PeakMolecular[Observations='Lower Marker']/MigrationTime"))
            for sample in samples
        ]
        actual_markers = [aligned.time[110] for aligned in integrity.align(chip)]
        assert np.allclose(actual_markers, expected_markers[:-1], atol=0.11)
        expected_bands = [
            float(time.text) for time in samples[-1].findall(".//LadderPeak/MigrationTime")[:6]
        ]
        actual_bands = np.array(integrity.find_ladder(chip.ladder_lanes[0].trace).times)
        assert np.allclose(
            actual_bands * expected_bands[0] / actual_bands[0], expected_bands, atol=0.3
        )


def test_segments_and_measures_agree_with_the_vendor(real_chips):
    chips = select_chips(real_chips, "Demo Eukaryote")
    errors = pd.concat(map(evaluate.compute_boundary_errors, chips)).abs()
    assert len(errors) == 23
    assert (errors.median() < 0.6).all()
    measures = evaluate.compare_vendor_measures(chips).loc["Bioanalyzer"]
    assert measures["ratio", "median"] < 0.2
    assert measures["concentration_percent", "median"] < 10


def test_tapestation_sizes_agree_with_the_vendors_peak_table(real_chips):
    (chip,) = select_chips(real_chips, "RNA-Plate-64")
    path = chip.file.replace("_Electropherogram.csv", ".xml")
    root = files.parse_xml(files.read_bytes(path), path)
    lanes = integrity.features(chip)
    peak = "Samples/Sample[WellNumber='{}']//Peak[Observations='18S']/Size"
    vendor_sizes = [float(root.findtext(peak.format(well), "nan")) for well in lanes["well"]]
    assert (lanes["size_18s"] / vendor_sizes - 1).abs().median() < 0.05


def test_estimates_are_robust_to_scaling_and_stretching(real_chips):
    chips = [
        chip for chip in real_chips if chip.instrument == "Bioanalyzer" and chip.lanes[0].trace
    ]
    shifts = evaluate.measure_robustness(chips)
    assert (shifts["max"] < 0.3).all()
    assert (shifts["lost"] <= 0.01 * shifts["lanes"]).all()


@pytest.mark.parametrize("series", ["Degradation", "Tubes-16-RNA", "Tubes-16-HSRNA"])
def test_the_estimate_falls_with_the_time_that_rna_was_heated(real_chips, series):
    chips = select_chips(real_chips, series)
    minutes = integrity.features(chips)["sample"].str.extract(r"(\d+) ?min")[0].astype(float)
    by_time = evaluate.estimate_rin(chips).groupby(minutes).agg(["min", "max"])
    assert len(by_time) >= 4
    assert (by_time["max"].to_numpy()[1:] < by_time["min"].to_numpy()[:-1]).all()


def test_intact_fly_and_oyster_rna_passes_with_a_note(real_chips):
    chips = select_chips(real_chips, "code-for-Fly") + select_chips(real_chips, "Juvenile-DNAsed")
    default_table = integrity.score(chips).table.query("rin.notna() and vendor_rin.isna()")
    assert len(default_table) >= 18
    assert default_table["note"].str.contains("set the sample type").all()
    insect_table = integrity.score(chips, sample_type="insect").table.loc[default_table.index]
    assert (insect_table["verdict"] == "pass").all()
