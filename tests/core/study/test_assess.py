import pandas as pd
import pytest

from rnaqc_core import mirna, study
from rnaqc_core.errors import InputError


def test_sheet_with_rins_and_microrna_arrays(tmp_path):
    targets = mirna.write_arrays(mirna.simulate_example(), tmp_path)
    target_rows = mirna.read_targets(targets).reset_index()
    sheet = target_rows[["sample", "group"]].assign(
        mirna_file=target_rows["file"], RIN=["4,5"] + ["9,0"] * 7
    )
    sheet.to_csv(tmp_path / "sheet.csv", sep=";", index=False)
    overview = study.assess(tmp_path / "sheet.csv")
    table = overview.table()
    assert table["action"].iloc[0] == "drop or re-extract"
    assert table["mirna"].tolist() == mirna.assess(mirna.read(targets))["verdict"].tolist()
    assert overview.drivers.query("drives")["factor"].tolist() == ["group"]


@pytest.mark.parametrize(
    ("text", "message"),
    [
        ("sample,group\na,x\n", "nothing to assess"),
        ("sample,rin\na,9\n,8\n", "line 3: the sample has no name"),
        ("sample,rin\na,95\n", "line 2: a RIN must be between 1 and 10, got 95"),
        ("sample,expression_file\na,x.tsv\nb,y.tsv\n", "one expression table"),
    ],
)
def test_error_for_an_invalid_sheet_names_the_cause(tmp_path, text, message):
    (tmp_path / "sheet.csv").write_text(text)
    with pytest.raises(InputError, match=message):
        study.assess(tmp_path / "sheet.csv")


def test_assess_takes_the_result_of_read_sheet(study_case_sheet, study_case_overview, monkeypatch):
    monkeypatch.chdir(study_case_sheet.parent.parent)
    sheet = study.read_sheet(study_case_sheet.relative_to(study_case_sheet.parent.parent))
    pd.testing.assert_frame_equal(study.assess(sheet).table(), study_case_overview.table())


def test_result_of_read_sheet_matches_chips_in_another_directory(study_case_sheet, tmp_path):
    (path := tmp_path / "sheet.csv").write_text("sample,integrity_file\nS01,chip-1.xml\n")
    chips = [study_case_sheet.with_name("simulated-chips")]
    actual = study.assess(study.read_sheet(path), chips=chips).table()
    pd.testing.assert_frame_equal(actual, study.assess(path, chips=chips).table())


def test_inferred_columns_are_recorded(study_case_sheet):
    sheet = pd.DataFrame({"Tube": ["S01", "S03"], "Condition": ["x", "y"], "Run": "chip-1.xml"})
    overview = study.assess(sheet, chips=[study_case_sheet.with_name("simulated-chips")])
    assert overview.inferred_columns == {
        "group": "Condition",
        "integrity_file": "Run",
        "integrity_names": "Tube",
    }
