"""Check the size and the orientation of an expression table."""

import numpy as np
import pandas as pd

from rnaqc_core import stats
from rnaqc_core.errors import InputError, format_items
from rnaqc_core.snr._snagee import MIN_GENES, MIN_SAMPLES
from rnaqc_core.snr.io._identifiers import measure_gene_fraction

# A table without recognised identifiers can be transposed only if it exceeds both limits.
_MAX_COLUMNS, _MAX_COLUMNS_PER_ROW = 1000, 3


def check_shape(values: pd.DataFrame, source_name: str) -> None:
    """Raise InputError if `values` are transposed, or have too few samples or genes."""
    row_count, column_count = values.shape
    if _is_transposed(values):
        raise InputError(
            f"{source_name}: the table looks transposed: its {column_count:,} columns seem to be "
            f"genes and its {row_count:,} rows samples. Give one row per gene and one column per "
            "sample"
        )
    if column_count < MIN_SAMPLES:
        raise InputError(
            f"{source_name}: too few samples: at least {MIN_SAMPLES} are needed, and the numeric "
            f"columns are {format_items(values.columns)}"
        )
    if row_count < MIN_GENES:
        raise InputError(
            f"{source_name}: too few genes: {row_count} have values, and {MIN_GENES} are needed"
        )


def _is_transposed(values: pd.DataFrame) -> bool:
    """Return whether the columns of `values` are more likely to be genes than its rows are."""
    row_count, column_count = values.shape
    if column_count < MIN_GENES:
        return False
    has_gene_headers = values.columns.str.match(r"ENS[A-Z]*G\d{11}|.*_at$").mean() > 0.5
    if column_count <= row_count and not has_gene_headers:
        return False
    # Sample names such as T1 or 105 are also gene identifiers, so both axes are compared.
    row_fraction, column_fraction = map(measure_gene_fraction, values.axes)
    if row_fraction or column_fraction:
        return column_fraction > row_fraction
    if column_count <= max(_MAX_COLUMNS, _MAX_COLUMNS_PER_ROW * row_count):
        return False
    # Genes differ in their median levels far more than samples do.
    levels = np.arcsinh(values.to_numpy())
    row_sd, column_sd = (np.nanstd(stats.compute_median(levels, axis=axis)) for axis in (1, 0))
    return bool(column_sd > row_sd)
