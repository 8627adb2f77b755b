"""Benchmarks across the methods: startup, ``rnaqc reproduce`` and ``rnaqc study``."""

import sys
from functools import partial

from benchmarks.harness import Bench, Timing, time_call, time_command, time_process
from rnaqc_core import study


def run_benchmarks(bench: Bench) -> None:
    """Add this module's rows to `bench`."""
    code = "import rnaqc_core; from rnaqc_cli.main import main; main(['--help'])"
    bench.add_row(
        "command",
        "import and --help",
        time_process([sys.executable, "-c", code], repeats=5),
        baseline=(
            "importing pandas",
            time_process([sys.executable, "-c", "import pandas"], repeats=5),
        ),
        target="0.5 s",
    )
    reproduce_timing = time_command("reproduce", "--out", bench.directory / "results")
    bench.add_row("notebook", "reproduce, all five papers", reproduce_timing, target="120 s")

    sheet, task = study.simulate_case(bench.directory), "study of 24 samples"
    bench.add_row("API", task, time_call(partial(study.assess, sheet)))
    bench.add_row("command", task, time_command("study", sheet, repeats=3), target="2 s")
    bench.add_row(
        "notebook", task, time_command("study", sheet, "--report", bench.directory / "report")
    )
    panel = bench.lab.open_panel("from rnaqc_widgets import StudyPanel\nStudyPanel()")
    repaint_timing = Timing(panel.measure_repaint("Lowest RIN", [3, 9.7, 5, 9.5, 7]))
    bench.add_row("panel", f"threshold to repaint, {task}", repaint_timing, target="0.2 s")
