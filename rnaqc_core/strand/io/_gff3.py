"""GFF3 output of loci: 1-based, inclusive coordinates, with D among the attributes."""

from collections.abc import Iterator
from urllib.parse import quote

import pandas as pd

from rnaqc_core import tables


def format_gff3(loci: pd.DataFrame) -> Iterator[str]:
    """Yield the lines of a GFF3 file."""
    yield "##gff-version 3"
    cutoffs = tables.get_thresholds(loci).get("d", ())
    for locus in loci.to_dict("records"):
        d = tables.format_number(locus["d"], ".3f", cutoffs)
        fields = (
            quote(locus["chrom"], safe=":^*$@!+?|"),
            "rnaqc",
            "biological_region",
            locus["start"] + 1,
            locus["end"],
            f"{locus['structured']:.3f}",
            locus["strand"],
            ".",
            f"ID={locus['name']};d={d};windows={locus['windows']}",
        )
        yield "\t".join(map(str, fields))
