import pandas as pd
import pytest

from rnaqc_core import validation


@pytest.fixture
def command_arguments(validation_paths):
    tables = [validation_paths[name] for name in ("expression", "qpcr", "design")]
    return [
        "validation",
        *tables,
        "--reference-genes",
        "Reference",
        "--calls",
        validation_paths["calls"],
    ]


@pytest.mark.parametrize(
    "options",
    [{}, {"success": "amplitude", "min_fold": 2}, {"model": "paper", "markers": "Gene00001"}],
)
def test_the_command_prints_the_ranking_and_its_summary(
    run_command, command_arguments, validation_measurements, options
):
    result = run_command(
        *command_arguments, *(f"--{k.replace('_', '-')}={v}" for k, v in options.items())
    )
    expected = validation.rank(validation_measurements, **options)
    table = result.table(index_col="gene")
    columns = ["probability", "comparison", "log2_fold_change"]
    pd.testing.assert_frame_equal(table[columns], expected.table[columns], atol=1e-5)
    assert expected.summary() in result.stderr


def test_csv_tables_and_named_comparisons(run_command, two_group_tables, tmp_path):
    two_group_tables["qpcr"] = 2 ** -two_group_tables["qpcr"]
    for name, table in two_group_tables.items():
        table.to_csv(tmp_path / f"{name}.csv", index=name != "design")
    (tmp_path / "pairs.csv").write_text("reference,treated\ndrug,control\n")
    files = [tmp_path / f"{name}.csv" for name in two_group_tables]
    failed_result = run_command("validation", *files)
    assert (failed_result.exit_code, failed_result.stdout) == (1, "")
    assert "qpcr.csv" in failed_result.stderr
    result = run_command(
        "validation", *files, "--qpcr-scale=linear", "--comparisons", tmp_path / "pairs.csv"
    )
    assert set(result.table()["comparison"]) == {"control vs drug"}
    assert "variable correlation is left out" in result.stderr


def test_the_reports_methods_are_those_of_this_run(run_command, command_arguments, tmp_path):
    run_command(
        *command_arguments, "--success=amplitude", "--min-fold=2", "--report", tmp_path / "report"
    )
    page = (tmp_path / "report/validation.html").read_text()
    methods = page[page.rindex("Genes were ranked for qPCR") :]
    assert "normalised to Reference" in methods
    assert "above 2-fold" in methods
    assert "median of ratios" not in methods
