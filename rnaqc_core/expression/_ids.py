"""Feature identifiers: the column that holds them, and accession versions."""

import re

import numpy as np
import pandas as pd
from numpy.typing import NDArray

from rnaqc_core import tables
from rnaqc_core.errors import InputError, format_items

# Matches the `tables.column_key` of a label.
_ID_COLUMN_KEY = re.compile(
    r"(ensembl|entrez|hgnc|hugo|mgi|ncbi|external|official)?"
    r"(gene|probe|probeset|transcript|feature|target)?(id|ids|name|names|symbol|symbols)?"
    r"|idref|identifier|description|genes|tx|index|rownames"
)
# Entrez ids reach hundreds of millions, and row numbers stay below this.
_MAX_ROW_NUMBER = 100_000
_VERSIONED_ACCESSION = r"(?i)^(ENS[A-Z]*\d+|[NX][MR]_\d+)\.\d+(?:_PAR_Y)?$"


def names_features(column: object) -> bool:
    """Return whether a column label is one that gene or probe identifiers usually have.

    Parameters
    ----------
    column
        The label. Letter case, spaces and punctuation are ignored; an empty label matches.

    Returns
    -------
    bool
        True for labels such as ``Gene ID``, ``probeset`` and ``ID_REF``.

    Examples
    --------
    >>> names_features("Gene Symbol"), names_features("Liver 1")
    (True, False)
    """
    return bool(_ID_COLUMN_KEY.fullmatch(tables.column_key(column)))


def find_id_column_index(
    table: pd.DataFrame, is_text: NDArray[np.bool_], is_listed: NDArray[np.bool_], name: str
) -> int:
    """Return the index of the first column of mostly distinct identifiers, skipping row numbers.

    `is_text` marks the non-numeric columns, and `is_listed` those that a design lists as samples.
    """
    has_id_label = ~is_listed & [bool(label) and names_features(label) for label in table.columns]
    candidate_indices: list[int] = np.flatnonzero(is_text | has_id_label).tolist()
    distinct_indices = [
        index for index in candidate_indices if 2 * table.iloc[:, index].nunique() >= len(table)
    ]
    first_column = pd.to_numeric(table.iloc[:, 0], errors="coerce").dropna()
    if not (is_text[0] or is_listed[0]) and len(first_column) and (first_column % 1 == 0).all():
        # R's row numbers have gaps after filtering, so only a column with an identifier's label
        # must be consecutive to count as row numbers.
        is_row_numbers = first_column.max() < _MAX_ROW_NUMBER and (
            not has_id_label[0] or (first_column.diff()[1:] == 1).all()
        )
        later_indices = [index for index in distinct_indices if index > 0]
        if is_row_numbers and later_indices:
            return later_indices[0]
        if first_column.is_unique and not has_id_label[later_indices].any():
            return 0
    if distinct_indices:
        return distinct_indices[0]
    if candidate_indices and table.iloc[:, candidate_indices[0]].nunique() > 1:
        return candidate_indices[0]
    raise InputError(
        f"{name}: no column of gene names; the header has {format_items(table.columns)}"
    )


def strip_accession_versions(ids: pd.Index) -> pd.Index:
    """Remove the version suffix from Ensembl and RefSeq accessions.

    Parameters
    ----------
    ids
        Identifiers of any kind. Those that are not accessions are unchanged.

    Returns
    -------
    pandas.Index
        The identifiers, in the same order.

    Examples
    --------
    >>> strip_accession_versions(pd.Index(["ENSG00000141510.18", "NM_000546.6", "H3.3"])).tolist()
    ['ENSG00000141510', 'NM_000546', 'H3.3']
    """
    return ids.str.replace(_VERSIONED_ACCESSION, r"\1", regex=True)
