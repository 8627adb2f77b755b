"""Label each tested gene as a success or a failure, and compute its margin."""

from collections import defaultdict
from typing import get_args

import numpy as np
import pandas as pd
import scipy

from rnaqc_core.errors import InputError, check_choice
from rnaqc_core.typing import Float64Array
from rnaqc_core.validation._changes import Changes
from rnaqc_core.validation._measure import Measurements
from rnaqc_core.validation._variables import Success

#: qPCR confirms a change if its p-value is below this.
CONFIRMED_P_VALUE = 0.05
#: Margins compare changes under this many log2 units by difference, and larger ones by ratio.
MARGIN_SCALE = 0.5
#: The prefix of the columns of :func:`tabulate` that hold a comparison's offset term.
OFFSET_PREFIX = "offset of "

# The kinds of comparison that each label is computed on, in order of preference.
_PREFERRED_KINDS = {
    "confirmed": ("cross", "baseline", "consecutive"),
    "amplitude": ("cross", "baseline", "consecutive"),
    "direction": ("consecutive", "cross", "baseline"),
}
# A change with t = 2 is expected to halve when it is measured again.
_SHRINKAGE = 4.0
# p-values of any design are converted to the t statistic of four against four samples.
_T_DF = 6
_MIN_P_VALUE = 1e-9


def tabulate(
    measured: Measurements, *, success: Success = "confirmed", min_fold: float = 1.4
) -> pd.DataFrame:
    """Build the table of features and labels that the models take, with one row per gene.

    Parameters
    ----------
    measured
        The result of :func:`measure`.
    success
        The label to compute:

        - ``"confirmed"``: in the gene's most significant comparison, qPCR has the same sign and
          p < 0.05.
        - ``"amplitude"``: in most comparisons between conditions, qPCR's fold ratio has the same
          sign, is at least as large, and is above `min_fold`.
        - ``"direction"``: in most consecutive comparisons (without times: between conditions),
          the signs agree.
    min_fold
        The fold ratio that qPCR must exceed for the amplitude label; at least 1.

    Returns
    -------
    pandas.DataFrame
        The variables of `measured`, and:

        - ``comparison``, the most significant one, with its ``log2_fold_change`` and ``p_value``
          (and the same by qPCR), and the ``largest_change`` of any comparison, in log2;
        - the shares of comparisons that match in ``direction`` and ``amplitude``, and
          ``confirmed``;
        - for `success`, ``passed`` (1, 0 or NaN) and the ``margin``, which is positive for a pass;
        - for the comparison likely to decide it, the log2 change that qPCR must reach (``bar``),
          the ``expected_change`` after shrinkage for noise, and its ``standard_error``;
        - for amplitude and direction, ``offset of <comparison>``: how far the margin moves if qPCR
          reads one log2 unit higher there for every gene, as it does when a reference gene drifts.
    """
    check_choice("success", success, get_args(Success))
    if not 1 <= min_fold < np.inf:
        raise InputError(f"min_fold must be finite and at least 1, got {min_fold}")
    genes = measured.variables.index
    tested_indices = genes.get_indexer(measured.qpcr.p_value.index)
    min_changes: dict[Success, float | None] = {"direction": None, "amplitude": np.log2(min_fold)}
    lead = _select_lead_comparison(measured, tested_indices)
    outcomes = {
        label: _label_by_majority(measured, tested_indices, label, min_change)
        for label, min_change in min_changes.items()
    }
    outcomes["confirmed"] = _label_by_significance(lead, tested_indices)
    shares = {label: outcome.pop("share") for label, outcome in outcomes.items()}
    is_pass = np.where(np.isnan(shares[success]), np.nan, shares[success] > 0.5)
    labels = shares | outcomes[success] | {"passed": is_pass}
    prior_features = (
        {"expected_change": shrink_change(lead["log2_fold_change"], lead["standard_error"])}
        if success == "confirmed"
        else _compute_prior_features(measured, success, min_changes[success])
    )
    names = pd.Series(select_comparisons(measured, "confirmed")[1]).array
    columns = lead | {"comparison": names.take(lead["comparison"], allow_fill=True)}
    columns |= prior_features
    columns |= {
        name: _expand_rows(values, tested_indices, len(genes)) for name, values in labels.items()
    }
    return pd.concat([measured.variables, pd.DataFrame(columns, index=genes)], axis="columns")


