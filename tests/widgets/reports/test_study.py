from rnaqc_widgets import reports


def test_methods_name_the_test_of_each_factor(study_case_overview):
    text = reports.study.describe_methods(study_case_overview)
    assert "for RNA integrity by an F-test" in text
    assert "for batch by a chi-square test" in text
    assert "instrument's software" not in text


def test_input_files_exclude_those_that_options_override(study_case_sheet):
    chips = sorted(map(str, study_case_sheet.with_name("simulated-chips").iterdir()))
    expression = str(study_case_sheet.with_name("simulated-expression.tsv"))
    actual = reports.study.list_input_files(study_case_sheet, {})
    assert list(map(str, actual)) == [expression, *chips]
    options = {"chips": chips[:1], "expression": "other.tsv"}
    assert list(map(str, reports.study.list_input_files(study_case_sheet, options))) == chips[:1]
