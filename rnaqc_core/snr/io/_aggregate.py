"""Convert rows of probes or transcripts to one row of log2 values per gene."""

import numpy as np
import pandas as pd

from rnaqc_core import expression
from rnaqc_core.errors import InputError
from rnaqc_core.snr._correlations import MIN_PRESENT_FRACTION
from rnaqc_core.snr._snagee import MIN_GENES
from rnaqc_core.snr._study import UNMATCHED_PREFIX


def merge_gene_rows(
    values: pd.DataFrame, genes: pd.Series, scale: str, source_name: str, *, has_annotation: bool
) -> pd.DataFrame:
    """Filter `values`, convert them to log2, and merge the rows of each of `genes`.

    Reads are summed, and probes are merged by their median. A row without a gene is dropped if
    `has_annotation`; otherwise it stays, because the checks that need no reference can use it.
    """
    ids = values.index
    fallback_names = np.nan if has_annotation else UNMATCHED_PREFIX + pd.Series(ids)
    values = values.set_axis(pd.Index(genes.fillna(fallback_names), name="gene"))
    if values.index.has_duplicates:
        is_sequencing = scale == "linear" and ids.str.match(r"ENS[A-Z]*[GT]\d{11}").mean() > 0.5
        if scale == "counts" or is_sequencing:
            values = values.groupby(level=0, dropna=False).sum(min_count=1)
        else:
            values = values[~_detect_placeholder_rows(values, ids)]
    values = expression.to_log2(values, scale, name=source_name)
    is_present = values.notna()
    # An empty sample is ignored, because it would count against every gene.
    present_fractions = is_present.loc[:, is_present.any().to_numpy()].mean(axis="columns")
    is_retained = (present_fractions.to_numpy() >= MIN_PRESENT_FRACTION) & values.index.notna()
    values = values if is_retained.all() else values[is_retained]
    values = values.groupby(level=0).median() if values.index.has_duplicates else values
    if len(values) < MIN_GENES:
        raise InputError(
            f"{source_name}: too few genes: {_describe_filter(scale, has_annotation)} left "
            f"{len(values)} of {len(ids):,} rows, and {MIN_GENES} are needed"
        )
    return values


def _detect_placeholder_rows(values: pd.DataFrame, ids: pd.Index) -> np.ndarray:
    """Mark the uninformative rows of each gene that also has an informative row.

    Those are constant rows, and the Y copies of pseudoautosomal genes, which aligners mask.
    """
    cells = values.to_numpy()
    is_empty = ~(np.fmax.reduce(cells, axis=1) > np.fmin.reduce(cells, axis=1))
    is_empty |= ids.str.upper().str.endswith("_PAR_Y")
    return np.asarray(is_empty & values.index.isin(values.index[~is_empty]))


def _describe_filter(scale: str, has_annotation: bool) -> str:
    """Name the filters that :func:`merge_gene_rows` applies, for an error message."""
    filters = {
        "counts": f"the low-count filter ({expression.MIN_COUNT} reads in half of the samples)",
        "linear": "the filter for positive values in half of the samples",
    }
    text = filters.get(scale, f"the filter for values in {MIN_PRESENT_FRACTION:.0%} of the samples")
    return f"{text} and the annotation" if has_annotation else text
