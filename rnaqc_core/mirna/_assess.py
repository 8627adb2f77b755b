"""The verdict on each array, from its quality measures."""

import re
from dataclasses import dataclass
from enum import StrEnum
from typing import Any

import numpy as np
import pandas as pd

from rnaqc_core import tables
from rnaqc_core.mirna._measures import compute_measures
from rnaqc_core.mirna.io._read import ArraysLike, as_arrays


class Verdict(StrEnum):
    """The outcome of a check, or of all checks on an array, in order of severity.

    Attributes
    ----------
    PASS
        No limit is exceeded.
    WARN
        The array should be inspected.
    FAIL
        The array's values should not be used.
    """

    PASS = "pass"
    WARN = "warn"
    FAIL = "fail"


@dataclass(frozen=True)
class Check:
    """The limits on one quality measure.

    Attributes
    ----------
    measure
        A column of the table that :func:`assess` returns.
    warn, fail
        The values above which an array gets that verdict.
    note
        The explanation, as a format string. It receives the value as its positional argument, and
        ``closest_group`` by name.
    """

    measure: str
    warn: float
    fail: float
    note: str

    def classify_value(self, value: float) -> Verdict:
        """Compare a value of the measure with the limits.

        Parameters
        ----------
        value
            The value. NaN passes.

        Returns
        -------
        Verdict
            The most severe verdict whose limit `value` exceeds.
        """
        if value > self.fail:
            return Verdict.FAIL
        return Verdict.WARN if value > self.warn else Verdict.PASS


#: The default checks of :func:`assess`. Their limits lie well outside the range of normal arrays.
CHECKS = (
    Check("dimness", 4, 10, "miRNAs are {:.1f} times dimmer than on the typical array"),
    Check(
        "undetected_percent", 50, 80, "{:.0f}% fewer miRNAs are detected than on the typical array"
    ),
    Check("background_ratio", 2, 4, "the background is {:.1f} times the typical array's"),
    Check("negative_sd", 6, 15, "the negative controls are noisy (SD {:.1f})"),
    Check("replicate_cv_percent", 15, 30, "replicate features disagree (CV {:.0f}%)"),
    Check("blemished_percent", 2, 15, "a blemish covers {:.0f}% of the surface"),
    Check("outlier_percent", 15, 30, "the scanner marks {:.0f}% of features as outliers"),
    Check("non_uniform_percent", 1, 5, "the scanner marks {:.1f}% of features as non-uniform"),
    Check("saturated_percent", 1, 5, "{:.1f}% of features are saturated"),
    # Biological differences can also raise these two measures, so they never fail an array.
    Check(
        "isolation", 2.5, np.inf, "it is {:.1f} times further from every other array than is usual"
    ),
    Check(
        "misfit",
        2,
        np.inf,
        "it is {:.1f} times closer to group {closest_group} than to its own: check the label",
    ),
)


def assess(
    arrays: ArraysLike, *, checks: tuple[Check, ...] = CHECKS, **read_options: Any
) -> pd.DataFrame:
    """Measure the quality of each array, and give it a verdict.

    Besides `checks`, an array fails if no miRNA is detected on it, or if its raw values equal those
    of an earlier array.

    Parameters
    ----------
    arrays
        The result of :func:`read`, or a source that it accepts.
    checks
        The limits to apply. A measure for which the files lack the columns is empty, and passes.
    **read_options
        Passed to :func:`read` with a source, such as ``group`` or ``folder``.

    Returns
    -------
    pandas.DataFrame
        One row per sample: ``group``, ``verdict`` (``"pass"``, ``"warn"`` or ``"fail"``), ``note``
        (the reasons, most severe first), then the measures.

    References
    ----------
    López-Romero et al. (2010) BMC Research Notes 3:18. The limits are rnaqc's.

    Examples
    --------
    >>> from rnaqc_core import mirna
    >>> table = mirna.assess(mirna.simulate_example())
    >>> table.loc[table["verdict"] != "pass", "note"].to_dict()
    {'Fib_3': 'a blemish covers 6% of the surface'}
    """
    arrays = as_arrays(arrays, **read_options)
    check_columns = [check.measure for check in CHECKS]
    measures = compute_measures(arrays).reindex(
        columns=["detected", *check_columns, "background", "rle_iqr", "closest_group", "copy_of"]
    )
    rows = [_classify_array(row, checks) for _, row in measures.iterrows()]
    verdicts = pd.DataFrame(rows, index=arrays.samples, columns=["verdict", "note"])
    table = pd.concat([arrays.groups, verdicts, measures], axis="columns").rename_axis("sample")
    limits = {check.measure: [check.warn, check.fail] for check in checks}
    return tables.attach_thresholds(table, **limits)


def worst_arrays(verdicts: pd.DataFrame, count: int) -> list[str]:
    """Select the samples with the most severe verdicts.

    Parameters
    ----------
    verdicts
        From :func:`assess`.
    count
        The maximum number of samples.

    Returns
    -------
    list of str
        The samples, in the order of `verdicts`.
    """
    severity = verdicts["verdict"].map({verdict: rank for rank, verdict in enumerate(Verdict)})
    return list(verdicts.index[verdicts.index.isin(severity.nlargest(count).index)])


def _classify_array(measures: pd.Series, checks: tuple[Check, ...]) -> tuple[str, str]:
    """Return the verdict and the note for one array's `measures`."""
    notes: dict[Verdict, list[str]] = {Verdict.FAIL: [], Verdict.WARN: []}
    if measures["copy_of"]:
        notes[Verdict.FAIL].append(f"its values are a copy of {measures['copy_of']}")
    if measures["detected"] == 0:
        notes[Verdict.FAIL].append("no miRNA is detected")
    for check in checks:
        if (verdict := check.classify_value(value := measures[check.measure])) is not Verdict.PASS:
            notes[verdict].append(_format_note(check, value, measures["closest_group"]))
    verdict = next((verdict for verdict in notes if notes[verdict]), Verdict.PASS)
    return verdict.value, "; ".join(notes[Verdict.FAIL] + notes[Verdict.WARN])


def _format_note(check: Check, value: float, closest_group: str) -> str:
    """Fill in `check.note`, with more digits where `value` would round onto or across a limit."""
    limits = (check.warn, check.fail)
    template = re.sub(
        r"\{0?:(\.\d+f)\}", lambda field: tables.format_number(value, field[1], limits), check.note
    )
    return template.format(value, closest_group=closest_group)
