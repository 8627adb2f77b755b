"""A screen of 100,000 simulated windows on a Dask cluster of two workers, on loopback."""

from distributed import LocalCluster

from benchmarks.harness import Bench, time_command
from rnaqc_core import strand

_WINDOWS_PER_BLOCK = 13
_BLOCK_COUNT = 7700


def run_benchmarks(bench: Bench) -> None:
    """Add the timings of the fast and the default model to `bench`."""
    strand.write(strand.simulate_screen(_BLOCK_COUNT), path := bench.directory / "screen.maf")
    window_count = _BLOCK_COUNT * _WINDOWS_PER_BLOCK
    options = {"threads_per_worker": 1, "host": "127.0.0.1", "dashboard_address": None}
    with LocalCluster(n_workers=2, **options) as cluster:
        for model in ("fast", "default"):
            arguments = ("--windows", "--model", model, "--scheduler", cluster.scheduler_address)
            timing = time_command("strand", path, *arguments)
            rate = f"{window_count / timing.seconds:,.0f} a second"
            bench.add_row(
                "command", f"{model} model, {window_count:,} windows on Dask, {rate}", timing
            )
