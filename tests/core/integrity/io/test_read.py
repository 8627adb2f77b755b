import gzip
import re
import zipfile
from dataclasses import replace

import numpy as np
import pandas as pd
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from rnaqc_core import integrity
from rnaqc_core.errors import InputError, RnaqcWarning
from tests.fixtures import integrity_exports
from tests.fixtures.integrity import read_and_score


def write_xml(chip, directory):
    integrity.write_chip(chip, directory / "chip.xml")
    return directory / "chip.xml"


WRITERS = {
    "xml": write_xml,
    "xad": lambda chip, directory: integrity_exports.write_xad(chip, directory / "chip.xad"),
    "csv": integrity_exports.write_bioanalyzer_csv,
    "tapestation": integrity_exports.write_tapestation,
    "prosize": integrity_exports.write_prosize,
}


def assert_result_or_input_error(path):
    try:
        table = read_and_score(path)
    except InputError as error:
        assert str(path.parent) in str(error)
    else:
        assert table["rin"].dropna().between(1, 10).all()
        assert (table["note"] != "")[table["verdict"] == "not scored"].all()


@pytest.mark.parametrize("file_format", WRITERS)
def test_every_format_gives_the_same_lanes_and_measures(file_format, degradation_chip, tmp_path):
    expected = integrity.score(degradation_chip).table
    table = read_and_score(WRITERS[file_format](degradation_chip, tmp_path))
    assert table["sample"].tolist() == ["intact", "nicked", "shredded"]
    assert np.allclose(table["dv200"], expected["dv200"], atol=1.5)
    assert table["ratio_28s_18s"][0] == pytest.approx(expected["ratio_28s_18s"][0], abs=0.1)
    if file_format in ("tapestation", "prosize"):
        assert table["rin"].isna().all()
    else:
        assert np.allclose(table["rin"], expected["rin"], atol=0.11)
    assert not re.search("operator7|BENCH-PC", table.to_csv())


def test_each_vendor_score_has_a_separate_column_and_verdict_basis(degradation_chip, tmp_path):
    table = read_and_score(
        [
            WRITERS[file_format](degradation_chip, tmp_path)
            for file_format in ("xad", "tapestation", "prosize")
        ]
    )
    is_present = table[["vendor_rin", "vendor_rine", "vendor_rqn"]].notna()
    assert is_present.sum().tolist() == [2, 3, 3]
    assert is_present.sum(axis=1).max() == 1
    basis = table["verdict_basis"].str.extract(r"^(\D+) ")[0]
    assert basis.unique().tolist() == ["estimated RIN", "vendor RINe", "vendor RQN"]


def test_a_threshold_label_is_not_parsed_as_a_rin(degradation_chip, tmp_path):
    table = read_and_score(integrity_exports.write_xad(degradation_chip, tmp_path / "chip.xad"))
    assert np.allclose(table["vendor_rin"], [9.5, 6, np.nan], equal_nan=True)
    assert np.allclose(table["concentration"], 100, rtol=0.05)
    assert set(table["concentration_source"]) == {"ladder"}


def test_a_trace_file_is_read_with_its_ladder_and_results_only(degradation_chip, tmp_path):
    integrity_exports.write_bioanalyzer_csv(degradation_chip, tmp_path)
    (row,) = read_and_score(tmp_path / "run_Sample2.csv").to_dict("records")
    assert (row["well"], row["vendor_rin"], row["concentration"]) == ("2", 6.0, 101.5)
    assert (row["concentration_unit"], row["note"]) == ("ng/µl", "")


def test_a_trace_alone_is_scored_with_a_typical_ladder(degradation_chip, tmp_path):
    integrity_exports.write_bioanalyzer_csv(degradation_chip, tmp_path)
    table = read_and_score((tmp_path / "run_Sample2.csv").rename(tmp_path / "liver.csv"))
    assert table["rin"][0] == pytest.approx(
        integrity.score(degradation_chip).table["rin"][1], abs=0.2
    )
    assert "no ladder" in table["note"][0]


