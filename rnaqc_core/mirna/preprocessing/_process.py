"""The paper's four methods, each from raw values to a normalised log2 signal."""

from typing import Final

import numpy as np
import pandas as pd

from rnaqc_core.errors import check_choice, warn
from rnaqc_core.mirna._arrays import Arrays
from rnaqc_core.mirna.io._read import ArraysLike, as_arrays
from rnaqc_core.mirna.preprocessing._background import correct_background
from rnaqc_core.mirna.preprocessing._normalise import (
    normalise_p75,
    normalise_quantiles,
    shift_positive,
)
from rnaqc_core.mirna.preprocessing._summarise import polish_probes, replicate_medians

#: The name of each method in rnaqc, and its name in the paper.
METHODS: Final = {"rma": "norRMA", "rma-bg": "norRMAbg", "quantile": "norQ", "p75": "nor75"}

_PROBE_METHODS = ("rma", "rma-bg")
_TOTAL_METHODS = ("quantile", "p75")

# Total gene signals normally exceed -5. A value below this limit is an artefact, such as dust.
_MIN_PLAUSIBLE_TOTAL: Final = -20.0


def available_methods(arrays: Arrays) -> list[str]:
    """List the methods for which the files have the required columns.

    Parameters
    ----------
    arrays
        From :func:`read`.

    Returns
    -------
    list of str
        Keys of ``METHODS``, the default method first.
    """
    return [
        *(_PROBE_METHODS if arrays.intensity is not None else ()),
        *(_TOTAL_METHODS if arrays.total is not None else ()),
    ]


def process(
    arrays: ArraysLike,
    method: str | None = None,
    *,
    offset: float | None = 2.0,
    controls: bool = False,
) -> pd.DataFrame:
    """Compute one normalised signal per miRNA and array.

    Parameters
    ----------
    arrays
        The result of :func:`read`, or a source that it accepts.
    method
        ``"rma"`` (the default), ``"rma-bg"``, ``"quantile"`` (the default
        without probes, as in GeneView files) or ``"p75"``.
    offset
        For ``"rma-bg"``: see :func:`correct_background`.
    controls
        Keep the control genes in the result. They always take part in
        normalisation.

    Returns
    -------
    pandas.DataFrame
        Log2 signal, miRNAs x samples, unfiltered.

    References
    ----------
    López-Romero et al. (2010) BMC Research Notes 3:18.

    Examples
    --------
    >>> from rnaqc_core import mirna
    >>> signal = mirna.process(mirna.simulate_example(), "rma")
    >>> signal.shape, round(float(signal.median(axis=None)), 1)
    ((799, 8), 5.7)
    """
    arrays = as_arrays(arrays)
    method = method or available_methods(arrays)[0]
    check_choice("method", method, METHODS)
    if method in _PROBE_METHODS:
        signal = rma(arrays, background=method == "rma-bg", offset=offset)
    else:
        signal = total_gene_signal(arrays, normalise=method)
    return signal if controls else signal.loc[arrays.mirnas]


def rma(
    arrays: Arrays,
    *,
    background: bool = False,
    offset: float | None = 2.0,
    normalise: bool = True,
    log_first: bool = True,
) -> pd.DataFrame:
    """Summarise raw features by the robust multi-array average.

    The steps are :func:`correct_background`, :func:`normalise_quantiles`, log2,
    :func:`replicate_medians` and :func:`polish_probes`.

    Parameters
    ----------
    arrays
        From :func:`read`.
    background
        Whether to correct the background.
    offset
        As in :func:`correct_background`.
    normalise
        Whether to normalise the quantiles.
    log_first
        True takes log2 before the replicate medians, as in the paper. False takes it after
        them, which gives AgiMicroRna's values.

    Returns
    -------
    pandas.DataFrame
        Log2 signal, genes x samples, controls included.
    """
    values = arrays.require_intensity("RMA", remedy="the methods quantile and p75 work without it")
    if background:
        values = correct_background(values, offset=offset)
    if normalise:
        values = normalise_quantiles(values)
    if log_first:
        return polish_probes(replicate_medians(compute_log2(values)))
    return polish_probes(compute_log2(replicate_medians(values)))


def total_gene_signal(arrays: Arrays, *, normalise: str | None = "quantile") -> pd.DataFrame:
    """Shift Agilent's total gene signal above zero, normalise it and take log2.

    Parameters
    ----------
    arrays
        From :func:`read`.
    normalise
        ``"quantile"``, ``"p75"``, ``"median"`` (equal medians) or ``None``.

    Returns
    -------
    pandas.DataFrame
        Log2 signal, genes x samples, controls included.
    """
    check_choice("normalise", normalise, ("quantile", "p75", "median", None))
    total = arrays.require_total("the total gene signal")
    if (minima := total.min()).min() < _MIN_PLAUSIBLE_TOTAL:
        sample = minima.idxmin()
        warn(
            f"{sample}: {total[sample].idxmin()} has a total gene signal of {minima.min():.0f}. "
            "The method adds that much to every value, which flattens dim miRNAs on all arrays"
        )
    positive_total = shift_positive(total)
    match normalise:
        case "quantile":
            return compute_log2(normalise_quantiles(positive_total))
        case "p75":
            _warn_if_floored(total, 0.75)
            return compute_log2(normalise_p75(positive_total))
        case "median":
            _warn_if_floored(total, 0.5)
            log_total = compute_log2(positive_total)
            return log_total.sub(log_total.median() - log_total.median().mean())
        case _:
            return compute_log2(positive_total)


def raw_signal(arrays: Arrays) -> pd.DataFrame:
    """Return the log2 signal before normalisation.

    Parameters
    ----------
    arrays
        From :func:`read`.

    Returns
    -------
    pandas.DataFrame
        Features x samples or, for files without probes, the shifted total gene signal.
    """
    if arrays.intensity is None:
        return total_gene_signal(arrays, normalise=None)
    return compute_log2(arrays.intensity)


def background_subtracted(arrays: Arrays) -> pd.DataFrame:
    """Compute the log2 signal from which the reported fold changes are estimated.

    RMA without background correction compresses the fold changes of dim miRNAs. This is the
    ``"quantile"`` signal with total gene signals clipped at -20, so that one outlier cannot set
    the shift of the entire study. Files without a total gene signal give ``"rma-bg"``.

    Parameters
    ----------
    arrays
        From :func:`read`.

    Returns
    -------
    pandas.DataFrame
        Log2 signal, miRNAs x samples.
    """
    if arrays.total is None:
        return process(arrays, "rma-bg")
    positive_total = shift_positive(arrays.total.clip(lower=_MIN_PLAUSIBLE_TOTAL))
    return compute_log2(normalise_quantiles(positive_total)).loc[arrays.mirnas]


def compute_log2(values: pd.DataFrame) -> pd.DataFrame:
    """Take log2 of a table, without copying the result."""
    return pd.DataFrame(np.log2(values.to_numpy()), values.index, values.columns, copy=False)


def _warn_if_floored(total: pd.DataFrame, quantile: float) -> None:
    """Warn if `quantile` of an array equals its minimum, the scanner's floor."""
    floored_samples = total.columns[total.quantile(quantile) <= total.min()]
    if len(floored_samples):
        warn(
            f"on {len(floored_samples)} of {total.shape[1]} arrays (first: {floored_samples[0]}) "
            f"so few genes are detected that the {quantile * 100:.0f}th percentile is the "
            "scanner's floor, so dividing by it does not normalise them. Use the method 'quantile'"
        )
