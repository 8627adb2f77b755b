"""Run the benchmarks and print a Markdown table. They need ``RNAQC_DATA``.

Usage: python -m benchmarks [METHOD...]
"""

import importlib
import sys

from benchmarks.harness import HEADER, Bench

METHODS = ("integrity", "mirna", "snr", "strand", "validation", "workbench", "cluster")

if __name__ == "__main__":
    print(HEADER)
    for method in sys.argv[1:] or METHODS:
        with Bench(method) as bench:
            importlib.import_module(f"benchmarks.{method}").run_benchmarks(bench)
