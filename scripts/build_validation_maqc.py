"""Rebuild the shipped table of variables measured on MAQC.

    RNAQC_DATA=/path/to/data python -m scripts.build_validation_maqc

The variables come from `validation.measure`. `rnaqc_core/validation/datasets/data/CREDITS.md`
gives the sources.
"""

from typing import Any

import numpy as np
import pandas as pd

from rnaqc_core import datasets, validation
from rnaqc_core.validation.datasets._shipped import (
    MAQC_COMPARISONS,
    MAQC_GROUPS,
    MAQC_PATH,
    Platform,
    save_maqc,
)

REPLICATES = 3
BACKGROUND_QUANTILE = 0.2


def read_source_table(name: str, **options: Any) -> pd.DataFrame:
    """Read one of the MAQC source tables from the data directory."""
    table: pd.DataFrame = pd.read_csv(
        datasets.require_local_path(f"validation/data/maqc/{name}"), sep="\t", **options
    )
    return table


def load_maqc_tables(platform: Platform, *, site: str = "1") -> dict[str, Any]:
    """Build the arguments of `validation.read` for one platform, with genes named by symbol.

    Two variables are proxies, as no platform has Affymetrix calls or probe sets: a gene is
    present above its array's 20th percentile, and unique if it has one RefSeq transcript.
    """
    key = "entrez" if platform == "rnaseq" else "refseq"
    genes = read_source_table("genes.tsv.gz", dtype={"entrez": "str"})
    genes = genes[genes["first_assay_of_gene"] == 1].dropna(subset=key).set_index(key)
    design = read_source_table("design.tsv", dtype="str")
    design = design.sort_values("condition", key=lambda c: c.map(MAQC_GROUPS.index), kind="stable")
    samples = design[(design["platform"] == platform) & design["site"].isin([site, "COH"])]
    samples = samples.groupby("condition").head(REPLICATES)

    name = "rnaseq_counts_all" if platform == "rnaseq" else f"{platform}_log2_matched"
    values = read_source_table(f"{name}.tsv.gz", index_col=0, dtype={"entrez": "str"})[
        samples["sample"]
    ]
    genes = genes[genes.index.isin(values.index)]
    values = values.rename(index=genes["symbol"].to_dict())
    qpcr = read_source_table("qpcr_taqman_linear.tsv.gz", index_col=0).loc[genes["assay"]]
    unique_probes = np.where(genes["n_refseq_transcripts"] == 1, "yes", "no")
    return {
        "expression": values,
        "qpcr": qpcr.set_axis(genes["symbol"]),
        "design": pd.concat([samples, design[design["platform"] == "qpcr_taqman"]]),
        "qpcr_scale": "linear",
        "comparisons": MAQC_COMPARISONS,
        "annotation": pd.DataFrame({"unique_probe": unique_probes}, index=genes["symbol"]),
        "calls": None if platform == "rnaseq" else values > values.quantile(BACKGROUND_QUANTILE),
    }


def measure_tested_genes(tables: dict[str, Any]) -> validation.Measurements:
    """Measure the whole platform, and keep the genes that have qPCR."""
    measurements = validation.measure(validation.read(**tables))
    return measurements.select_genes(measurements.qpcr.p_value.index)


if __name__ == "__main__":
    save_maqc(
        {name: measure_tested_genes(load_maqc_tables(name)) for name in validation.PLATFORMS},
        MAQC_PATH,
    )
