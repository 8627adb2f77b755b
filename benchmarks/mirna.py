"""Agilent microRNA arrays: simulated files of real size, compared with limma's reader."""

import os
from pathlib import Path

import pandas as pd

from benchmarks.harness import Bench, Timing, time_call, time_command, time_process
from rnaqc_core import mirna, tables

_ARRAY_COUNTS = {"small": 8, "usual": 32, "10x": 320}
_DISTINCT_ARRAYS = 20
_LIMMA = (
    'files <- list.files(commandArgs(TRUE), "[.]txt$", full.names=TRUE);'
    'invisible(limma::read.maimages(files, "agilent", green.only=TRUE))'
)


def run_benchmarks(bench: Bench) -> None:
    """Measure the speed and memory targets, then each interface at three sizes."""
    for platform, features, repeats in (("8x15K", "13,737", 5), ("8x60K", "62,976", 1)):
        targets = _write_study(bench.directory, 100, platform)
        # The two alternate, so that a change in the machine's speed affects both.
        runs = [
            (
                time_command("mirna", targets, "--method", "rma-bg"),
                time_process(["Rscript", "-e", _LIMMA, targets.parent]),
            )
            for _ in range(repeats)
        ]
        actual, baseline = (
            sorted(timings, key=lambda timing: timing.seconds)[repeats // 2]
            for timings in zip(*runs, strict=True)
        )
        bench.add_row(
            "command",
            f"read and rma-bg, 100 arrays of {features} features",
            actual,
            baseline=("limma only reading them", baseline),
            target="2.5×; aim 4×",
        )
    targets = _write_study(bench.directory, 1000, "8x60K")
    bench.add_row(
        "command",
        "read, rma-bg, verdicts and tests, 1,000 arrays of 62,976 features",
        time_command("mirna", targets, "--method", "rma-bg", "--out", bench.directory / "out"),
        target="4 GB",
    )
    for size, array_count in _ARRAY_COUNTS.items():
        targets = _write_study(bench.directory, array_count, "8x15K")
        _time_interfaces(bench, targets, size, array_count)


def _time_interfaces(bench: Bench, targets: Path, size: str, array_count: int) -> None:
    """Time the API, the command, the report and the panel on one study."""
    description = f"{size}: {array_count} arrays"

    def analyse_study() -> None:
        arrays = mirna.read(targets)
        mirna.assess(arrays)
        mirna.differential_expression(arrays)

    bench.add_row("API", f"read, verdicts and tests, {description}", time_call(analyse_study))
    command = time_command("mirna", targets, "--table", "differential", repeats=3)
    bench.add_row(
        "command", f"the same, {description}", command, target="2 s" if size == "small" else ""
    )
    bench.add_row(
        "notebook",
        f"report, {description}",
        time_command("mirna", targets, "--report", bench.directory / "report"),
    )

    panel = bench.lab.open_panel(
        f"from rnaqc_widgets import MirnaPanel; MirnaPanel({str(targets)!r})"
    )
    for label, values in (("FDR", (0.1, 0.2, 0.01)), ("Detected on (%)", (25, 100, 50))):
        timing = Timing(panel.measure_repaint(label, values))
        bench.add_row("panel", f"move {label}, {description}", timing, target="0.2 s")
    bench.lab.close_notebook()


def _write_study(root: Path, array_count: int, platform: str) -> Path:
    """Write a study. The large 8x60K ones repeat 20 files, which would otherwise fill 13 GB."""
    distinct_count = array_count if platform == "8x15K" else _DISTINCT_ARRAYS
    directory = root / f"{platform}-{array_count}"
    simulation = mirna.simulate_arrays(
        groups=dict.fromkeys("AB", distinct_count // 2), platform=platform, seed=array_count
    )
    path = mirna.write_arrays(simulation.arrays, directory)
    rows = simulation.arrays.targets.to_numpy().tolist()
    for array_index in range(distinct_count, array_count):
        original, group = rows[array_index % distinct_count]
        os.link(directory / original, directory / f"copy_{array_index}.txt")
        rows.append([f"copy_{array_index}.txt", group])
    tables.write_table(pd.DataFrame(rows, columns=["file", "group"]), path)
    return path
