"""RMA's background correction of each array."""

import numpy as np
import pandas as pd

from rnaqc_core import stats
from rnaqc_core.errors import InputError


def fit_background(intensity: pd.DataFrame) -> pd.DataFrame:
    """Estimate each array's background model: exponential signal plus normal noise.

    Parameters
    ----------
    intensity
        Raw signal, features x samples, controls included.

    Returns
    -------
    pandas.DataFrame
        Per sample: the rate ``alpha`` of the signal, and ``mu`` and ``sigma`` of the noise.

    Raises
    ------
    InputError
        If an array has too few distinct values for a fit.
    """
    return pd.DataFrame(_fit_models(intensity), intensity.columns, ["alpha", "mu", "sigma"])


def correct_background(intensity: pd.DataFrame, *, offset: float | None = 2.0) -> pd.DataFrame:
    """Replace each value by the expected signal, given the array's background model.

    Parameters
    ----------
    intensity
        Raw signal, features x samples, controls included.
    offset
        This number and the smallest corrected value are added to every value, as in AgiMicroRna,
        which reduces the variance of dim features. ``None`` adds nothing, as in the paper.

    Returns
    -------
    pandas.DataFrame
        Positive values on the linear scale.

    References
    ----------
    Irizarry et al. (2003) Biostatistics 4:249. In R: ``rma.background.correct``.
    """
    values = np.array(intensity.to_numpy().T, dtype=float, order="C")
    for array_values, model in zip(values, _fit_models(intensity), strict=True):
        array_values[:] = stats.correct_rma_background(array_values, model)
    if offset is not None:
        values += abs(np.nanmin(values)) + offset
    return pd.DataFrame(values.T, intensity.index, intensity.columns, copy=False)


def _fit_models(intensity: pd.DataFrame) -> list[stats.RmaBackground]:
    """Fit each column of `intensity`, and raise InputError for the first that has no fit."""
    models = []
    for sample, values in zip(intensity, intensity.to_numpy().T, strict=True):
        if (model := stats.fit_rma_background(values)) is None:
            raise InputError(
                f"{sample}: no background can be fitted, because too few distinct values lie "
                "around the most common intensity; use the method rma"
            )
        models.append(model)
    return models
