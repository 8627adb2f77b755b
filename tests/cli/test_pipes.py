"""Pipes and devices as the input and output of the commands."""

import re
import shlex
import shutil
import subprocess
from pathlib import Path

import pytest

from rnaqc_cli.servers import RNAQC_COMMAND


@pytest.mark.skipif(not shutil.which("bash"), reason="needs bash")
def test_process_substitution_works_for_every_input(
    run_command, example_arguments, method_name, monkeypatch, tmp_path
):
    arguments = example_arguments[method_name]
    monkeypatch.chdir(Path(arguments[0]).parent)  # a piped sheet's paths are relative to this
    piped_arguments = [
        f"<(cat {shlex.quote(argument)})" if Path(argument).is_file() else shlex.quote(argument)
        for argument in arguments
    ]
    report_option = f"--report {shlex.quote(str(tmp_path))}" * (method_name in ("study", "strand"))
    script = (
        f"{shlex.join([*RNAQC_COMMAND, method_name])} {' '.join(piped_arguments)} {report_option}"
    )
    process = subprocess.run(["bash", "-c", script], capture_output=True, text=True, check=False)
    assert process.returncode == 0, process.stderr
    expected = run_command(method_name, *arguments).stdout.replace(arguments[0], "/dev/fd/63")
    for name in (Path(arguments[0]).name, Path(arguments[0]).stem):
        expected = re.sub(rf"(?m)(^|\t){re.escape(name)}\t", r"\g<1>63\t", expected)
    assert process.stdout == expected


@pytest.mark.parametrize("command", ["mirna", "strand"])
def test_a_closed_stdout_pipe_prints_no_error(example_arguments, command):
    pipes = {"stdout": subprocess.PIPE, "stderr": subprocess.PIPE, "text": True}
    with subprocess.Popen(
        [*RNAQC_COMMAND, command, *example_arguments[command]], **pipes
    ) as process:
        process.stdout.close()
        assert not re.search("Traceback|Error|Exception", process.stderr.read())


@pytest.mark.skipif(not Path("/dev/full").exists(), reason="needs /dev/full")
def test_a_full_disk_prints_one_error_line(example_arguments):
    with Path("/dev/full").open("w") as full_device:
        process = subprocess.run(
            [*RNAQC_COMMAND, "integrity", *example_arguments["integrity"]],
            stdout=full_device,
            stderr=subprocess.PIPE,
            text=True,
            check=False,
        )
    assert (process.returncode, process.stderr) == (
        1,
        "Error: cannot write the table: No space left on device\n",
    )
