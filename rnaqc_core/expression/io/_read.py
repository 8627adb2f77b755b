"""Read an expression table from any supported source."""

import os
from collections.abc import Collection
from pathlib import Path
from typing import Any

import numpy as np
import pandas as pd

from rnaqc_core import tables
from rnaqc_core.errors import InputError
from rnaqc_core.expression._matrix import Matrix, split_matrix
from rnaqc_core.expression.io._gct import parse_gct_dimensions, strip_gct_metadata
from rnaqc_core.expression.io._salmon import read_salmon_directory
from rnaqc_core.expression.io._workbook import parse_workbook


def read_matrix(
    source: object, *, missing: Collection[str] = (), samples: Collection[str] = ()
) -> Matrix:
    """Read a table of features by samples.

    Parameters
    ----------
    source
        The path of a delimited text file (including featureCounts and merged Salmon output), a
        workbook, a GCT file or a directory of ``SAMPLE/quant.sf``; a DataFrame; or an AnnData
        object.
    missing
        Additional strings that denote a missing value. Infinite values also become NaN.
    samples
        Names from a design or sample sheet. A numeric column that matches one is always a sample.

    Returns
    -------
    Matrix
        The values on their original scale, and the annotation columns.

    Raises
    ------
    InputError
        If `source` is unreadable or holds no expression table.

    Examples
    --------
    >>> table = pd.DataFrame(
    ...     {"gene": ["ACTB", "TP53"], "Length": [1812, 2512], "a": [900, 31], "b": [840, 45]}
    ... )
    >>> matrix = read_matrix(table)
    >>> matrix.values.loc["TP53"].to_dict()
    {'a': 31.0, 'b': 45.0}
    >>> matrix.notes
    ('columns not taken as samples: Length',)
    """
    if hasattr(source, "obs_names"):
        source = _convert_anndata(source)
    if isinstance(source, pd.DataFrame):
        has_id_index = source.index.name or not isinstance(source.index, pd.RangeIndex)
        source = source.rename_axis(str(source.index.name or "id")) if has_id_index else source
        table = tables.read_table(source, numeric=True)
        return split_matrix(table, "the table", missing=missing, samples=samples)
    if not isinstance(source, str | os.PathLike):
        raise InputError(
            "the expression table must be a path, a DataFrame or an AnnData object, got "
            f"{type(source).__name__}"
        )
    if (directory := Path(source).expanduser()).is_dir():
        return read_salmon_directory(directory)

    name, texts = str(source), tables.read_texts(source)
    if len(texts) > 1:
        return parse_workbook(texts, name, missing=missing, samples=samples)
    (sheet,) = texts
    gct_dimensions = parse_gct_dimensions(texts[sheet])
    # Popped, so that the parser holds the only reference and can free a large text.
    table = tables.parse_table(
        texts.pop(sheet), name, numeric=True, separator="\t" if sheet else None
    )
    annotation_columns: list[str] = []
    if gct_dimensions is not None:
        table, annotation_columns = strip_gct_metadata(table, gct_dimensions, name)
    return split_matrix(
        table, name, missing=missing, samples=samples, annotation_columns=annotation_columns
    )


def _convert_anndata(data: Any) -> pd.DataFrame:
    """Return the dense or sparse ``X`` of an AnnData object as features by samples."""
    values = data.X.toarray() if hasattr(data.X, "toarray") else np.asarray(data.X)
    return pd.DataFrame(values.T, index=data.var_names, columns=data.obs_names)
