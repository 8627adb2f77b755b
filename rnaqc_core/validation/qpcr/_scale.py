"""Check the scale of qPCR values, and convert them to log2 expression."""

from typing import Literal

import numpy as np
import pandas as pd

from rnaqc_core.errors import InputError, format_items

QpcrScale = Literal["cq", "log2", "linear"]

#: Values with a median of this or more are raw Cq, and not ΔCq.
RAW_CQ_MEDIAN = 15
_MAX_CYCLE_COUNT = 60
_FLUIDIGM_UNDETECTED = 999


def convert_to_log2(
    wells: pd.DataFrame, scale: str | None, references: list[str], max_cq: float, name: str
) -> pd.Series:
    """Convert one file's ``value`` to log2 expression, which is minus Cq; NaN if not detected.

    Raises
    ------
    InputError
        If the values contradict `scale`, or are raw Cq and `references` is empty.
    """
    values = wells["value"]
    if scale in ("log2", "linear") and wells["is_cq"].any():
        raise InputError(f"{name}: the header says Cq, so the scale cannot be {scale}")
    if scale == "log2":
        return values
    if scale == "linear":
        if (values < 0).any():
            raise InputError(f"{name}: has negative values, so it does not hold linear quantities")
        return values.where(values > 0).transform(np.log2)

    values = values.mask(values == _FLUIDIGM_UNDETECTED)
    nonzero_values = values[values.notna() & (values != 0)]
    # Values that are all positive, with many below 1, are probably 2^-ΔCq and not ΔCq.
    is_linear = scale is None and (nonzero_values > 0).all() and (nonzero_values < 1).mean() > 0.2
    if is_linear or (nonzero_values.abs() > _MAX_CYCLE_COUNT).any():
        raise InputError(
            f"{name}: values from {nonzero_values.min():.3g} to {nonzero_values.max():.3g} do not "
            "look like Cq or ΔCq; give their scale with --qpcr-scale linear, log2 or cq"
        )
    is_export = wells["is_cq"].any() and wells["well"].notna().any()
    has_zero_row = (values == 0).groupby(wells["target"]).all().any()  # a ΔCq table's reference row
    if is_export or (nonzero_values.median() >= RAW_CQ_MEDIAN and not has_zero_row):
        if not references and (is_export or scale is None):
            raise InputError(
                f"{name}: raw Cq values must be normalised; name the reference genes "
                f"(--reference-genes) among {format_items(wells['target'].unique(), max_items=50)}"
                + ", or give --qpcr-scale cq if they are normalised already"
                * (not is_export)
            )
        values = values.mask(values.isin([0, -1]) | (values >= max_cq))
    return -values
