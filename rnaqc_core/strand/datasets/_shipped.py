"""Load the benchmark that ships with the package."""

from functools import cache
from pathlib import Path

import pandas as pd

from rnaqc_core.strand.models._benchmark import Benchmark

BENCHMARK_PATH = Path(__file__).parent / "data" / "benchmark.v1.tsv.gz"


def load_benchmark() -> Benchmark:
    """Load the measurements of 4,909 ClustalW alignments from 2,325 families of Rfam 14.2.

    Returns
    -------
    Benchmark
        The out-of-fold scores of the three shipped models, and RNAz's scores.

    Examples
    --------
    >>> from rnaqc_core import strand
    >>> round(strand.load_benchmark().trials("default").accuracy(), 2)
    0.83
    """
    return Benchmark(_read_benchmark_table().copy(), "ClustalW alignments of Rfam 14.2 families")


@cache
def _read_benchmark_table() -> pd.DataFrame:
    return pd.read_csv(BENCHMARK_PATH, sep="\t")
