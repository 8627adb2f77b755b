import re
import subprocess
import sys

import pandas as pd
import pytest
from pandas.testing import assert_frame_equal

from rnaqc_core import mirna
from tests.fixtures.mirna import (
    format_gene_view_file,
)


@pytest.mark.parametrize(
    ("options", "name", "tolerance"),
    [
        ([], "norRMA", 1e-6),
        (["--method", "quantile"], "norQ", 1e-6),
        (["--method", "p75"], "nor75", 1e-6),
        (["--method", "rma-bg", "--no-offset"], "norRMAbg", 1e-6),
        (["--method", "rma-bg"], "pkg_norRMAbg", 0.1),
    ],
)
def test_printed_signal_equals_rs(
    run_command, data_directory, load_mirna_r_output, options, name, tolerance
):
    result = run_command(
        "mirna", data_directory / "mirna/data/derived__ddmicro_as_FE/targets.tsv", *options
    )
    signal = result.table(index_col="mirna")
    assert signal.shape == (799, 6)
    assert (signal - load_mirna_r_output("msc_ddmicro", name).loc[signal.index]).abs().max(
        axis=None
    ) < tolerance
    assert result.stderr == ""


def test_out_writes_every_table(run_command, mirna_targets_path, tmp_path):
    contrasts = ["--contrast", "B-A", "--contrast", "../half = (B - A)/2"]
    result = run_command(
        "mirna", mirna_targets_path, "--out", tmp_path, *contrasts, "--fold", 2, "--exclude", "A_1"
    )
    names = ["arrays", "differential_.._half", "differential_B-A", "overall", "signal"]
    assert sorted(path.stem for path in tmp_path.glob("*.tsv")) == names
    assert (tmp_path / "signal.tsv").read_text() == result.stdout
    calls = mirna.differential_expression(mirna.read(mirna_targets_path).drop(["A_1"])).call(fold=2)
    written = pd.read_csv(tmp_path / "differential_B-A.tsv", sep="\t", index_col=[0, 1])
    assert_frame_equal(written, calls)


def test_out_keeps_other_contrasts_edited_tables_and_the_users_files(
    run_command, write_mirna_study, tmp_path
):
    path = write_mirna_study()
    for contrast in ("B-A", "A-B"):
        assert run_command("mirna", path, "--out", tmp_path, "--contrast", contrast).exit_code == 0
    written = sorted(file.name for file in tmp_path.glob("differential*"))
    assert written == ["differential_A-B.tsv", "differential_B-A.tsv"]
    (edited := tmp_path / "signal.tsv").write_text("annotated")
    refused = run_command("mirna", path, "--out", tmp_path)
    assert refused.exit_code == 1
    assert "signal.tsv (edited since rnaqc wrote it)" in refused.stderr
    assert edited.read_text() == "annotated"
    user_file = path.with_name("arrays.tsv")
    user_file.write_text("mine")
    assert "would overwrite arrays.tsv" in run_command("mirna", path, "--out", path.parent).stderr
    assert user_file.read_text() == "mine"


def test_a_flagged_array_is_reported_on_stderr(run_command, mirna_arrays, tmp_path):
    path = mirna.write_arrays(mirna.simulate_fault(mirna_arrays, "A_2", "smear"), tmp_path)
    assert "A_2 (warn): a blemish" in run_command("mirna", path).stderr
    result = run_command("mirna", path, "--table", "differential")
    assert "A_2 (warn): a blemish" in result.stderr
    assert result.table()["p"].is_monotonic_increasing


def test_a_design_warning_is_printed_once(run_command, write_mirna_study, tmp_path):
    result = run_command("mirna", write_mirna_study(), "--out", tmp_path, "--exclude", "A_1")
    assert result.stderr.count("a group has only one array") == 1


def test_the_default_design_does_not_import_formulaic_or_numba(write_mirna_study):
    command = [
        "-X",
        "importtime",
        "-m",
        "rnaqc_cli",
        "mirna",
        write_mirna_study(),
        "--table",
        "differential",
    ]
    imports = subprocess.run([sys.executable, *command], capture_output=True, text=True, check=True)
    assert "scipy.special" in imports.stderr
    assert not re.search(r" (formulaic|numba)\b", imports.stderr)


def test_arrays_and_methods_tables(run_command, write_mirna_study):
    path = write_mirna_study()
    verdicts = run_command("mirna", path, "--table", "arrays").table()
    assert list(verdicts.columns[:4]) == ["sample", "group", "verdict", "note"]
    methods = run_command("mirna", path, "--table", "methods").table(index_col="method")
    assert methods.loc["quantile", "fold_change_slope"] == 1


def test_files_without_groups_are_processed_but_not_tested(
    run_command, write_mirna_study, tmp_path
):
    result = run_command(
        "mirna", *sorted(write_mirna_study().parent.glob("*.txt")), "--out", tmp_path
    )
    assert "nothing is tested" in result.stderr
    assert sorted(path.name for path in tmp_path.glob("*.tsv")) == ["arrays.tsv", "signal.tsv"]


@pytest.mark.parametrize(
    ("options", "message"),
    [
        (["--method", "rma"], "A_1.txt: RMA needs"),
        (["--exclude", "C_1"], "no sample C_1"),
        (["--contrast", "B-C"], "the contrast 'B-C'"),
        (["--design", "~ age"], "the design '~ age'"),
    ],
)
def test_bad_input_leaves_one_message_and_no_output(
    run_command, write_mirna_study, tmp_path, options, message
):
    result = run_command(
        "mirna",
        write_mirna_study(format_file=format_gene_view_file),
        "--out",
        tmp_path / "out",
        *options,
    )
    assert (result.exit_code, result.stdout) == (1, "")
    assert message in result.stderr.splitlines()[-1]
    assert not (tmp_path / "out").exists()


def test_report_escapes_special_characters_in_names(run_command, write_mirna_study, tmp_path):
    path = write_mirna_study(format_file=format_gene_view_file)
    rows = ["A_1.txt\t<i>a\t<b>x</b>", "A_2.txt\t<i>a\t=A1", "B_1.txt\tb\tx.y", "B_2.txt\tb\t007"]
    path.write_text("\n".join(["file\tgroup\tsample", *rows]))
    assert run_command("mirna", path, "--report", tmp_path, "--fdr", 0.2).exit_code == 0
    page = (tmp_path / "mirna.html").read_text()
    assert "&lt;b&gt;x&lt;/b&gt;" in page
    assert "<b>x</b>" not in page
    assert "false discovery rate of 0.2" in page
    assert "'=A1" in (tmp_path / "verdicts.tsv").read_text()
    assert "B_2.txt" in (tmp_path / "provenance.tsv").read_text()
    assert {"differential.tsv", "volcano.svg", "rnaqc_mirna_mqc.tsv"} <= {
        file.name for file in tmp_path.iterdir()
    }
