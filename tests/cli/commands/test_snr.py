import subprocess
import sys

import pandas as pd

from rnaqc_core import snr


def test_command_scores_the_real_series_matrix(run_command, geo_directory):
    series = geo_directory / "GSE14520-GPL571_series_matrix.txt.gz"
    result = run_command("snr", series, "--annotation", geo_directory / "GPL96.txt.gz")
    (row,) = result.table().itertuples()
    assert (row.study, row.samples) == ("GSE14520-GPL571", 43)
    assert row.genes > 1900
    assert row.snr > 0.3
    assert "it is one of them" in row.note
    assert "human genes by Entrez ids" in result.stderr


def test_command_output_equals_the_api_result(run_command, bladder_file):
    table = run_command("snr", bladder_file, "--samples", "--max-noise", 1).table(
        index_col="sample"
    )
    columns = ["snr", "noise", "flagged"]
    expected = snr.assess(bladder_file).flag(max_noise=1)
    pd.testing.assert_frame_equal(table[columns], expected[columns], rtol=1e-5)


def test_an_unreadable_file_keeps_its_row_and_does_not_affect_the_others(run_command, bladder_file):
    result = run_command("snr", "absent.csv", bladder_file)
    assert result.exit_code == 1
    assert result.table()["snr"].notna().tolist() == [False, True]
    single_result = run_command("snr", "absent.csv")
    assert (single_result.exit_code, single_result.stdout, single_result.stderr) == (
        1,
        "",
        "Error: absent.csv: no such file\n",
    )


def test_command_does_not_import_scikit_learn(bladder_file):
    code = (
        "import sys; from rnaqc_cli.main import main; main(sys.argv[1:], standalone_mode=False); "
        "sys.exit('sklearn' in sys.modules)"
    )
    arguments = [sys.executable, "-c", code, "snr", bladder_file, "--samples"]
    result = subprocess.run(arguments, capture_output=True, text=True)
    assert result.returncode == 0, result.stderr
    assert len(result.stdout.splitlines()) == 25
