import shutil

import pandas as pd
import pytest

from rnaqc_core import files, integrity, mirna, snr, study
from rnaqc_core.errors import InputError, RnaqcWarning
from tests.fixtures import integrity_exports

INTACT, DEGRADED = 0.0, 0.8


def write_chip(path, lanes):
    integrity.write_chip(integrity.simulate_chip(lanes), path)
    return path


@pytest.fixture
def chips(tmp_path):
    """Two files with the same name and lane names: intact in March, degraded in June."""
    return [
        write_chip(tmp_path / month / "chip.xml", {"a": degradation, "b": degradation})
        for month, degradation in (("march", INTACT), ("june", DEGRADED))
    ]


def assess_sheet(directory, text, **options):
    (directory / "sheet.csv").write_text(text)
    return study.assess(directory / "sheet.csv", **options).table()


@pytest.mark.parametrize(
    "entries",
    [
        ("march/chip.xml", "june/chip.xml"),
        ("march", "june"),
        (r"D:\march\chip.xml", r"D:\june\chip.xml"),
    ],
)
def test_files_with_the_same_name_are_distinguished_by_directory(tmp_path, chips, entries):
    text = "sample,integrity_file\na,{}\nb,{}\n".format(*entries)
    table = assess_sheet(tmp_path, text, chips=chips if ":" in text else ())
    assert table[["integrity", "integrity_file", "integrity_well"]].to_numpy().tolist() == [
        ["pass", "march/chip.xml", "1"],
        ["fail", "june/chip.xml", "2"],
    ]


@pytest.mark.parametrize("entry", ["june/chip.xml", "lost/chip.xml", "chipB.xml"])
def test_a_sample_never_gets_a_lane_from_another_file(tmp_path, chips, entry):
    text = f"sample,well,integrity_file\na,1,march/chip.xml\nb,2,{entry}\n"
    table = assess_sheet(tmp_path, text, chips=chips[:1])
    assert table["integrity"].tolist() == ["pass", "missing"]
    assert f"{entry} was not given" in table["note"]["b"]


def test_upload_matches_the_only_entry_with_its_name(tmp_path, chips):
    (upload_directory := tmp_path / f"{files.UPLOAD_PREFIX}1").mkdir()
    options = {
        "chips": [
            shutil.copy(chips[1], upload_directory / "other.xml"),
            shutil.copy(chips[0], upload_directory),
        ]
    }
    table = assess_sheet(
        chips[0].parent, "sample,chip file\na,x/chip.xml\nb,x/other.xml\n", **options
    )
    assert table["integrity"].tolist() == ["pass", "fail"]
    with pytest.raises(InputError, match=r"x/chip\.xml was not given"):
        assess_sheet(chips[0].parent, "sample,chip file\na,x/chip.xml\nb,y/chip.xml\n", **options)


def test_any_file_of_an_export_selects_its_lanes(tmp_path):
    chip = integrity.simulate_chip({"a": INTACT, "b": DEGRADED, "c": INTACT})
    integrity_exports.write_bioanalyzer_csv(chip, tmp_path)
    (results,) = tmp_path.glob("*_Results.csv")
    sheet = pd.DataFrame({"sample": ["a", "b"], "integrity_file": results})
    assert study.assess(sheet).table()["integrity"].tolist() == ["pass", "fail"]


def test_a_lane_with_another_name_is_reported(tmp_path):
    chip = write_chip(tmp_path / "chip.xml", {"liver1": INTACT, "someone_elses": INTACT})
    table = assess_sheet(tmp_path, "sample,well\nliver1,1\nliver2,2.0\nliver3,1\n", chips=[chip])
    assert table["action"].tolist() == ["keep", "check", "check"]
    assert "well 2 is named someone_elses" in table["note"]["liver2"]
    assert table["integrity"]["liver3"] == "missing"
    by_well = assess_sheet(tmp_path, "sample,well\nx,1\ny,2\n", chips=[chip])
    assert by_well[["action", "integrity_sample"]].to_numpy().tolist() == [
        ["keep", "liver1"],
        ["keep", "someone_elses"],
    ]


def test_an_array_comes_from_the_file_that_the_sheet_names(tmp_path):
    arrays = mirna.simulate_example()
    targets = mirna.write_arrays(mirna.simulate_fault(arrays, arrays.samples[0], "smear"), tmp_path)
    target_rows = mirna.read_targets(targets)
    sheet = pd.DataFrame(
        {
            "sample": target_rows.index[::-1],
            "mirna_file": [tmp_path / file for file in target_rows["file"]],
        }
    )
    table = study.assess(sheet, arrays=targets).table()
    assert table["mirna"].tolist() == mirna.assess(mirna.read(targets))["verdict"].tolist()
    assert table["note"].iloc[0].startswith("mirna: a blemish")


