import signal
import subprocess
import sys
import time

import nbformat
import psutil
import pytest
from PIL import Image

from rnaqc_cli import runner

PAPER_SOURCE = """
import os, pathlib, time
import altair as alt, pandas as pd
from rnaqc_core.errors import InputError
from rnaqc_widgets import Figures, theme

figures = Figures(width_mm=width_mm)
numbers = pd.DataFrame({"x": sizes, "real": real})
chart = alt.Chart(numbers, title=theme.title("Sizes", "invented")).mark_bar().encode(x="x:Q")
figures.show("figure-1", chart, numbers)
if failure == "input":
    raise InputError("a.tsv: no such file")
if failure == "crash":
    os._exit(1)
if failure == "slow":
    pathlib.Path("started").write_text(str(os.getpid()))
    time.sleep(100)
"""


@pytest.fixture
def notebooks(tmp_path, monkeypatch):
    """Replace the shipped notebooks with one small paper."""
    directory = tmp_path / "notebooks"
    (directory / "papers").mkdir(parents=True)
    defaults = 'sizes = [1]\nreal = False\nfailure = ""\nwidth_mm = 174'
    cells = [
        nbformat.v4.new_markdown_cell("# A <small> paper"),
        nbformat.v4.new_code_cell(defaults, metadata={"tags": ["parameters"]}),
        nbformat.v4.new_code_cell(PAPER_SOURCE),
    ]
    kernel = {"kernelspec": {"name": "python3", "display_name": "Python 3", "language": "python"}}
    nbformat.write(
        nbformat.v4.new_notebook(cells=cells, metadata=kernel), directory / "papers/small.ipynb"
    )
    monkeypatch.setattr(runner, "NOTEBOOKS", directory)
    monkeypatch.chdir(tmp_path)
    return directory


def read_directory_contents(directory):
    return {path: path.is_file() and path.read_bytes() for path in directory.rglob("*")}


def test_reproduce_writes_every_format_and_a_failure_changes_nothing(
    run_command, notebooks, tmp_path
):
    assert (
        run_command("reproduce", "--real", "-p", "sizes", "3,4", "-p", "width_mm", 85).exit_code
        == 0
    )
    results = tmp_path / "results"
    figure_names = {f"figure-1.{extension}" for extension in ("svg", "png", "pdf", "tsv")}
    assert {path.name for path in (results / "small").glob("[!.]*")} == figure_names | {
        "small.ipynb",
        "small.html",
        "figures.json",
    }
    assert (results / "small/figure-1.tsv").read_text() == "x\treal\n3\tTrue\n4\tTrue\n"
    with Image.open(results / "small/figure-1.png") as image:
        assert 70 < image.width / image.info["dpi"][0] * 25.4 <= 85
    index = (results / "index.html").read_text()
    assert "A &lt;small&gt; paper" in index
    assert 'src="small/figure-1.png"' in index

    expected_contents = read_directory_contents(results)
    for failure, cause in (("input", "a.tsv: no such file"), ("crash", "the kernel died")):
        result = run_command("reproduce", "-p", "failure", failure)
        assert result.exit_code == 1
        assert result.stderr.splitlines()[-1].startswith(f"Error: small: {cause}")
        assert read_directory_contents(results) == expected_contents


@pytest.mark.parametrize(
    ("arguments", "message"),
    [
        (
            ["-p", "size", "3"],
            "no parameter named size; the parameters of small are failure, real, sizes, width_mm",
        ),
        (
            ["-p", "width_mm", "wide"],
            "width_mm must have the same type as its default 174, got 'wide'",
        ),
        (["large"], "must be one of small, got 'large'"),
    ],
)
def test_invalid_arguments_are_rejected_before_anything_runs(
    run_command, notebooks, tmp_path, arguments, message
):
    result = run_command("reproduce", *arguments)
    assert result.exit_code == 1
    assert message in result.stderr
    assert not (tmp_path / "results").exists()


@pytest.mark.parametrize("signal_number", [signal.SIGINT, signal.SIGTERM, signal.SIGHUP])
def test_an_interrupt_leaves_no_kernel_and_no_files(notebooks, tmp_path, signal_number):
    code = (
        "import pathlib, signal; from rnaqc_cli import runner; from rnaqc_cli.main import main\n"
        "signal.signal(signal.SIGINT, signal.default_int_handler)\n"
        "signal.signal(signal.SIGHUP, signal.SIG_DFL)\n"
        "runner.NOTEBOOKS = pathlib.Path('notebooks'); main(['reproduce', '-p', 'failure', 'slow'])"
    )
    pid_path = tmp_path / "started"
    with subprocess.Popen(
        [sys.executable, "-c", code], stderr=subprocess.PIPE, text=True
    ) as process:
        while process.poll() is None and not (pid_path.exists() and pid_path.read_text()):
            time.sleep(0.05)
        process.send_signal(signal_number)
        assert "Traceback" not in process.communicate(timeout=60)[1]
    assert process.returncode == 1
    assert not psutil.pid_exists(int(pid_path.read_text()))
    assert {path.name for path in tmp_path.iterdir()} == {"notebooks", "started"}


def test_reproduce_replaces_its_own_index_and_never_the_users(run_command, notebooks, tmp_path):
    (tmp_path / "index.html").write_text("my site")
    result = run_command("reproduce", "--out", tmp_path)
    assert result.exit_code == 1
    assert "would overwrite index.html" in result.stderr
    assert (tmp_path / "index.html").read_text() == "my site"
    assert not (tmp_path / "small").exists()

    assert run_command("reproduce").exit_code == 0
    (tmp_path / "results/.rnaqc-index-files").unlink()  # version 0.1.0 wrote none
    assert run_command("reproduce", "-p", "sizes", "2").exit_code == 0
