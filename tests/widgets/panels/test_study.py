import numpy as np
import pandas as pd
import pytest

from rnaqc_widgets import StudyPanel


def test_panel_in_jupyterlab(lab, tmp_path):
    panel = lab.open_panel("from rnaqc_widgets import StudyPanel\nStudyPanel()")
    panel.wait_for_text("drop or re-extract: 4")
    with panel.wait_for_chart_change():
        panel.set_slider("Lowest RIN", 5)
    (tmp_path / "sheet.csv").write_text("sample,rin\na,9\nb,3\nc,2\n")
    panel.upload_files("Sample sheet", tmp_path / "sheet.csv")
    panel.wait_for_text("re-extract: 2, keep: 1.")
    panel.enter_text("Sample sheet", "absent.csv")
    panel.wait_for_text("absent.csv: no such file")


def test_input_files_without_a_sheet_are_an_error(study_case_sheet):
    panel = StudyPanel(expression=study_case_sheet.with_name("simulated-expression.tsv"))
    assert "give a sample sheet" in panel.error


@pytest.mark.parametrize("rin", [6.1, 7.1, 7.6])
def test_rin_equal_to_the_slider_threshold_passes(tmp_path, rin):
    (tmp_path / "sheet.csv").write_text(f"sample,rin\na,{rin}\n")
    panel = StudyPanel(tmp_path / "sheet.csv")
    panel.controls["min_rin"].value = np.nextafter(
        rin, 10
    )  # the slider's accumulated rounding error
    assert panel.table()["action"].tolist() == ["keep"]
    assert panel.parameters["min_rin"] == rin


def test_new_sheet_clears_an_input_that_overrides_its_file(
    study_case_sheet, study_case_overview, tmp_path
):
    values = pd.read_csv(
        study_case_sheet.with_name("simulated-expression.tsv"), sep="\t", index_col=0
    )
    values.set_axis(values.columns[::-1], axis="columns").to_csv(tmp_path / "earlier.csv")
    (tmp_path / "sheet.csv").write_text("sample\nS01\nS02\n")
    panel = StudyPanel(tmp_path / "sheet.csv", expression=tmp_path / "earlier.csv")
    panel.controls["sheet"].value = study_case_sheet
    assert panel["expression"] == ""
    assert "earlier.csv is no longer used" in panel._message_html.value
    pd.testing.assert_frame_equal(panel.table().sort_index(), study_case_overview.table())


def test_new_sheet_with_rins_clears_the_chips_input(study_case_sheet, tmp_path):
    (tmp_path / "first.csv").write_text("sample\nS01\n")
    (tmp_path / "second.csv").write_text("sample,rin\nS01,3\n")
    panel = StudyPanel(
        tmp_path / "first.csv", chips=[study_case_sheet.with_name("simulated-chips")]
    )
    panel.controls["sheet"].value = tmp_path / "second.csv"
    assert panel.table()["rin"].tolist() == [3]


def test_summary_is_the_overviews_at_the_current_thresholds(study_case_sheet, study_case_overview):
    panel = StudyPanel(study_case_sheet, min_rin=1)
    assert panel.summary() == study_case_overview.summary(min_rin=1)
    assert panel.summary() != study_case_overview.summary()
