"""The model of a study and the comparisons to test in it."""

import warnings
from dataclasses import dataclass

import numpy as np
import pandas as pd

from rnaqc_core.errors import InputError, RnaqcWarning, format_items, warn
from rnaqc_core.mirna._arrays import Arrays
from rnaqc_core.mirna.differential._contrasts import Contrasts, build_contrast_matrix
from rnaqc_core.mirna.differential._design_matrix import (
    Model,
    build_additive_model,
    build_formula_model,
)


@dataclass(frozen=True)
class Design:
    """A linear model and the comparisons to test in it.

    Attributes
    ----------
    formula
        The model, such as ``"~ group + subject"``.
    matrix
        Units x coefficients.
    contrasts
        Coefficients x contrasts.
    units
        The row of `matrix` that each sample belongs to. Samples that share
        one are averaged.
    """

    formula: str
    matrix: pd.DataFrame
    contrasts: pd.DataFrame
    units: pd.Series


def make_design(
    targets: pd.DataFrame, *, formula: str | None = None, contrasts: Contrasts = None
) -> Design:
    """Build the model for a targets table.

    Parameters
    ----------
    targets
        One row per sample, such as ``arrays.targets``.
    formula
        A formulaic formula over its columns. The default is ``"~ group"``,
        plus ``subject`` when subjects occur in more than one group. A
        subject's arrays within one group are then averaged, because they are
        not independent replicates.
    contrasts
        Sums of levels or coefficients, such as ``"B - A"``, ``"(B + C)/2 - A"``
        or ``"age"``; a mapping or ``"name = B - A"`` names them. A level
        denotes the model's mean at that level, however the formula codes
        it. The default is every pair of groups, later minus earlier; a group
        with a name such as "control" or "WT" comes first.

    Returns
    -------
    Design
        The model and its contrasts. Samples without a group are excluded.
    """
    targets = targets.dropna(subset="group") if "group" in targets else targets
    if formula:
        model, units = build_formula_model(targets, formula), targets.index.to_series()
    else:
        model, units = _build_default_model(targets)
    if np.linalg.matrix_rank(model.matrix) >= len(model.matrix):
        raise InputError(
            f"the design {model.formula!r} fits the {len(model.matrix)} samples exactly, which "
            "leaves no replicates to estimate the noise from"
            + " once each subject's arrays in a group are averaged" * (not units.is_unique)
            + _format_group_sizes(targets.loc[model.matrix.index])
        )
    return Design(model.formula, model.matrix, build_contrast_matrix(model, contrasts), units)


def why_untestable(arrays: Arrays) -> str:
    """Explain why the default design cannot be tested, such as a lack of groups.

    Parameters
    ----------
    arrays
        From :func:`read`.

    Returns
    -------
    str
        The reason, or an empty string if the design can be tested.
    """
    try:
        # The design's warnings are issued when it is used for tests.
        with warnings.catch_warnings(action="ignore", category=RnaqcWarning):
            make_design(arrays.targets)
    except InputError as error:
        return str(error)
    return ""


def _format_group_sizes(targets: pd.DataFrame) -> str:
    """Format the groups and their sizes as a message suffix, which exposes a mistyped label."""
    sizes = targets.get("group", pd.Series()).value_counts(sort=False)
    return (
        f"; the groups are {format_items(f'{name!r} ({size})' for name, size in sizes.items())}"
        if len(sizes)
        else ""
    )


def _build_default_model(targets: pd.DataFrame) -> tuple[Model, pd.Series]:
    """Return the model of the groups, paired by subject if possible, and each sample's unit."""
    samples = targets.index.to_series()
    if "group" not in targets or targets["group"].nunique() < 2:
        raise InputError("differential expression needs a targets table with two or more groups")
    groups = targets["group"]
    if not groups.duplicated(keep=False).all():
        warn(f"a group has only one array{_format_group_sizes(targets)}")
    if "subject" not in targets:
        return build_additive_model(targets, ["group"]), samples
    # A sample without a subject is paired with nothing.
    subjects = targets["subject"].where(targets["subject"].fillna("") != "", samples)
    if subjects.nunique() == 1:  # one cell line or donor, whose arrays are the replicates
        return build_additive_model(targets, ["group"]), samples

    units = samples.groupby([subjects, groups]).transform("first")
    if (is_repeated := units.duplicated(keep=False)).any():
        warn(
            f"{format_items(samples[is_repeated])}: arrays of one subject in one group are "
            "averaged, because they are not independent; a design formula keeps them apart"
        )
    is_paired = groups.groupby(subjects).transform("nunique") > 1
    if is_paired.any() and not is_paired.all():
        warn(
            f"{format_items(samples[~is_paired])}: no array of the same subject is in another "
            "group, so these add nothing to the paired comparison; the design '~ group' "
            "uses every array"
        )
    factors = ["group", "subject"] if is_paired.any() else ["group"]
    return build_additive_model(targets[units == samples], factors), units
