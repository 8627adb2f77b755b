import shutil
import zipfile
from dataclasses import replace

import numpy as np
import pytest

from rnaqc_core import integrity
from rnaqc_core.errors import RnaqcWarning
from tests.fixtures import integrity_exports
from tests.fixtures.integrity import read_and_score

NO_RINS = ("RIN N/A",) * 3
LATER_TIME = "2020-03-02T04:07:31.000"


@pytest.fixture(scope="module")
def rerun_chip():
    """Another chip whose samples have the same names."""
    return integrity.simulate_chip({"intact": 0.8, "nicked": 0.1, "shredded": 0.3})


def replace_vendor_rins(chip, rins):
    lanes = zip(chip.lanes, rins, strict=True)
    return replace(chip, lanes=tuple(replace(lane, vendor_score=rin) for lane, rin in lanes))


@pytest.mark.parametrize("created", ["2020-03-02T03:30:00.000", "2020-03-02T16:59:59.600"])
def test_a_run_in_two_formats_is_scored_once_with_the_values_of_both(
    created, degradation_chip, tmp_path
):
    xad_table = read_and_score(
        integrity_exports.write_xad(
            degradation_chip, tmp_path / "run.xad", NO_RINS, created=created
        )
    )
    integrity_exports.write_bioanalyzer_csv(degradation_chip, tmp_path)
    table = read_and_score(tmp_path)
    assert np.allclose(table["rin"], xad_table["rin"], atol=0.11)
    assert np.allclose(table["vendor_rin"], [9.5, 6, np.nan], equal_nan=True)
    assert set(table["concentration"]) == {101.5}


def test_report_values_are_merged_with_measured_traces(instrument_directory, tmp_path):
    (report,) = integrity.read(
        shutil.copy(next(instrument_directory.glob("*/picogreen1.pdf")), tmp_path)
    )
    simulated_chip = integrity.simulate_chip([0.2] * len(report.lanes))
    lanes = tuple(
        replace(lane, sample=report_lane.sample, vendor_score=report_lane.vendor_score)
        for lane, report_lane in zip(simulated_chip.lanes, report.lanes, strict=True)
    )
    integrity.write_chip(replace(simulated_chip, lanes=lanes), tmp_path / "picogreen1.xml")
    table = read_and_score(tmp_path)
    assert table["rin"].equals(read_and_score(tmp_path / "picogreen1.xml")["rin"])
    assert not table["approximate"].any()
    assert table["concentration"].equals(integrity.score(report).table["concentration"])


def test_a_marker_time_is_not_merged_onto_another_trace(tmp_path):
    slow_chip = integrity.simulate_chip({"a": 0.1, "b": 0.5, "c": 0.9}, stretch=1.2)
    integrity_exports.write_xad(slow_chip, tmp_path / "run.xad")
    integrity_exports.write_bioanalyzer_csv(slow_chip, tmp_path)
    for file in tmp_path.glob("*.csv"):
        file.write_bytes(file.read_bytes().replace(b"Alignment,Off", b"Alignment,On"))
    (chip,) = integrity.read([tmp_path / "run.xad", tmp_path / "run_Sample1.csv"])
    assert np.isnan([lane.marker_time for lane in chip.lanes]).all()


def test_a_chip_that_was_run_again_under_the_same_name_is_another_run(
    degradation_chip, rerun_chip, tmp_path
):
    integrity_exports.write_xad(rerun_chip, tmp_path / "run.xad", NO_RINS, created=LATER_TIME)
    integrity_exports.write_bioanalyzer_csv(degradation_chip, tmp_path)
    table = read_and_score(tmp_path)
    assert len(table) == 6
    assert table.loc[table["file"].str.endswith(".xad"), "vendor_rin"].isna().all()


@pytest.mark.parametrize(
    ("rins", "run_count"), [((9.5, 6), 1), ((9.5, 8), 2), ((np.nan, np.nan), 2)]
)
def test_a_file_without_a_creation_time_is_a_copy_only_if_its_rins_match(
    rins, run_count, degradation_chip, tmp_path
):
    integrity_exports.write_xad(degradation_chip, tmp_path / "run.xad")
    integrity.write_chip(
        replace_vendor_rins(degradation_chip, (*rins, np.nan)), tmp_path / "run.xml"
    )
    assert len(integrity.read(tmp_path)) == run_count


def test_copies_are_merged_despite_another_run_with_the_same_name(
    degradation_chip, rerun_chip, tmp_path
):
    integrity_exports.write_bioanalyzer_csv(rerun_chip, tmp_path, rins=("3.1", "9.2", "8.0"))
    integrity_exports.write_xad(degradation_chip, tmp_path / "run.xad", created=LATER_TIME)
    integrity.write_chip(
        replace_vendor_rins(degradation_chip, (9.5, 6, np.nan)), tmp_path / "run.xml"
    )
    assert sorted(run.lanes[0].vendor_score for run in integrity.read(tmp_path)) == [3.1, 9.5]


def test_files_left_by_an_earlier_export_are_not_part_of_the_run(degradation_chip, tmp_path):
    integrity_exports.write_bioanalyzer_csv(degradation_chip, tmp_path)
    for name in ("run_Sample3.csv", "run_Ladder.csv"):
        stale_path = tmp_path / name
        stale_path.write_bytes(stale_path.read_bytes().replace(b"9:00:00", b"8:21:40"))
    (tmp_path / "run_Results.csv").unlink()
    assert [len(run.lanes) for run in integrity.read(tmp_path)] == [1, 2]
    (tmp_path / "run_Sample3.csv").unlink()
    with pytest.warns(RnaqcWarning, match=r"run_Ladder\.csv: it holds no sample"):
        integrity.read(tmp_path)


def test_runs_in_an_archive_are_not_merged(degradation_chip, rerun_chip, tmp_path):
    with zipfile.ZipFile(tmp_path / "runs.zip", "w") as archive:
        for name, run in {"monday.xad": degradation_chip, "tuesday.xad": rerun_chip}.items():
            archive.write(integrity_exports.write_xad(run, tmp_path / name, NO_RINS), name)
    assert len(integrity.read(tmp_path / "runs.zip")) == 2
