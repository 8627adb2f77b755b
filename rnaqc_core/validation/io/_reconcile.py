"""Check the scales that were assumed for the two assays against each other."""

from dataclasses import replace

import numpy as np
import pandas as pd

from rnaqc_core import expression
from rnaqc_core.errors import InputError
from rnaqc_core.validation.io._genes import Genes
from rnaqc_core.validation.qpcr._read import Qpcr

# Absolute log2 levels reach 10 or more, and log10 levels stay below this.
_MAX_LOG10 = 7.0
# Arrays understate qPCR's changes by a factor of up to 2, and log10 values by at least 3.3.
_MIN_LOG10_SLOPE = 2.5
_MIN_CORRELATION = 0.7
_MIN_GENE_COUNT = 5
_SCALE_DESCRIPTIONS = {
    "log": "log2; give the scale as log10 or ln for another base",
    "log10": "log10, and converted to log2",
    "ln": "natural logarithms, and converted to log2",
}


def reconcile_scales(
    genes: Genes, qpcr: Qpcr, groups: pd.Series, *, is_stated: bool
) -> tuple[Genes, str]:
    """Return `genes` on the log2 scale, and a note that says which scale they were read on.

    Log values of no stated base are log10 if they are as small as those, and the tested genes
    change about 3.3 times as much by qPCR.

    Raises
    ------
    InputError
        If the qPCR values were only assumed to be Cq, and most tested genes then change in
        opposite directions in the two assays.
    """
    changes, qpcr_changes = _compute_changes(genes.levels, qpcr.levels, groups)
    products = (changes * qpcr_changes).sum(axis=1)
    opposed_count, gene_count = np.count_nonzero(products < 0), np.count_nonzero(products)
    if qpcr.is_scale_assumed and np.sign(products).sum() < -2 * np.sqrt(gene_count):
        raise InputError(
            f"{qpcr.name}: read as ΔCq, where lower means more, qPCR moves against the "
            f"expression data in {opposed_count} of {gene_count} genes; give --qpcr-scale log2 if "
            "higher means more, or check the design and give --qpcr-scale cq"
        )
    reason = ""
    if genes.scale == "log" and not is_stated and gene_count >= _MIN_GENE_COUNT:
        slope = products.sum() / np.square(changes).sum()
        correlation = slope * np.sqrt(np.square(changes).sum() / np.square(qpcr_changes).sum())
        levels = genes.levels.to_numpy()
        is_small = np.nanmax(levels) < _MAX_LOG10 and np.nanmedian(levels) > 0.5
        if is_small and slope > _MIN_LOG10_SLOPE and correlation > _MIN_CORRELATION:
            genes = replace(genes, levels=expression.to_log2(genes.levels, "log10"), scale="log10")
            reason = (
                f": all are under {_MAX_LOG10:g}, and qPCR finds changes {slope:.1f} times as "
                "large; give the scale as log2 if that is wrong"
            )
    return (
        genes,
        f"expression values read as {_SCALE_DESCRIPTIONS.get(genes.scale, genes.scale)}{reason}",
    )


def _compute_changes(
    levels: pd.DataFrame, qpcr_levels: pd.DataFrame, groups: pd.Series
) -> tuple[np.ndarray, np.ndarray]:
    """Return both assays' centred group means of the tested genes; 0 where either has none."""
    means, qpcr_means = (
        table.loc[qpcr_levels.index].T.groupby(groups).mean().T for table in (levels, qpcr_levels)
    )
    means, qpcr_means = means.align(qpcr_means, join="inner")
    is_shared = means.notna() & qpcr_means.notna()
    means, qpcr_means = (table.where(is_shared) for table in (means, qpcr_means))
    means, qpcr_means = (
        table.sub(table.mean(axis="columns"), axis="index") for table in (means, qpcr_means)
    )
    return means.fillna(0).to_numpy(), qpcr_means.fillna(0).to_numpy()
