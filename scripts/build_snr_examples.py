"""Rebuild the example studies and the table of human genes.

Needs Debian's r-bioc-all, r-bioc-bladderbatch and r-bioc-org.hs.eg.db (or the same Bioconductor
packages in the R library named as the argument), and the probe maps in RNAQC_DATA.
"""

import io
import sqlite3
import subprocess
import sys
from contextlib import closing
from pathlib import Path

import numpy as np
import pandas as pd

from rnaqc_core import datasets, snr, stored
from rnaqc_core.snr.datasets._shipped import (
    DATA_DIRECTORY,
    EXAMPLE_KIND,
    EXAMPLE_VERSION,
    STEPS_PER_LOG2,
)

_GENE_QUERY = """
SELECT gene_id AS entrez, symbol,
  (SELECT group_concat(ensembl_id, '|') FROM ensembl WHERE ensembl._id = genes._id) AS ensembl,
  (SELECT group_concat(alias_symbol, '|') FROM alias
    WHERE alias._id = genes._id AND alias_symbol != symbol) AS aliases
FROM genes JOIN gene_info USING (_id) JOIN genetype USING (_id)
WHERE gene_type = 'protein-coding'
  OR gene_id = '10485'  -- the one other gene of the published SNAGEE reference
ORDER BY CAST(gene_id AS INTEGER)
"""


def write_gene_table(library: Path) -> None:
    """Export the identifiers of human protein-coding genes from org.Hs.eg.db in `library`."""
    with closing(sqlite3.connect(library / "org.Hs.eg.db/extdata/org.Hs.eg.sqlite")) as database:
        genes = pd.read_sql(_GENE_QUERY, database)
    genes.to_csv(
        DATA_DIRECTORY / "genes.tsv.gz",
        sep="\t",
        index=False,
        compression={"method": "gzip", "mtime": 0},
    )


def read_expression_set(path: Path) -> tuple[pd.DataFrame, pd.DataFrame]:
    """Read the values and the sample labels of an ExpressionSet, which only R can open."""

    def export_slot(accessor: str) -> pd.DataFrame:
        code = f"write.csv(Biobase::{accessor}(get(load(commandArgs(TRUE)))))"
        process = subprocess.run(["Rscript", "-e", code, path], capture_output=True, check=True)
        return pd.read_csv(io.BytesIO(process.stdout), index_col=0)

    return export_slot("exprs"), export_slot("pData")


def save_example(name: str, probes: pd.DataFrame, platform: str, labels: pd.DataFrame) -> None:
    """Merge `probes` to genes by the probe map of `platform`, and store the example `name`."""
    probe_map = datasets.require_local_path(f"snr/data/probemaps/{platform}.tsv.gz")
    values = snr.read(probes, annotation=probe_map, scale="log").values
    steps = np.round(values.to_numpy() * STEPS_PER_LOG2).astype(np.int16)
    # Deviations from each gene's median are small numbers, which compress better.
    medians = np.median(steps, axis=1).astype(np.int16)
    arrays = {
        "genes": values.index.to_numpy(dtype=str),
        "medians": medians,
        "deviations": steps - medians[:, None],
    }
    samples = labels.astype("str").assign(sample=values.columns.str.removesuffix(".CEL"))
    sample_columns = samples.astype(object).where(samples.notna(), None).to_dict("list")
    stored.save_arrays(
        DATA_DIRECTORY / f"{name}.npz",
        arrays,
        kind=EXAMPLE_KIND,
        version=EXAMPLE_VERSION,
        samples=sample_columns,
    )


def main(library: Path) -> None:
    """Rebuild the gene table and both examples from the R packages in `library`."""
    write_gene_table(library)
    probes, phenotypes = read_expression_set(library / "ALL/data/ALL.rda")
    labels = {
        "lineage": phenotypes["BT"].str[0],
        "sex": phenotypes["sex"],
        "molecular": phenotypes["mol.biol"],
    }
    save_example("leukemia", probes, "GPL8300", pd.DataFrame(labels))
    probes, phenotypes = read_expression_set(library / "bladderbatch/data/bladderdata.rda")
    labels = {
        "tumour": phenotypes["cancer"].eq("Cancer").map({True: "tumour", False: "no tumour"}),
        "outcome": phenotypes["outcome"],
        "batch": phenotypes["batch"].astype(int),
    }
    save_example("bladder", probes, "GPL96", pd.DataFrame(labels))


if __name__ == "__main__":
    main(Path(sys.argv[1] if len(sys.argv) > 1 else "/usr/lib/R/site-library"))