def test_a_sheet_that_matches_no_sample_is_an_error(chips):
    sheet = pd.DataFrame({"sample": ["x", "y"]})
    with pytest.raises(
        InputError, match="none of its samples is in the instrument files: it has x"
    ):
        study.assess(sheet, chips=chips)
    with pytest.raises(InputError, match="none of its samples is in the expression table"):
        study.assess(sheet.assign(rin=9), expression=snr.example("bladder"))


def test_each_input_is_matched_by_the_column_that_has_its_names(chips):
    values = (
        snr.example("bladder")
        .values.iloc[:900, :4]
        .set_axis(["X1_a_S1", "X2_a_S2", "Mean", "FDR"], axis=1)
    )
    sheet = pd.DataFrame(
        {"ID": [7, 8, 9, 10], "Library": ["2_a", "1_a", "Mean", "FDR"], "Tube": list("abcd")}
    )
    overview = study.assess(sheet, chips=chips[:1], expression=values)
    assert overview.samples[["lane", "column"]].to_numpy().tolist() == [
        [0, 1],
        [1, 0],
        [-1, 2],
        [-1, 3],
    ]
    assert (
        study.assess(sheet, expression=values).table().index.tolist() == sheet["Library"].tolist()
    )


def test_real_sheet_matches_sequencer_column_names(data_directory):
    data = data_directory / "rnaseq/data/known_faults"
    overview = study.assess(
        data / "mammary_sheet_corrected.txt", expression=data / "mammary_counts.txt.gz"
    )
    assert overview.problems.empty
    assert len(overview.samples) == 12


def test_option_that_overrides_the_sheet_warns(chips):
    sheet = pd.DataFrame({"sample": ["a"], "rin": 2, "expression_file": "mine.tsv"})
    values = snr.example("bladder").values.iloc[:900, :4].set_axis(list("abcd"), axis=1)
    with pytest.warns(RnaqcWarning) as records:
        study.assess(sheet, chips=chips[:1], expression=values)
    text = " ".join(str(record.message) for record in records)
    assert "RIN column is not used" in text
    assert "names mine.tsv, and the expression table that was given is used instead" in text


@pytest.mark.parametrize("entry", ["chipB", "may/chip.xml"])
def test_absent_file_does_not_match_another_file(tmp_path, chips, entry):
    with pytest.raises(InputError, match="was not given"):
        assess_sheet(tmp_path, f"sample,well,integrity_file\na,1,{entry}\n", chips=chips[:1])


@pytest.mark.parametrize(("label", "suffix"), [("Bioanalyzer run", ".xml"), ("Chip", "")])
def test_column_that_names_the_chips_is_used_as_integrity_file(tmp_path, label, suffix):
    chip = write_chip(tmp_path / "A.xml", [INTACT, INTACT])
    table = assess_sheet(
        tmp_path, f"sample,well,{label}\na,1,A{suffix}\nb,2,B{suffix}\n", chips=[chip]
    )
    assert table["integrity"].tolist() == ["pass", "missing"]


@pytest.mark.parametrize("lane_names", [["1", "2"], ["Sample 1", "Sample 2"]])
def test_wells_take_precedence_over_row_numbers_and_default_lane_names(tmp_path, lane_names):
    chip = write_chip(tmp_path / "chip.xml", dict(zip(lane_names, [INTACT, DEGRADED], strict=True)))
    table = assess_sheet(tmp_path, "No,sample,well\n1,Sample 1,2\n2,Sample 2,1\n", chips=[chip])
    assert table["integrity"].to_dict() == {"Sample 1": "fail", "Sample 2": "pass"}


def test_alternative_name_or_file_and_well_select_a_lane(study_case_sheet):
    chips = study_case_sheet.parent / "simulated-chips"
    sheet = pd.DataFrame(
        {
            "sample": ["S07", "S02", "S05"],
            "integrity_sample": ["S70", None, None],
            "integrity_file": [chips / "chip-1.xml", chips / "chip-3.xml", chips / "chip-1.xml"],
            "well": [None, None, "5"],
        }
    )
    assert study.assess(sheet).table()["integrity"].tolist() == ["pass", "pass", "fail"]


def test_wells_of_another_plate_do_not_override_names(study_case_sheet):
    sheet = pd.DataFrame({"sample": ["S01", "S05", "renamed"], "Well": ["5", "1", "10"]})
    table = study.assess(
        sheet, chips=[study_case_sheet.parent / "simulated-chips/chip-1.xml"]
    ).table()
    assert table["integrity"].tolist() == ["pass", "fail", "fail"]


def test_duplicate_name_in_the_sheet_gets_no_result(study_case_sheet):
    sheet = pd.DataFrame({"sample": ["S01", "S03", "S03"]})
    table = study.assess(
        sheet, expression=study_case_sheet.parent / "simulated-expression.tsv"
    ).table()
    assert table["expression"].tolist() == ["pass", "missing", "missing"]
    assert "sheet: occurs 2 times" in table["note"].iloc[1]
