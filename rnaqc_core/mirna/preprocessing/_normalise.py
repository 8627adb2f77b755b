"""Normalisation between arrays, on the linear scale."""

import numpy as np
import pandas as pd

from rnaqc_core import stats


def shift_positive(total: pd.DataFrame) -> pd.DataFrame:
    """Add ``abs(minimum) + 2`` to total gene signals, so that all have a logarithm.

    Parameters
    ----------
    total
        Total gene signal, genes x samples. The minimum is that of the entire table.

    Returns
    -------
    pandas.DataFrame
        Values of at least 2.
    """
    return total + (abs(float(np.nanmin(total.to_numpy()))) + 2)


def normalise_p75(values: pd.DataFrame) -> pd.DataFrame:
    """Divide each array by its 75th percentile, as Agilent recommends.

    Parameters
    ----------
    values
        Positive values, genes x samples.

    Returns
    -------
    pandas.DataFrame
        Values whose 75th percentile is 1 on each array.
    """
    return values / values.quantile(0.75)


def normalise_quantiles(values: pd.DataFrame) -> pd.DataFrame:
    """Give every array the same distribution: the mean of the sorted arrays.

    Tied values get that distribution's value at their average rank. Missing values stay missing,
    and the other values of their array are interpolated over the full distribution.

    Parameters
    ----------
    values
        Features or genes x samples.

    Returns
    -------
    pandas.DataFrame
        The normalised values, with the labels of `values`.

    References
    ----------
    Bolstad et al. (2003) Bioinformatics 19:185. In R: limma's ``normalizeQuantiles``.

    Examples
    --------
    >>> normalise_quantiles(pd.DataFrame({"a": [1, 2, 3], "b": [9, 5, 7]}))
         a    b
    0  3.0  6.0
    1  4.5  3.0
    2  6.0  4.5
    """
    normalised_values = stats.normalise_quantiles(values.to_numpy())
    return pd.DataFrame(normalised_values, values.index, values.columns, copy=False)
