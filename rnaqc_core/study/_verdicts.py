"""Derive each sample's verdict per method, and the action that follows from the verdicts.

The ``classify_*`` functions take results that are aligned with the rows of the sheet. They return
the columns ``verdict`` (NaN without a result) and ``reason`` (NaN if there is nothing to explain).
"""

from enum import StrEnum

import numpy as np
import pandas as pd

from rnaqc_core import snr, tables


class Verdict(StrEnum):
    """One method's verdict on one sample. Tables hold the values as plain strings.

    Attributes
    ----------
    PASS, FAIL
        The sample meets, or does not meet, the method's thresholds.
    WARN
        A microRNA array exceeds a warning threshold.
    IN_DOUBT
        The sample would pass, but its lane may be another sample's, or the expression study has a
        serious problem.
    NOT_SCORED
        The sample's lane has no integrity score.
    MISSING
        The sample has no result from this method.
    """

    PASS = "pass"
    FAIL = "fail"
    WARN = "warn"
    IN_DOUBT = "in doubt"
    NOT_SCORED = "not scored"
    MISSING = "missing"


class Action(StrEnum):
    """What to do with a sample. Tables hold the values as plain strings.

    Attributes
    ----------
    KEEP
        All verdicts pass.
    CHECK
        No verdict fails, and at least one does not pass.
    REPEAT_ASSAY
        The expression profile or the array fails, and the RNA does not.
    DROP_OR_REEXTRACT
        The RNA fails.
    """

    KEEP = "keep"
    CHECK = "check"
    REPEAT_ASSAY = "repeat the assay"
    DROP_OR_REEXTRACT = "drop or re-extract"


def classify_lanes(lanes: pd.DataFrame, is_uncertain: pd.Series) -> pd.DataFrame:
    """Classify samples by their lanes; `is_uncertain` marks lanes that may be another sample's."""
    is_passing = lanes["verdict"] == Verdict.PASS
    verdicts = lanes["verdict"].mask(is_passing & is_uncertain, Verdict.IN_DOUBT.value)
    unscored_reasons = ("not scored: " + lanes["note"]).mask(lanes["note"] == "", "not scored")
    reasons = lanes["verdict_basis"].mask(verdicts == Verdict.NOT_SCORED, unscored_reasons)
    return pd.DataFrame({"verdict": verdicts, "reason": reasons.mask(is_passing)})


def classify_rins(rins: pd.Series, min_rin: float) -> pd.DataFrame:
    """Classify samples by the RINs in the sheet."""
    verdicts = rins.dropna().ge(min_rin).map({True: Verdict.PASS.value, False: Verdict.FAIL.value})
    comparisons = rins.map(
        lambda rin: f"RIN {tables.format_number(rin, '.3g', [min_rin])} < {min_rin:g}"
    )
    reasons = comparisons.where(rins < min_rin).mask(rins.isna(), "no RIN is given")
    return pd.DataFrame({"verdict": verdicts, "reason": reasons}, index=rins.index)


def classify_profiles(flags: pd.DataFrame, study_verdict: snr.Verdict) -> pd.DataFrame:
    """Classify samples by the `flags` of their expression profiles."""
    # Flags compare the samples with each other, so they cannot detect a fault that all share.
    unflagged_verdict = (
        Verdict.IN_DOUBT if study_verdict.verdict == snr.Grade.SERIOUS_PROBLEM else Verdict.PASS
    )
    verdicts = flags["flagged"].map({False: unflagged_verdict.value, True: Verdict.FAIL.value})
    study_reason = f"the whole study has a serious problem, as {study_verdict.note}"
    reasons = flags["note"].where(verdicts == Verdict.FAIL)
    return pd.DataFrame(
        {"verdict": verdicts, "reason": reasons.mask(verdicts == Verdict.IN_DOUBT, study_reason)}
    )


def classify_arrays(arrays: pd.DataFrame) -> pd.DataFrame:
    """Classify samples by the verdicts on their microRNA arrays."""
    reasons = arrays["note"].mask(arrays["verdict"] == Verdict.PASS)
    return pd.DataFrame({"verdict": arrays["verdict"], "reason": reasons})


def select_actions(verdicts: pd.DataFrame) -> list[str]:
    """Return the :class:`Action` value for each row of `verdicts`, samples by methods."""
    is_failing = verdicts == Verdict.FAIL
    conditions = {
        Action.DROP_OR_REEXTRACT.value: is_failing.filter(["integrity"]).any(axis="columns"),
        Action.REPEAT_ASSAY.value: is_failing.any(axis="columns"),
        Action.CHECK.value: (verdicts != Verdict.PASS).any(axis="columns"),
    }
    return list(np.select([*conditions.values()], [*conditions], Action.KEEP.value).tolist())


def sort_by_action(table: pd.DataFrame) -> pd.DataFrame:
    """Move the samples that need an action to the top of a table.

    Parameters
    ----------
    table
        A result of :meth:`Overview.table`.

    Returns
    -------
    pandas.DataFrame
        The rows whose action is not ``"keep"``, then the others, each in their original order.
    """
    return table.sort_values("action", key=lambda actions: actions == Action.KEEP, kind="stable")
