"""A directory of Salmon results, with one subdirectory per sample.

Only ``Name`` and ``NumReads`` are read, from ``quant.genes.sf`` or else from ``quant.sf``.
"""

from pathlib import Path

import pandas as pd

from rnaqc_core import tables
from rnaqc_core.errors import InputError, format_items
from rnaqc_core.expression._matrix import Matrix


def read_salmon_directory(directory: Path) -> Matrix:
    """Read the estimated counts of each ``SAMPLE/quant.sf`` in `directory`."""
    paths = sorted(directory.glob("*/quant.genes.sf*")) or sorted(directory.glob("*/quant.sf*"))
    if not paths:
        raise InputError(f"{directory}: a directory must hold Salmon results, as SAMPLE/quant.sf")
    counts = {path.parent.name: _read_counts(path) for path in paths}
    values = pd.DataFrame(counts).rename_axis("gene")
    return Matrix(values, pd.DataFrame(index=values.index), scale="counts")


def _read_counts(path: Path) -> pd.Series:
    table = tables.read_table(path, required={"Name": (), "NumReads": ()}, numeric=True)
    ids = table["Name"]
    if not ids.is_unique:
        duplicates = format_items(ids[ids.duplicated()].unique())
        raise InputError(f"{path}: a name occurs more than once: {duplicates}")
    return tables.to_numbers(table["NumReads"], str(path)).set_axis(ids)
