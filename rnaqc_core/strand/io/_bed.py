"""BED6 output of loci: 0-based, half-open coordinates and a score from 0 to 1000."""

import re
from collections.abc import Iterator

import pandas as pd


def format_bed(loci: pd.DataFrame) -> Iterator[str]:
    """Yield the lines of a BED file."""
    for locus in loci.to_dict("records"):
        chrom, score = re.sub(r"\s", "_", locus["chrom"]), round(1000 * locus["structured"])
        fields = chrom, locus["start"], locus["end"], locus["name"], score, locus["strand"]
        yield "\t".join(map(str, fields))
