"""Tables that assign a study's samples to groups."""

from pathlib import Path

import numpy as np
import pandas as pd

from rnaqc_core import tables
from rnaqc_core.errors import InputError, format_items, warn

_GROUP_COLUMNS = (
    "group", "condition", "treatment", "class", "genotype", "type", "cell type", "tissue", "label",
)  # fmt: skip


def is_sample_label(groups: object) -> bool:
    """Return whether `groups` is the name of a sample label, rather than of a file."""
    return isinstance(groups, str) and not Path(groups).expanduser().is_file()


def read_group_table(source: tables.TableLike) -> pd.DataFrame:
    """Read a table of samples and groups, with its columns as written."""
    return tables.read_sample_table(source, {"group": _GROUP_COLUMNS})


def match_groups(
    groups: pd.DataFrame | pd.Series, samples: pd.Index, source_name: str
) -> pd.Series:
    """Return the group of each of `samples`, from :func:`read_group_table` or a Series."""
    if isinstance(groups, pd.DataFrame):
        groups = _select_groups(groups, samples, source_name)
    labels = tables.to_labels(groups, source_name).rename(index=str)
    if labels.index.has_duplicates:
        duplicates = format_items(labels.index[labels.index.duplicated()])
        raise InputError(f"{source_name}: more than one group for {duplicates}")
    row_indices = np.array(tables.match_names(samples, labels.index))
    if len(unmatched_samples := samples[row_indices < 0]):
        raise InputError(
            f"{source_name}: has no row for the samples {format_items(unmatched_samples)}"
        )
    labels = labels.iloc[row_indices].set_axis(samples)
    if labels.isna().any():
        warn(f"{source_name}: no group is given for {format_items(samples[labels.isna()])}")
    return labels


def _select_groups(table: pd.DataFrame, samples: pd.Index, source_name: str) -> pd.Series:
    """Return the group column of `table`, indexed by the column that names `samples`."""
    sample_index = tables.find_sample_column(table, samples, source_name)
    if sample_index is None:
        raise InputError(
            f"{source_name}: no column named sample, and none of {format_items(table.columns)} "
            f"holds the study's samples ({format_items(samples, max_items=3)})"
        )
    group_label = tables.find_group_column(table, _GROUP_COLUMNS, source_name)
    if group_label is None:
        raise InputError(
            f"{source_name}: no column named group (or condition); the header has "
            f"{format_items(table.columns)}"
        )
    pairs = pd.DataFrame({"sample": table.iloc[:, sample_index], "group": table[group_label]})
    return pairs.dropna(subset="sample").drop_duplicates().set_index("sample")["group"]
