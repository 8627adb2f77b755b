"""Time calls, processes and panels, and print one row for each."""

import os
import statistics
import subprocess
import sys
import tempfile
import time
import tracemalloc
from collections.abc import Callable, Sequence
from contextlib import ExitStack
from dataclasses import dataclass
from functools import cached_property
from pathlib import Path

from benchmarks import browser

HEADER = (
    "| method | interface | task and input | seconds | peak MB | baseline | target |\n"
    "|---|---|---|--:|--:|---|---|"
)


@dataclass(frozen=True)
class Timing:
    """Elapsed seconds and, where it was measured, peak memory."""

    seconds: float
    peak_mb: float | None = None


def time_call(call: Callable[[], object], *, repeats: int = 3) -> Timing:
    """Measure the median time of `call`, after a first call that traces its peak allocation."""
    tracemalloc.start()
    call()
    peak_bytes = tracemalloc.get_traced_memory()[1]
    tracemalloc.stop()
    durations = []
    for _ in range(repeats):
        start = time.perf_counter()
        call()
        durations.append(time.perf_counter() - start)
    return Timing(statistics.median(durations), peak_bytes / 2**20)


# A child inherits its parent's peak RSS, so the command is launched from a minimal process.
_MEASUREMENT_SCRIPT = """import resource, subprocess, sys, time
start = time.perf_counter()
status = subprocess.run(sys.argv[1:], stdout=subprocess.DEVNULL).returncode
print(time.perf_counter() - start, resource.getrusage(resource.RUSAGE_CHILDREN).ru_maxrss)
sys.exit(status)"""


def time_process(arguments: Sequence[object], *, repeats: int = 1) -> Timing:
    """Measure a process's median time, and the peak RSS of it or its largest descendant."""
    measurements = []
    for _ in range(repeats):
        command = [sys.executable, "-S", "-c", _MEASUREMENT_SCRIPT, *map(str, arguments)]
        process = subprocess.run(command, capture_output=True, text=True, check=False)
        if process.returncode:
            raise RuntimeError(f"{arguments[:4]} failed: {process.stderr[-2000:]}")
        measurements.append([float(value) for value in process.stdout.split()])
    seconds, peaks = zip(*measurements, strict=True)
    rss_units_per_mb = 2**20 if sys.platform == "darwin" else 2**10
    return Timing(statistics.median(seconds), max(peaks) / rss_units_per_mb)


def time_command(*arguments: object, repeats: int = 1) -> Timing:
    """Measure ``rnaqc`` with `arguments`, as :func:`time_process` does."""
    return time_process([sys.executable, "-m", "rnaqc_cli", *arguments], repeats=repeats)


class Bench(ExitStack):
    """The temporary directory, JupyterLab and output table of one benchmark module."""

    def __init__(self, method: str) -> None:
        super().__init__()
        self.method = method
        self.directory = Path(self.enter_context(tempfile.TemporaryDirectory()))
        os.environ.pop("PYTHONDONTWRITEBYTECODE", None)

    @cached_property
    def lab(self) -> browser.Lab:
        """JupyterLab and a browser, started on first use."""
        (self.directory / "lab").mkdir()
        chromium = self.enter_context(browser.launch_chromium())
        return self.enter_context(browser.start_jupyter_lab(chromium, self.directory / "lab"))

    def add_row(
        self,
        interface: str,
        task: str,
        timing: Timing,
        *,
        baseline: tuple[str, Timing] | None = None,
        target: str = "",
    ) -> None:
        """Print one row of the table.

        Parameters
        ----------
        interface
            ``"API"``, ``"command"``, ``"notebook"`` or ``"panel"``.
        task
            The task and its input.
        timing
            The measurement.
        baseline
            The name and the measurement of an alternative implementation.
        target
            The target, such as ``"0.5 s"``.
        """
        comparison = ""
        if baseline:
            name, baseline_timing = baseline
            speedup = baseline_timing.seconds / timing.seconds
            comparison = f"{name}: {baseline_timing.seconds:.3g} s ({speedup:.3g}×)"
        peak = "" if timing.peak_mb is None else f"{timing.peak_mb:,.0f}"
        cells = [self.method, interface, task, f"{timing.seconds:.3g}", peak, comparison, target]
        print(f"| {' | '.join(cells)} |", flush=True)
