"""Loaders for the tables that ship with the package."""

from pathlib import Path

import pandas as pd

from rnaqc_core import stored

#: The directory of the shipped tables and models.
DATA_DIRECTORY = Path(__file__).with_name("data")
#: The format version of the shipped tables.
TABLE_VERSION = 1

_TEXT_COLUMNS = ("well", "withheld", "anomalies", "excluded")


def public_lanes(*, excluded: bool = False) -> pd.DataFrame:
    """Load the feature table of the public Bioanalyzer lanes that have a vendor's RIN.

    These are real lanes from nine laboratories, many of them digitised from images
    (``approximate``). The shipped models were trained on this table.

    Parameters
    ----------
    excluded
        Whether to include failed runs and near-empty wells, whose vendor's RIN is meaningless.
        The column ``excluded`` identifies them.

    Returns
    -------
    pandas.DataFrame
        One row per lane: its ``laboratory``, ``file``, ``well`` and ``vendor_rin``, with the
        measures, features and segment boundaries of `features`.
    """
    dtypes = dict.fromkeys(_TEXT_COLUMNS, "str")
    lanes = stored.load_table(DATA_DIRECTORY / "lanes.tsv", version=TABLE_VERSION, dtype=dtypes)
    lanes = lanes.fillna(dict.fromkeys(_TEXT_COLUMNS, ""))
    return lanes if excluded else lanes[lanes["excluded"] == ""].reset_index(drop=True)


def load_chip_sources() -> pd.DataFrame:
    """Load the repository, commit, path and checksum of each downloadable chip, by file."""
    return stored.load_table(
        DATA_DIRECTORY / "sources.tsv", version=TABLE_VERSION, index_col="file"
    )
