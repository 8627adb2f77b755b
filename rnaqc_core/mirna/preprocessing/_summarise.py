"""Summaries of replicate features by probe, and of probes by gene."""

from collections.abc import Callable

import numpy as np
import pandas as pd
from numpy.typing import NDArray

from rnaqc_core import stats
from rnaqc_core.typing import Float64Array


def replicate_medians(values: pd.DataFrame) -> pd.DataFrame:
    """Compute the median of each probe's replicate features, skipping missing values.

    Parameters
    ----------
    values
        Features x samples, indexed by ``mirna`` and ``probe``.

    Returns
    -------
    pandas.DataFrame
        Probes x samples, including probes that have a single feature.
    """
    return reduce_replicates(values, lambda stack: stats.compute_median(stack, axis=1))


def polish_probes(probes: pd.DataFrame) -> pd.DataFrame:
    """Summarise each gene's probes by median polish.

    The model is ``log2 signal = overall + probe effect + array effect``, and the result is the
    overall term plus the array effect. As in RMA, probes are swept first, and a gene stops after
    ten iterations or once its sum of absolute residuals changes by under 1%.

    Parameters
    ----------
    probes
        Log2 signal, probes x samples, indexed by ``mirna`` and ``probe``.

    Returns
    -------
    pandas.DataFrame
        Log2 signal, genes x samples.
    """
    gene_indices, genes = factorize_index(probes.index.get_level_values("mirna"))
    signal = stats.polish_row_groups(probes.to_numpy(dtype=float), gene_indices)
    return pd.DataFrame(signal, genes, probes.columns, copy=False)


def reduce_replicates(
    features: pd.DataFrame, reduce: Callable[[Float64Array], Float64Array]
) -> pd.DataFrame:
    """Reduce each probe's rows to one; `reduce` takes a stack (probes, replicates, samples)."""
    probe_indices, probes = factorize_index(features.index)
    values = stats.reduce_row_groups(features.to_numpy(dtype=float), probe_indices, reduce)
    return pd.DataFrame(values, probes, features.columns, copy=False)


def factorize_index(index: pd.Index) -> tuple[NDArray[np.intp], pd.Index]:
    """Return each row's position among the unique labels, and those in order of appearance."""
    # A MultiIndex is factorized by its codes, because building its tuples is far slower.
    if isinstance(index, pd.MultiIndex):
        codes, _ = pd.factorize(np.asarray(np.ravel_multi_index(index.codes, index.levshape)))
    else:
        codes, _ = pd.factorize(index)
    return codes, index[np.unique(codes, return_index=True)[1]]
