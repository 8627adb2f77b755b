import pandas as pd

from rnaqc_core import stats, study
from rnaqc_core.results import Result


def test_overview_is_a_result_with_a_summary(study_case_overview):
    assert isinstance(study_case_overview, Result)
    assert study_case_overview.summary().splitlines() == [
        "Keep: 17, drop or re-extract: 4, check: 2, repeat the assay: 1.",
        *study_case_overview.findings(),
        study_case_overview.describe_problems(),
    ]
    assert "<td>repeat the assay</td>" in study_case_overview._repr_html_()


def test_description_of_problems_is_truncated():
    sheet = pd.DataFrame({"sample": [f"s{index}" for index in range(52)] * 2, "rin": 9})
    assert study.assess(sheet).describe_problems().endswith("occurs 2 times (sheet) and 2 more.")


def test_result_that_is_not_in_the_sheet_adds_no_note_to_a_sample_of_its_name(study_case_sheet):
    sheet = pd.DataFrame({"sample": ["S01"], "integrity_sample": ["S03"]})
    overview = study.assess(sheet, chips=[study_case_sheet.with_name("simulated-chips")])
    assert "S01" in overview.problems["name"].tolist()
    assert overview.table()["note"].tolist() == [""]


def test_components_are_computed_once_on_first_use(study_case_sheet, monkeypatch):
    overview = study.assess(study_case_sheet)
    calls, pca = [], stats.pca
    monkeypatch.setattr(stats, "pca", lambda values: calls.append(values) or pca(values))
    overview.table()
    assert not calls
    overview.findings()
    assert overview.components.scores.shape == (24, 5)
    assert len(calls) == 1
