"""Subjects in a design: which samples are independent, and which comparisons are paired."""

from collections.abc import Mapping

import numpy as np
import pandas as pd

from rnaqc_core.errors import format_items, warn

#: For each paired comparison, the indices of its pairs among the reference and treated samples.
type Pairs = Mapping[str, tuple[np.ndarray, np.ndarray]]

_MIN_PAIR_COUNT = 2


def assign_units(design: pd.DataFrame) -> pd.Series:
    """Label each sample's independent unit: the first sample of its subject and group."""
    samples = design.index.to_series()
    if "subject" not in design:
        return samples
    return samples.groupby([design["subject"], design["group"]]).transform("first").fillna(samples)


def average_units(
    levels: pd.DataFrame, design: pd.DataFrame, *, assay: str | None = None
) -> pd.DataFrame:
    """Average the samples of one subject within a group, and warn if `assay` is named."""
    units = assign_units(design.loc[levels.columns])
    if units.is_unique:
        return levels
    if assay:
        names = format_items(units.index[units.duplicated(keep=False)])
        warn(f"{assay} samples of one subject in one group are averaged: {names}")
    return levels.T.groupby(units, sort=False).mean().T


def find_pairs(design: pd.DataFrame, comparisons: pd.DataFrame, assay: str) -> Pairs:
    """Pair the comparisons whose two groups share at least two subjects.

    `design` has one assay's samples, with one for each subject and group.
    """
    if "subject" not in design:
        return {}
    subjects = dict(iter(design.groupby("group")["subject"]))
    pairs = {}
    unpaired_samples: dict[str, None] = {}
    for name, *groups in comparisons[["name", "reference", "treated"]].to_numpy():
        if not all(group in subjects for group in groups):
            continue
        reference, treated = (subjects[group] for group in groups)
        shared_subjects = reference[reference.isin(treated.dropna())].tolist()
        if len(shared_subjects) >= _MIN_PAIR_COUNT:
            reference_indices, treated_indices = (
                np.array([*map(group_subjects.tolist().index, shared_subjects)])
                for group_subjects in (reference, treated)
            )
            pairs[name] = reference_indices, treated_indices
            unpaired_samples |= dict.fromkeys(
                sample
                for group_subjects in (reference, treated)
                for sample in group_subjects.index[~group_subjects.isin(shared_subjects)]
            )
    if unpaired_samples:
        warn(
            f"{assay} samples without a partner add nothing to a paired test: "
            f"{format_items(unpaired_samples)}"
        )
    return pairs
