"""The measurements of real arrays that ship with the package."""

import json
from pathlib import Path
from typing import Any, Final

import pandas as pd

from rnaqc_core import stored
from rnaqc_core.errors import DataUnavailableError

#: The summaries that ``scripts/build_mirna_comparisons.py`` writes, and their format version.
COMPARISONS_PATH: Final = Path(__file__).parent / "data/comparisons.tsv"
COMPARISONS_FORMAT: Final = 1
#: The simulator's parameters that ``scripts/build_mirna_noise.py`` writes, and their version.
NOISE_PATH: Final = Path(__file__).parent / "data/noise.json"
NOISE_FORMAT: Final = 1


def measured_comparisons() -> pd.DataFrame:
    """Load the shipped summaries of :func:`compare_methods` for three public studies.

    Returns
    -------
    pandas.DataFrame
        Indexed by ``study`` and ``method``, with the counts ``detected`` and ``mirnas`` added.
    """
    return stored.load_table(
        COMPARISONS_PATH, version=COMPARISONS_FORMAT, index_col=["study", "method"]
    )


def load_noise() -> dict[str, Any]:
    """Load the noise parameters that were measured on real arrays."""
    noise: dict[str, Any] = json.loads(NOISE_PATH.read_bytes())
    if noise["format"] != NOISE_FORMAT:
        raise DataUnavailableError(
            f"{NOISE_PATH.name}: expected format {NOISE_FORMAT}, got {noise['format']}; "
            "reinstall rnaqc"
        )
    return noise
