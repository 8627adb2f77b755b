"""Detect the scale of an expression table's values, and convert them to log2."""

import math
import re
from pathlib import PurePath
from typing import Literal, get_args

import numpy as np
import pandas as pd

from rnaqc_core.errors import InputError, check_choice
from rnaqc_core.typing import Float64Array

#: The scale of expression values. ``"log"`` is a logarithm of unknown base, treated as log2.
Scale = Literal["log", "log2", "log10", "ln", "linear", "counts"]
#: The values of :data:`Scale`.
SCALES: tuple[Scale, ...] = get_args(Scale)

#: The read count at which :func:`to_log2` considers a gene expressed in a sample.
MIN_COUNT = 5
#: Values above this are not logarithms.
MAX_LOG_VALUE = 40
_MAX_SAMPLED_CELLS = 500_000
# The factor that converts each log scale to log2.
_LOG2_FACTORS = {"log": 1.0, "log2": 1.0, "log10": math.log2(10), "ln": 1 / math.log(2)}
_COUNTS_NAME = re.compile(r"(?i)(?<!ac)(?<!dis)count(?!y|ry)|numreads")
_OTHER_MEASURE_NAME = re.compile(r"(?i)tpm|[fr]pkm|cpm|million")


def detect_scale(values: pd.DataFrame) -> Scale:
    """Detect whether a table holds log values, linear signal or read counts.

    Parameters
    ----------
    values
        Genes by samples. Zeros and missing values are ignored, and a large table is subsampled.

    Returns
    -------
    str
        ``"log"``, ``"linear"`` (intensities, ratios, TPM) or ``"counts"`` (integer or estimated).

    Examples
    --------
    >>> detect_scale(pd.DataFrame({"a": [0, 12, 340], "b": [3, 20, 512]}))
    'counts'
    >>> detect_scale(pd.DataFrame({"a": [4.1, 7.9, 11.3], "b": [4.4, 8.2, 10.8]}))
    'log'
    """
    cells = _sample_nonzero_cells(values)
    if not cells.size:
        return "log"
    lower, median, upper, near_maximum = np.quantile(cells, [0.01, 0.5, 0.99, 0.999])
    if cells.min() > 0 and (cells % 1 == 0).all():
        return "counts"
    if near_maximum > MAX_LOG_VALUE:
        return "counts" if cells.min() > 0 and _has_integer_counts(cells) else "linear"
    # Unlogged two-colour ratios have a median near 1 and are symmetric on a log scale.
    is_ratio = cells.min() > 0 and 0.8 < median < 1.25 and 0.5 < lower * upper < 2
    return "linear" if is_ratio else "log"


def infer_scale_from_names(values: pd.DataFrame, name: str) -> Scale | None:
    """Return "counts" for linear `values` whose file `name` or labels say counts, else None."""
    for labels in ([PurePath(name).name], list(values.columns)):
        if all(
            _COUNTS_NAME.search(label) and not _OTHER_MEASURE_NAME.search(label) for label in labels
        ):
            is_linear = detect_scale(values) == "linear" and not (values < 0).any(axis=None)
            return "counts" if is_linear else None
    return None


def check_thousands_marks(values: pd.DataFrame, name: str) -> None:
    """Raise InputError for counts whose thousands marks were parsed as decimal points."""
    cells = _sample_nonzero_cells(values)
    if not cells.size or cells.min() < 1 or not 100 <= cells.max() < 1000:
        return
    non_integers, large_values = cells[cells % 1 > 0], cells[cells >= 100]
    has_three_decimals = np.isclose(non_integers, non_integers.round(3), rtol=0) & (
        non_integers != non_integers.round(2)
    )
    if (
        len(np.unique(large_values)) >= 20
        and np.mean(large_values % 1 == 0) > 0.9
        and has_three_decimals.sum() > len(non_integers) / 2
    ):
        raise InputError(
            f"{name}: values such as {non_integers[0]:.3f} among integers under 1000 are counts "
            "whose thousands marks were read as decimal points; use the original text file"
        )


def _sample_nonzero_cells(values: pd.DataFrame) -> Float64Array:
    """Return the finite values other than zero, from evenly spaced rows of a large table."""
    cells = values.iloc[:: 1 + values.size // _MAX_SAMPLED_CELLS].to_numpy(dtype=float)
    return np.asarray(cells[np.isfinite(cells) & (cells != 0)])


def _has_integer_counts(cells: Float64Array) -> bool:
    """Return whether integers are as frequent as in the estimated counts of Salmon or RSEM.

    Those programs distribute ambiguous reads, so only a gene without any has an integer count. In
    values that are merely rounded, a fractional part of 0.5 is as frequent as one of 0.
    """
    fractions = cells[cells > cells.min()] % 1  # exclude a detection floor
    integer_count, half_count = int(np.sum(fractions == 0)), int(np.sum(fractions == 0.5))
    return integer_count > 0.2 * len(fractions) or integer_count > max(
        0.03 * len(fractions), 5 * half_count, 20
    )


def to_log2(
    values: pd.DataFrame, scale: str, *, min_samples: int | None = None, name: str = "the table"
) -> pd.DataFrame:
    """Convert expression values to log2.

    Counts become log2 counts per million with a prior count of 0.5. Linear signal that has zeros or
    negative values is first floored at the tenth percentile of the positive ones. Log values are
    converted from their base.

    Parameters
    ----------
    values
        Genes by samples.
    scale
        The scale of `values`, one of :data:`SCALES`.
    min_samples
        For counts and linear signal, the number of samples in which a gene must be expressed (at
        least :data:`MIN_COUNT` reads, or a positive signal). The default is half of the samples.
    name
        The name of the table in error messages.

    Returns
    -------
    pandas.DataFrame
        Log2 values of the genes that pass the filter.

    Raises
    ------
    InputError
        If counts are negative, or no gene passes the filter.

    Examples
    --------
    >>> to_log2(pd.DataFrame({"a": [8.0, 64.0]}), "linear")["a"].tolist()
    [3.0, 6.0]
    """
    check_choice("scale", scale, SCALES)
    if factor := _LOG2_FACTORS.get(scale):
        return values if factor == 1 else values * factor
    cells = values.to_numpy(dtype=float)
    if scale == "counts" and (cells < 0).any():
        raise InputError(f"{name}: counts must not be negative, got {np.nanmin(cells):g}")
    is_expressed = cells >= MIN_COUNT if scale == "counts" else cells > 0
    min_sample_count = min_samples or math.ceil(values.shape[1] / 2)
    is_retained = is_expressed.sum(axis=1) >= min_sample_count
    if not is_retained.any():
        raise InputError(
            f"{name}: no gene is expressed in {min_sample_count} or more samples, read as {scale}"
        )
    signal = cells[is_retained]
    if scale == "counts":
        signal += 0.5
        signal *= 1e6 / (np.nansum(cells, axis=0) + 1)
    elif (signal <= 0).any():
        np.maximum(signal, np.quantile(signal[signal > 0], 0.1), out=signal)
    np.log2(signal, out=signal)
    return pd.DataFrame(signal, index=values.index[is_retained], columns=values.columns, copy=False)