def test_results_without_traces_use_the_vendor_score(degradation_chip, tmp_path):
    table = read_and_score(
        integrity_exports.write_bioanalyzer_csv(degradation_chip, tmp_path).rename(
            tmp_path / "results.csv"
        )
    )
    assert table["verdict"].tolist() == ["pass", "fail", "not scored"]
    assert table["verdict_basis"][1] == "vendor RIN 6.0 < 7"
    assert table["rin"].isna().all()
    assert table["note"].str.contains("no trace").all()


def test_results_with_a_lane_deleted_are_not_shifted_onto_other_traces(degradation_chip, tmp_path):
    results = integrity_exports.write_bioanalyzer_csv(degradation_chip, tmp_path)
    blocks = results.read_bytes().split(b"Sample Name,")
    results.write_bytes(b"Sample Name,".join(blocks[:1] + blocks[2:]))
    assert read_and_score(tmp_path)["vendor_rin"].isna().all()


def test_an_unquoted_comma_in_the_rin_cell_is_parsed(degradation_chip, tmp_path):
    results = integrity_exports.write_bioanalyzer_csv(degradation_chip, tmp_path)
    edited_version = b"(B.02.08, Anomaly Threshold(s) manually adapted)"
    results.write_bytes(results.read_bytes().replace(b"(B.02.08)", edited_version))
    table = read_and_score(results)
    assert table["vendor_rin"][0] == 9.5
    assert "manually adapted" in table["vendor_remark"][0]


@pytest.mark.parametrize("file_format", ["csv", "tapestation", "prosize"])
@pytest.mark.parametrize(
    "resave",
    [
        lambda text: re.sub(r"(?<=\d)\.(?=\d)", ",", text.replace(",", ";")),
        lambda text: text.replace(",", "\t"),
        lambda text: "My run\n\n" + text.replace("\n", ",,\n") + "\n,,,\n",
    ],
    ids=["decimal commas", "tabs", "title and padding"],
)
def test_exports_saved_again_by_a_spreadsheet(file_format, resave, degradation_chip, tmp_path):
    path = WRITERS[file_format](degradation_chip, tmp_path)
    expected = read_and_score(path)
    for file in tmp_path.glob("*.csv"):
        file.write_text(resave(file.read_text("cp1252")), "utf-8-sig")
    pd.testing.assert_frame_equal(read_and_score(path), expected)


def test_appended_rows_and_columns_are_ignored(degradation_chip, tmp_path):
    integrity_exports.write_bioanalyzer_csv(degradation_chip, tmp_path)
    integrity_exports.write_prosize(degradation_chip, tmp_path)
    expected = read_and_score(tmp_path)
    trace, quality = tmp_path / "run_Sample1.csv", tmp_path / "row Quality Table.csv"
    trace.write_text(re.sub(r"(?m)^(Time|[\d.]+),(.*)$", r"\2,\1,checked", trace.read_text()))
    quality.write_text(quality.read_text() + "TOTAL,,18,40,7.6\n")
    pd.testing.assert_frame_equal(read_and_score(tmp_path), expected)


@pytest.mark.parametrize("file_format", ["csv", "tapestation", "prosize"])
def test_columns_in_another_order(file_format, degradation_chip, tmp_path):
    path = WRITERS[file_format](degradation_chip, tmp_path)
    expected = read_and_score(path)
    for file in tmp_path.glob("*.csv"):
        swapped_text = re.sub(
            r'(?m)^([^,\n]*),("[^"]*"|[^,\n]*)', r"\2,\1", file.read_text("cp1252")
        )
        file.write_text(swapped_text, "cp1252")
    pd.testing.assert_frame_equal(read_and_score(path), expected)


def test_a_column_added_to_the_results_is_not_a_unit(degradation_chip, tmp_path):
    results = integrity_exports.write_bioanalyzer_csv(degradation_chip, tmp_path)
    results.write_bytes(results.read_bytes().replace(b"101.5,", b"101.5,checked,"))
    assert set(read_and_score(results)["concentration_unit"]) == {"ng/µl"}


