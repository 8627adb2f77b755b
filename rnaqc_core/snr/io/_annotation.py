"""Platform annotations: the gene of each probe or transcript."""

import numpy as np
import pandas as pd

from rnaqc_core import expression, files, geo, tables
from rnaqc_core.errors import InputError, format_items

_FEATURE_HEADERS = [
    "ID", "ID_REF", "probe", "probe id", "probe set id", "probe name", "transcript id", "tx name",
    "tx",
]  # fmt: skip
# In order of preference.
_GENE_HEADERS = {
    "entrez": ["entrez id", "entrez gene", "entrez gene id", "gene id", "gene", "locuslink id"],
    "symbol": ["gene symbol", "gene name", "ilmn gene", "gene assignment", "orf"],
    "ensembl": ["ensembl id", "ensembl gene id"],
}
_MIN_ANNOTATED_FRACTION = 0.2


def read_annotation(source: tables.TableLike) -> tuple[pd.DataFrame, str]:
    """Read a platform's gene columns by probe or transcript, and its organism ("" if unstated)."""
    if accession := geo.accession(source):
        source = geo.fetch_platform(accession)
    source, source_name = files.copy_pipe(source), tables.name_of(source, "the annotation")
    if geo.is_record(source):
        table, organism = geo.read_platform(source)
    else:
        table, organism = tables.read_table(source), ""
        if table.columns[0].upper().startswith("ENS"):  # a tx2gene table has no header
            rows = [row for row in tables.read_rows(source) if any(row)]  # type: ignore[arg-type]
            table = pd.DataFrame(rows).iloc[:, :2].set_axis(["feature", "ensembl"], axis="columns")
    return select_gene_columns(table, source_name), organism


def select_gene_columns(table: pd.DataFrame, source_name: str) -> pd.DataFrame:
    """Return the columns of a platform table that identify genes, indexed by probe."""
    table = table.loc[:, ~table.columns.duplicated()]
    table = tables.read_table(table, optional={"feature": _FEATURE_HEADERS, **_GENE_HEADERS})
    features = table["feature"] if "feature" in table else table.iloc[:, 0]
    columns = [column for column in _GENE_HEADERS if column in table]
    if not columns:
        raise InputError(
            f"{source_name}: no column of Entrez ids, gene symbols or Ensembl ids; the header has "
            f"{format_items(table.columns)}"
        )
    genes = table[columns].set_axis(features)
    return genes[~genes.index.duplicated()]


def annotate_probes(probes: pd.Index, platform: pd.DataFrame, source_name: str) -> pd.DataFrame:
    """Return the row of `platform` for each of `probes`, ignoring versions and letter case."""
    platform_keys = expression.strip_accession_versions(platform.index)
    keys = expression.strip_accession_versions(probes)
    row_indices = _find_row_indices(platform_keys, keys)
    # An exact match has priority, for a platform with two probes that differ only in case.
    if (row_indices < 0).any():
        caseless_indices = _find_row_indices(platform_keys.str.lower(), keys.str.lower())
        row_indices = np.where(row_indices < 0, caseless_indices, row_indices)
    if (row_indices >= 0).mean() < _MIN_ANNOTATED_FRACTION:
        raise InputError(
            f"{source_name}: the annotation is for another platform: it lacks most of the probes, "
            f"such as {format_items(probes[row_indices < 0][:3])}"
        )
    return platform.reset_index(drop=True).reindex(row_indices).reset_index(drop=True)


def _find_row_indices(index: pd.Index, keys: pd.Index) -> np.ndarray:
    """Return the first position of each key in `index`, or -1."""
    positions = pd.Series(np.arange(len(index)), index)[~index.duplicated()]
    return positions.reindex(keys, fill_value=-1).to_numpy()