def select_comparisons(measurements: Measurements, success: Success) -> tuple[str, list[str]]:
    """Return the first kind of comparison that suits `success` and has qPCR, and their names."""
    names = defaultdict(list)
    comparisons = measurements.comparisons
    for kind, name in zip(comparisons["kind"], comparisons["name"], strict=True):
        if name in measurements.qpcr.p_value:
            names[kind].append(name)
    return next((kind, names[kind]) for kind in _PREFERRED_KINDS[success] if kind in names)


def shrink_change(change: Float64Array, standard_error: Float64Array) -> Float64Array:
    """Shrink the absolute value of `change` towards 0 according to its `standard_error`."""
    size = np.abs(change)
    return np.asarray(size**3 / (size**2 + _SHRINKAGE * standard_error**2 + 1e-12))


def _select_lead_comparison(
    measurements: Measurements, tested_indices: np.ndarray
) -> dict[str, np.ndarray]:
    """Return the index and the statistics of each gene's most significant comparison."""
    _, names = select_comparisons(measurements, "confirmed")
    statistics = ("log2_fold_change", "p_value", "standard_error")
    changes, p_values, standard_errors = _get_statistics(
        measurements.expression, names, *statistics
    )
    qpcr_changes, qpcr_p_values = _get_statistics(measurements.qpcr, names, *statistics[:2])
    keys = np.where(np.isnan(p_values), np.inf, p_values)
    # For a tested gene, comparisons with a qPCR result take precedence over more significant ones.
    tested_keys = np.where(np.isnan(qpcr_p_values), np.inf, keys[tested_indices])
    has_no_result = np.isinf(tested_keys).all(axis=1, keepdims=True)
    keys[tested_indices] = np.where(has_no_result, keys[tested_indices], tested_keys)
    indices = keys.argmin(axis=1)
    qpcr_change, qpcr_p_value = (
        _expand_rows(_select_per_row(values, indices[tested_indices]), tested_indices, len(indices))
        for values in (qpcr_changes, qpcr_p_values)
    )
    p_value = _select_per_row(p_values, indices)
    return {
        "comparison": np.where(np.isnan(p_value), -1, indices),
        "log2_fold_change": _select_per_row(changes, indices),
        "p_value": p_value,
        "standard_error": _select_per_row(standard_errors, indices),
        "qpcr_log2_fold_change": qpcr_change,
        "qpcr_p_value": qpcr_p_value,
        "largest_change": np.fmax.reduce(np.abs(changes), axis=1),
    }


def _label_by_significance(
    lead: dict[str, Float64Array], tested_indices: np.ndarray
) -> dict[str, Float64Array]:
    """Compute the ``confirmed`` label of the tested genes from their `lead` comparison."""
    lead = {name: values[tested_indices] for name, values in lead.items()}
    p_value = np.where(np.isnan(lead["p_value"]), np.nan, lead["qpcr_p_value"])
    t_statistic = scipy.special.stdtrit(_T_DF, np.maximum(p_value, _MIN_P_VALUE) / 2)
    t_ratio = t_statistic / scipy.special.stdtrit(_T_DF, CONFIRMED_P_VALUE / 2)
    agreement = np.sign(lead["log2_fold_change"] * lead["qpcr_log2_fold_change"])
    is_confirmed = (agreement > 0) & (p_value < CONFIRMED_P_VALUE)
    return {
        "share": np.where(np.isnan(p_value), np.nan, is_confirmed),
        "margin": np.arcsinh(agreement * t_ratio) - np.arcsinh(1),
        "bar": np.abs(lead["qpcr_log2_fold_change"]) / np.where(t_ratio > 0.01, t_ratio, np.nan),
    }


