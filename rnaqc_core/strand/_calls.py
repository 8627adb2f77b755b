"""Convert log odds to the score D, and D to a strand call."""

import numpy as np
import pandas as pd

from rnaqc_core.errors import check_range
from rnaqc_core.typing import Float64Array

#: The default cutoff c: a strand is called where the absolute value of D exceeds it.
DEFAULT_CUTOFF = 0.5


def compute_d(log_odds: Float64Array) -> Float64Array:
    """Compute D = 2p - 1 from the log odds of p."""
    return np.tanh(log_odds / 2)


def compute_genomic_d(table: pd.DataFrame) -> pd.Series:
    """Compute D for the genome's forward strand from `d` and `reference_strand`."""
    return table["d"] * table["reference_strand"].map({"+": 1.0, "-": -1.0}).astype(float)


def call_strands(d: pd.Series, cutoff: float) -> pd.Series:
    """Call ``+`` where d > cutoff, ``-`` where d < -cutoff, and ``.`` elsewhere or for NaN."""
    check_range("cutoff", cutoff, 0, 1)
    return pd.Series(np.select([d > cutoff, d < -cutoff], ["+", "-"], "."), d.index, dtype="str")
