"""Filters for the miRNAs that are expressed above the background."""

from collections.abc import Iterable

import pandas as pd

from rnaqc_core.errors import InputError, check_range
from rnaqc_core.mirna._arrays import Arrays
from rnaqc_core.mirna.preprocessing._process import compute_log2, rma

_NEGATIVE_SD_MULTIPLE = 1.5


def is_detected(
    arrays: Arrays, *, limit: float = 75, groups: Iterable[str] | None = None
) -> pd.Series:
    """Mark the miRNAs that the scanner detected in at least one group.

    Parameters
    ----------
    arrays
        From :func:`read`.
    limit
        Percentage of a group's arrays on which a miRNA must be detected. One
        array is always needed.
    groups
        The groups to consider, to filter for a single comparison. The default is all.

    Returns
    -------
    pandas.Series
        True or False per miRNA; controls are excluded.

    Notes
    -----
    Without the column gIsGeneDetected, the calls of :func:`above_negatives` are used.
    """
    calls = get_detection_calls(arrays)
    return _apply_group_limit(calls, arrays.groups, limit, groups).rename("detected")


def detected_signal(signal: pd.DataFrame, arrays: Arrays, *, limit: float = 75) -> pd.DataFrame:
    """Select the rows of a signal that :func:`is_detected` marks, for the quality charts.

    Parameters
    ----------
    signal
        Log2 signal, miRNAs x samples.
    arrays
        From :func:`read`.
    limit
        As in :func:`is_detected`.

    Returns
    -------
    pandas.DataFrame
        The detected miRNAs' rows. If fewer than two are detected, all miRNAs are returned, so
        that a failed study can still be plotted.
    """
    is_selected = is_detected(arrays, limit=limit)
    return signal.loc[
        is_selected.index[is_selected] if is_selected.sum() > 1 else is_selected.index
    ]


def is_above_negatives(
    arrays: Arrays,
    *,
    limit: float = 25,
    groups: Iterable[str] | None = None,
    normalise: bool = False,
) -> pd.Series:
    """Mark the miRNAs that exceed the negative controls in at least one group.

    Parameters
    ----------
    arrays
        From :func:`read`.
    limit
        Percentage of a group's arrays on which :func:`above_negatives` must be True. One array
        is always needed.
    groups
        As in :func:`is_detected`.
    normalise
        As in :func:`above_negatives`.

    Returns
    -------
    pandas.Series
        True or False per miRNA; controls are excluded.
    """
    calls = above_negatives(arrays, normalise=normalise)
    return _apply_group_limit(calls, arrays.groups, limit, groups).rename("above_negatives")


def above_negatives(arrays: Arrays, *, normalise: bool = False) -> pd.DataFrame:
    """Compare each miRNA with the mean + 1.5 SD of its array's negative controls.

    Both sides are on one scale whichever method is analysed: the unnormalised RMA summary against
    the log2 negative features or, without probes, the total gene signal against that of the
    negative control genes.

    Parameters
    ----------
    arrays
        From :func:`read`.
    normalise
        Compare the normalised RMA signal with the raw controls, as AgiMicroRna does. A high
        background on one array then raises the miRNAs of all others above their limits.

    Returns
    -------
    pandas.DataFrame
        True or False, miRNAs x samples.
    """
    if arrays.intensity is None:
        signal = arrays.require_total("the negative-control filter")
        negatives = signal.loc[arrays.control_type == -1]
    else:
        signal, negatives = (
            rma(arrays, normalise=normalise),
            compute_log2(arrays.get_negative_features()),
        )
    if len(negatives) < 2:
        raise InputError(
            f"{arrays.name}: there are no negative controls (ControlType -1) to compare with"
        )
    # Without the clip, rounding error could put the limit below controls at the scanner's floor.
    limits = (negatives.mean() + _NEGATIVE_SD_MULTIPLE * negatives.std()).clip(
        lower=negatives.min()
    )
    return signal.loc[arrays.mirnas] > limits


def get_detection_calls(arrays: Arrays) -> pd.DataFrame:
    """Return whether each miRNA is detected on each array, miRNAs x samples."""
    return (
        above_negatives(arrays) if arrays.detected is None else arrays.detected.loc[arrays.mirnas]
    )


def _apply_group_limit(
    calls: pd.DataFrame, sample_groups: pd.Series, limit: float, groups: Iterable[str] | None
) -> pd.Series:
    """Mark the rows of `calls` that are True on `limit` percent of the arrays of some group."""
    check_range("limit (a percentage of arrays)", limit, 0, 100)
    calls_by_group = calls.T.groupby(sample_groups, sort=False)
    call_counts = calls_by_group.sum()
    is_frequent = (100 * call_counts).ge(limit * calls_by_group.size(), axis="index") & (
        call_counts > 0
    )
    selected_groups = list(is_frequent.index if groups is None else groups)
    if unknown_groups := [group for group in selected_groups if group not in is_frequent.index]:
        raise InputError(
            f"there is no group {unknown_groups[0]!r}. "
            f"The groups are {', '.join(is_frequent.index)}"
        )
    return is_frequent.loc[selected_groups].any()