def _label_by_majority(
    measurements: Measurements,
    tested_indices: np.ndarray,
    success: Success,
    min_change: float | None,
) -> dict[str, Float64Array]:
    """Compute the tested genes' share of matching comparisons, and their median margin."""
    _, names = select_comparisons(measurements, success)
    ratios = _get_statistics(measurements.expression, names, "log2_ratio")[0][tested_indices]
    qpcr_ratios, qpcr_p_values = _get_statistics(measurements.qpcr, names, "log2_ratio", "p_value")
    thresholds = _compute_thresholds(ratios, min_change)
    changes = np.sign(ratios) * qpcr_ratios
    # Detection in one group only is a change of unknown size, which exceeds any threshold.
    is_switched = (qpcr_p_values == 0) & (changes > 0)
    changes = np.where(is_switched, np.maximum(changes, thresholds + MARGIN_SCALE), changes)
    is_match = (changes >= thresholds) & (changes > (min_change or 0))
    comparison_counts = np.isfinite(changes).sum(axis=1)
    margins = _compute_margins(changes, thresholds)
    return {
        "share": is_match.sum(axis=1) / np.where(comparison_counts, comparison_counts, np.nan),
        "margin": _select_per_row(margins, _find_median_indices(margins)),
    }


def _compute_prior_features(
    measurements: Measurements, success: Success, min_change: float | None
) -> dict[str, Float64Array]:
    """Compute the features of a majority label that depend on the expression data only."""
    _, names = select_comparisons(measurements, success)
    ratios, standard_errors = _get_statistics(
        measurements.expression, names, "log2_ratio", "standard_error"
    )
    thresholds = _compute_thresholds(ratios, min_change)
    expected_changes = shrink_change(ratios, standard_errors)
    indices = _find_median_indices(_compute_margins(expected_changes, thresholds))
    slopes = np.nan_to_num(np.sign(ratios) / np.hypot(MARGIN_SCALE, expected_changes)) / len(names)
    return {
        **{OFFSET_PREFIX + name: slope for name, slope in zip(names, slopes.T, strict=True)},
        "bar": _select_per_row(thresholds, indices),
        "expected_change": _select_per_row(expected_changes, indices),
        "standard_error": _select_per_row(standard_errors, indices),
    }


def _compute_thresholds(ratios: Float64Array, min_change: float | None) -> Float64Array:
    """Return the log2 change that qPCR must reach: 0 for direction, which has no `min_change`."""
    return ratios * 0 if min_change is None else np.maximum(np.abs(ratios), min_change)


def _compute_margins(changes: Float64Array, thresholds: Float64Array) -> Float64Array:
    """Subtract `thresholds` from `changes` on the arcsinh scale."""
    return np.asarray(np.arcsinh(changes / MARGIN_SCALE) - np.arcsinh(thresholds / MARGIN_SCALE))


def _find_median_indices(margins: Float64Array) -> np.ndarray:
    """Find each row's lower median, which is positive if and only if most of the row is."""
    ranks = np.maximum(np.isfinite(margins).sum(axis=1) - 1, 0) // 2
    return _select_per_row(margins.argsort(axis=1, kind="stable"), ranks)


def _get_statistics(changes: Changes, names: list[str], *statistics: str) -> list[Float64Array]:
    """Return each of `statistics` as an array of genes by the comparisons in `names`."""
    indices = changes.p_value.columns.get_indexer(pd.Index(names))
    return [changes.tables()[statistic].to_numpy()[:, indices] for statistic in statistics]


def _expand_rows(values: Float64Array, row_indices: np.ndarray, row_count: int) -> Float64Array:
    """Return a vector of `row_count` NaNs with `values` at `row_indices`."""
    column = np.full(row_count, np.nan)
    column[row_indices] = values
    return column


def _select_per_row(matrix: np.ndarray, column_indices: np.ndarray) -> np.ndarray:
    """Return ``matrix[i, column_indices[i]]`` for each row i."""
    return np.asarray(matrix[np.arange(len(matrix)), column_indices])
