"""Reading and scoring chips.

The input is Agilent's demonstration chip, a 3 MB XML export, from RNAQC_DATA or downloaded.
"""

import base64
import os
from functools import partial
from pathlib import Path
from xml.etree import ElementTree

import numpy as np

from benchmarks.harness import Bench, Timing, time_call, time_command
from rnaqc_core import files, integrity

_PANEL = "from rnaqc_widgets import IntegrityPanel; IntegrityPanel({!r})"


def decode_signals(path: Path) -> list[bytes]:
    """Parse an export with the standard library and decode its traces; the baseline."""
    signals = ElementTree.parse(path).iterfind(".//ProcessedSignal")
    return [base64.b64decode(signal.text or "") for signal in signals]


def read_and_score(path: Path, jobs: int | None = None) -> object:
    """Return the table of the instrument files at `path`."""
    return integrity.score(path, jobs=jobs).table


def create_archive(chip: Path, chip_count: int) -> Path:
    """Create a directory of `chip_count` hard links to `chip`, which takes no disk space."""
    directory = chip.with_name(f"{chip_count}-chips")
    directory.mkdir()
    for index in range(chip_count):
        os.link(chip, directory / f"chip{index}.xml")
    return directory


def run_benchmarks(bench: Bench) -> None:
    """Time the API, the command, the report and the panels."""
    chip = bench.directory / "chip.xml"
    chip.write_bytes(files.read_bytes(integrity.fetch_chip()))
    bench.add_row(
        "API",
        "read and score 1 chip (XML, 3 MB)",
        time_call(partial(read_and_score, chip), repeats=15),
        baseline=(
            "ElementTree, reading only",
            time_call(partial(decode_signals, chip), repeats=15),
        ),
        target="0.06 s; bioanalyzeR takes 0.2 to 0.35 s to read it",
    )
    for pattern, kind in (("QB14284", ".xad file"), ("picogreen1", "PDF report")):
        name = next(file for file in integrity.public_lanes()["file"] if pattern in file)
        timing = time_call(partial(read_and_score, integrity.fetch_chip(name)))
        bench.add_row("API", f"read and score 1 {kind}", timing)

    inputs = {"1 chip": chip} | {
        f"{chip_count} chips": create_archive(chip, chip_count) for chip_count in (10, 100)
    }
    for task, path in list(inputs.items())[1:]:
        timing = time_call(partial(read_and_score, path, 1), repeats=1)
        bench.add_row("API", f"read and score {task}, one process", timing)
    simulated_chip = integrity.simulate_chip(np.linspace(0, 0.8, 200))
    lanes = integrity.features(simulated_chip)
    train = partial(integrity.train, lanes, np.linspace(10, 2, 200), method="search")
    bench.add_row("API", "the paper's model search, 200 lanes", time_call(train, repeats=1))

    for task, path in inputs.items():
        timing = time_command("integrity", path, repeats=3 if path == chip else 1)
        bench.add_row("command", task, timing, target="2 s" if path == chip else "")
    large_archive = create_archive(chip, 1000)
    bench.add_row(
        "command",
        "1,000 chips",
        time_command("integrity", large_archive),
        baseline=("one process", time_command("integrity", large_archive, "--jobs", 1)),
        target="60 s",
    )
    for task, path in inputs.items():
        timing = time_command("integrity", path, "--report", bench.directory / "report")
        bench.add_row("notebook", f"report on {task}", timing)

    for task, path in inputs.items():
        seconds = bench.lab.open_panel(_PANEL.format(str(path))).measure_repaint(
            "Minimum RIN", [9, 5, 9.5, 6, 8]
        )
        bench.add_row("panel", f"move the RIN threshold, {task}", Timing(seconds), target="0.2 s")
    degradation_panel = bench.lab.open_panel(
        "from rnaqc_widgets import DegradationPanel; DegradationPanel()"
    )
    seconds = degradation_panel.measure_repaint("Damage", [0.2, 0.4, 0.6, 0.8, 0.5])
    bench.add_row("panel", "move the damage slider", Timing(seconds), target="0.2 s")
