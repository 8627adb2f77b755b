import subprocess
import sys


def test_table_goes_to_stdout_and_findings_to_stderr(
    run_command, study_case_sheet, study_case_overview
):
    result = run_command("study", study_case_sheet, "--min-rin", 1)
    assert (
        result.table()["action"].tolist() == study_case_overview.table(min_rin=1)["action"].tolist()
    )
    assert "Batch is confounded with the groups" in result.stderr
    assert study_case_overview.describe_problems() in result.stderr


def test_sheet_without_testable_factors_imports_no_statistics_library(tmp_path):
    (sheet := tmp_path / "sheet.csv").write_text("sample,rin\na,9\nb,3\n")
    command = [sys.executable, "-X", "importtime", "-m", "rnaqc_cli", "study", sheet]
    import_log = subprocess.run(command, capture_output=True, text=True, check=True).stderr
    assert "sklearn" not in import_log
    assert "scipy.stats" not in import_log


def test_examples_refuse_a_directory_that_is_not_empty(run_command, tmp_path):
    (tmp_path / "results.tsv").touch()
    result = run_command("examples", tmp_path)
    assert result.exit_code == 1
    assert f"{tmp_path}: is not empty" in result.stderr
