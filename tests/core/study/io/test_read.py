import pandas as pd
import pytest

from rnaqc_core import study
from rnaqc_core.errors import RnaqcWarning


def test_labels_letter_case_and_row_order_do_not_change_verdicts(
    study_case_sheet, study_case_overview, tmp_path
):
    sheet = pd.read_csv(study_case_sheet, sep="\t")[["sample", "group", "batch"]][::-1]
    sheet["sample"] = sheet["sample"].str.lower()
    sheet.loc[0, "batch"] = "MARCH"
    text = sheet.to_csv(sep=";", index=False, header=["Sample ID", "Condition", "BATCH"])
    (tmp_path / "sheet.csv").write_text(f"Leukaemia study;;\n;;\n{text}")
    actual = study.assess(
        tmp_path / "sheet.csv",
        chips=[study_case_sheet.parent / "simulated-chips"],
        expression=study_case_sheet.parent / "simulated-expression.tsv",
    )
    columns = ["batch", "rin", "noise", "action"]
    pd.testing.assert_frame_equal(
        actual.table()[::-1].rename(index=str.upper)[columns], study_case_overview.table()[columns]
    )


def test_all_worksheets_are_read_and_na_is_a_missing_group(tmp_path):
    sheet = pd.DataFrame({"sample": list("abcd"), "group": ["x", "NA", "-", "y"], "rin": 9})
    with pd.ExcelWriter(tmp_path / "sheet.xlsx") as workbook:
        sheet[:2].to_excel(workbook, sheet_name="March", index=False)
        sheet[2:].to_excel(workbook, sheet_name="June", index=False)
    table = study.assess(tmp_path / "sheet.xlsx").table()
    assert table["group"].fillna("").to_dict() == {"a": "x", "b": "", "c": "", "d": "y"}


def test_unused_columns_may_share_a_label(tmp_path):
    (tmp_path / "sheet.csv").write_text("sample,note,rin,note\na,x,9,y\n")
    with pytest.warns(RnaqcWarning, match="columns not used: note, note"):
        assert study.read_sheet(tmp_path / "sheet.csv").columns.tolist() == ["sample", "rin"]


def test_named_files_are_listed_by_parameter(tmp_path):
    (tmp_path / "sheet.csv").write_text("sample,rin,expression_file\na,9,x.tsv\nb,8,x.tsv\n")
    expected = {"chips": [], "expression": [str(tmp_path / "x.tsv")]}
    assert study.list_named_files(tmp_path / "sheet.csv") == expected