def test_exports_saved_as_workbooks_or_text_are_detected_in_a_directory(degradation_chip, tmp_path):
    integrity_exports.write_prosize(degradation_chip, tmp_path)
    expected = read_and_score(tmp_path)
    quality, sizes = tmp_path / "row Quality Table.csv", tmp_path / "row Size Calibration.csv"
    pd.read_csv(quality).to_excel(quality.with_suffix(".xlsx"), index=False)
    quality.unlink()
    sizes.rename(sizes.with_suffix(".txt"))
    for unrelated_name in ("notes.txt", "~$row Quality Table.xlsx"):
        (tmp_path / unrelated_name).write_text("not an export")
    pd.testing.assert_frame_equal(read_and_score(tmp_path), expected)


def test_a_missing_trace_value_is_located_in_the_error(degradation_chip, tmp_path):
    path = integrity_exports.write_prosize(degradation_chip, tmp_path)
    table = pd.read_csv(path)
    table.iloc[6, 2] = np.nan
    table.to_csv(path, index=False)
    with pytest.raises(InputError, match="data row 7, column A2: nicked: there is no number"):
        integrity.read(path)


def test_a_decimal_comma_between_commas_is_refused_in_a_trace(degradation_chip, tmp_path):
    integrity_exports.write_bioanalyzer_csv(degradation_chip, tmp_path)
    path = tmp_path / "alone.csv"
    path.write_text((tmp_path / "run_Sample1.csv").read_text().replace(".", ","))
    with pytest.raises(InputError, match=r"alone\.csv: row 1 .* decimal point"):
        integrity.read(path)


def test_tapestation_distances_do_not_depend_on_the_row_count(degradation_chip, tmp_path):
    sizes = [
        read_and_score(integrity_exports.write_tapestation(degradation_chip, tmp_path, rows))[
            "size_18s"
        ][0]
        for rows in (1068, 1116)
    ]
    assert sizes[0] == pytest.approx(sizes[1], rel=0.01)
    assert sizes[0] == pytest.approx(1870, rel=0.05)


def test_a_well_that_was_run_twice_keeps_both_lanes(degradation_chip, tmp_path):
    repeated_chip = replace(
        degradation_chip, lanes=tuple(replace(lane, well="1") for lane in degradation_chip.lanes)
    )
    table = read_and_score(integrity_exports.write_tapestation(repeated_chip, tmp_path))
    assert table["vendor_rine"].tolist() == [9, 6, 3]
    assert table["median_size"].is_monotonic_decreasing


def test_a_missing_companion_file_is_named_in_the_note(degradation_chip, tmp_path):
    integrity_exports.write_tapestation(degradation_chip, tmp_path).unlink()
    integrity_exports.write_prosize(degradation_chip, tmp_path)
    (tmp_path / "row Size Calibration.csv").unlink()
    notes = read_and_score(tmp_path).groupby("instrument")["note"].first()
    assert "XML export" in notes["TapeStation"]
    assert "Size Calibration" in notes["Fragment Analyzer"]


def test_a_blank_with_a_perfect_rqn_does_not_pass(tmp_path):
    chip = integrity.simulate_chip({"water": 0}, faults={"water": "blank"})
    (row,) = read_and_score(integrity_exports.write_prosize(chip, tmp_path)).to_dict("records")
    assert (row["vendor_rqn"], row["verdict"]) == (10, "not scored")


def test_zipped_and_gzipped_files(degradation_chip, tmp_path):
    integrity_exports.write_prosize(degradation_chip, tmp_path)
    with zipfile.ZipFile(tmp_path / "run.zip", "w") as archive:
        for file in tmp_path.glob("*.csv"):
            archive.write(file, f"../{file.name}")
    (tmp_path / "a.xml.gz").write_bytes(
        gzip.compress(write_xml(degradation_chip, tmp_path).read_bytes())
    )
    assert read_and_score([tmp_path / "run.zip", tmp_path / "a.xml.gz"])["dv200"].count() == 6


def test_unreadable_files_do_not_affect_other_files(degradation_chip, tmp_path):
    (tmp_path / "older").mkdir()
    integrity_exports.write_bioanalyzer_csv(degradation_chip, tmp_path / "older")
    trace = tmp_path / "older/run_Sample2.csv"
    trace.write_bytes(trace.read_bytes()[:9000])
    (tmp_path / "cut.xml").write_bytes(write_xml(degradation_chip, tmp_path).read_bytes()[:5000])
    (tmp_path / "._chip.xml").write_bytes(b"\0")
    with pytest.warns(RnaqcWarning, match="truncated"):
        table = read_and_score(tmp_path)
    assert table["rin"].count() == 5
    assert table["note"].str.contains("truncated").sum() == 2


