"""Merge overlapping windows into loci."""

import pandas as pd

from rnaqc_core import tables
from rnaqc_core.strand._calls import call_strands, compute_genomic_d


def merge_windows(windows: pd.DataFrame, cutoff: float) -> pd.DataFrame:
    """Merge the windows that overlap on a chromosome, in any input order and orientation."""
    windows = windows.assign(d=compute_genomic_d(windows)).sort_values(["chrom", "start"])
    previous_end = windows.groupby("chrom")["end"].cummax().groupby(windows["chrom"]).shift()
    locus_numbers = (windows["start"] >= previous_end).fillna(True).astype(bool).cumsum()
    loci = windows.groupby(locus_numbers.to_numpy()).agg(
        chrom=("chrom", "first"),
        start=("start", "min"),
        end=("end", "max"),
        d=("d", "mean"),
        structured=("structured", "max"),
        windows=("d", "size"),
    )
    loci.insert(3, "name", [f"locus{number}" for number in loci.index])
    loci.insert(4, "strand", call_strands(loci["d"], cutoff))
    return tables.attach_thresholds(loci.reset_index(drop=True), d=[-cutoff, cutoff])