def test_paths_are_scored_as_the_chips_read_from_them(degradation_chip, tmp_path):
    for write in WRITERS.values():
        write(degradation_chip, tmp_path)
    (tmp_path / "bad.xad").write_text("<")
    with pytest.warns(RnaqcWarning, match=r"bad\.xad"):
        actual = integrity.score(tmp_path).table
    with pytest.warns(RnaqcWarning):
        pd.testing.assert_frame_equal(actual, read_and_score(tmp_path))


@pytest.mark.parametrize(
    ("name", "content", "cause"),
    [
        ("run.HSRNA", b"PK\x03\x04", "opens only in TapeStation"),
        ("gel.png", b"\x89PNG\r\n", "screenshot"),
        ("empty.xad", b"", "empty"),
        ("old.xad", b"<compressed_data>AAAA</compressed_data>", "unknown version"),
        ("other.xml", b"<svg/>", "not a Bioanalyzer or TapeStation"),
        ("sheet.csv", b"lane,name\n1,liver\n", "not a Bioanalyzer"),
        ("cut.pdf", b"%PDF-1.4\n", "corrupt"),
        ("entity.xml", b'<!DOCTYPE a [<!ENTITY e "x">]><Chipset>&e;</Chipset>', "entities"),
    ],
)
def test_a_file_that_cannot_be_read_is_named_with_its_cause(name, content, cause, tmp_path):
    (tmp_path / name).write_bytes(content)
    with pytest.raises(InputError, match=f"^{re.escape(str(tmp_path / name))}: [^/]*{cause}"):
        integrity.read(tmp_path / name)


def test_missing_paths_and_ladders_without_samples_raise_input_errors(degradation_chip, tmp_path):
    with pytest.raises(InputError, match="contains no file"):
        integrity.read(tmp_path)
    with pytest.raises(InputError, match="no such file"):
        integrity.read([write_xml(degradation_chip, tmp_path), tmp_path / "typo.xml"])
    integrity_exports.write_bioanalyzer_csv(degradation_chip, tmp_path)
    with pytest.raises(InputError, match="holds no sample"):
        integrity.read((tmp_path / "run_Ladder.csv").rename(tmp_path / "other_Ladder.csv"))


@pytest.mark.parametrize(("declared_size", "cause"), [(2**31, "would inflate"), (1000, "length")])
def test_a_xad_file_never_inflates_past_its_header_or_the_limit(
    declared_size, cause, degradation_chip, tmp_path
):
    with pytest.raises(InputError, match=cause):
        integrity.read(
            integrity_exports.write_xad(
                degradation_chip, tmp_path / "chip.xad", declared_size=declared_size
            )
        )


@pytest.mark.filterwarnings("ignore::rnaqc_core.errors.RnaqcWarning")
@pytest.mark.parametrize("file_format", WRITERS)
@settings(max_examples=25)
@given(choices=st.data())
def test_corrupt_files_give_a_result_or_an_input_error(
    file_format, degradation_chip, corrupt_bytes, tmp_path_factory, choices
):
    directory = tmp_path_factory.mktemp("corrupt")
    path = WRITERS[file_format](degradation_chip, directory)
    target_path = choices.draw(st.sampled_from(sorted(directory.iterdir())))
    target_path.write_bytes(choices.draw(corrupt_bytes(target_path.read_bytes())))
    assert_result_or_input_error(path)


@settings(max_examples=8)
@given(choices=st.data())
def test_corrupt_reports_give_a_result_or_an_input_error(
    instrument_directory, corrupt_bytes, tmp_path_factory, choices
):
    path = tmp_path_factory.mktemp("corrupt") / "report.pdf"
    path.write_bytes(
        choices.draw(
            corrupt_bytes(next(instrument_directory.glob("*/picogreen1.pdf")).read_bytes())
        )
    )
    assert_result_or_input_error(path)
