"""Normalise reactions to the reference genes on their plate."""

import math
from collections import defaultdict
from collections.abc import Collection
from statistics import fmean

import numpy as np
import pandas as pd

from rnaqc_core.errors import InputError, format_items, warn
from rnaqc_core.typing import Float64Array
from rnaqc_core.validation._names import compute_name_keys

# The columns that narrow the search for a reaction's reference wells, broadest first.
_SCOPES = ["sample", "file", "plate"]


def match_references(
    references: list[str], targets: pd.Series, case_sensitive: Collection[str], name: str
) -> list[str]:
    """Return the reference genes as the qPCR files spell them."""
    spellings = sorted(targets.unique())
    target_names = dict(zip(compute_name_keys(spellings, case_sensitive), spellings, strict=True))
    reference_names = dict(
        zip(compute_name_keys(references, case_sensitive), references, strict=True)
    )
    if missing_names := [gene for key, gene in reference_names.items() if key not in target_names]:
        raise InputError(
            f"{name}: no reference gene {format_items(missing_names)} among the targets: "
            f"{format_items(spellings, max_items=50)}"
        )
    reference_targets = [target_names[key] for key in reference_names]
    if len(reference_targets) == len(target_names):
        raise InputError(
            f"{name}: has no target but the reference genes, {format_items(reference_targets)}"
        )
    return reference_targets


def normalise_reactions(reactions: pd.DataFrame, references: list[str], name: str) -> pd.DataFrame:
    """Subtract the reference genes' mean level from each reaction, and drop those without one."""
    gene_reactions = reactions[~reactions["target"].isin(references)]
    is_selected = _select_references(gene_reactions, reactions, references, name)
    levels = np.array(
        [
            _find_reference_levels(gene_reactions, reactions[reactions["target"] == gene])
            for gene in references
        ]
    )
    baseline: Float64Array = np.where(is_selected, levels, 0).sum(axis=0) / is_selected.sum(axis=0)
    has_baseline = ~np.isnan(baseline)
    if not has_baseline.any():
        raise InputError(f"{name}: no sample has a Cq for each of {format_items(references)}")
    is_failed_reference = reactions["target"].isin(references) & reactions["level"].isna()
    unusable_samples, usable_samples = (
        pd.Index(gene_reactions["sample"][mask].unique()) for mask in (~has_baseline, has_baseline)
    )
    failed_samples = unusable_samples.union(reactions["sample"][is_failed_reference].unique())
    if len(dropped_samples := failed_samples.difference(usable_samples)):
        warn(
            f"{name}: samples that lack a Cq for {format_items(references)} are left out: "
            f"{format_items(dropped_samples)}"
        )
    if len(partial_samples := unusable_samples.intersection(usable_samples)):
        warn(
            f"{name}: wells are left out on the plates where their sample lacks a Cq for "
            f"{format_items(references)}: {format_items(partial_samples)}"
        )
    return gene_reactions.assign(level=gene_reactions["level"] - baseline)[has_baseline]


def _select_references(
    gene_reactions: pd.DataFrame, reactions: pd.DataFrame, references: list[str], name: str
) -> np.ndarray:
    """Mark, as references by `gene_reactions`, the reference genes that normalise each row.

    A plate with only some of them uses those. A gene keeps one set on all its plates, so that its
    samples stay comparable.
    """
    if len(references) == 1:
        return np.ones((1, len(gene_reactions)), dtype=bool)
    plate_keys = pd.MultiIndex.from_frame(gene_reactions[["file", "plate"]])
    is_on_plate = pd.crosstab([reactions["file"], reactions["plate"]], reactions["target"]) > 0
    is_on_plate = is_on_plate.reindex(plate_keys).reindex(columns=references, fill_value=False)
    is_usable = is_on_plate.mask(~is_on_plate.any(axis="columns"), True, axis="index")
    is_common = (
        is_usable.groupby(gene_reactions["target"].to_numpy()).transform("all").to_numpy(dtype=bool)
    )
    is_selected = is_common | ~is_common.any(axis=1, keepdims=True)
    if len(partial_genes := gene_reactions["target"][~is_selected.all(axis=1)].unique()):
        warn(
            f"{name}: normalised to the reference genes on their plate only: "
            f"{format_items(partial_genes)}"
        )
    return np.asarray(is_selected.T)


def _find_reference_levels(gene_reactions: pd.DataFrame, reference: pd.DataFrame) -> Float64Array:
    """Return one reference gene's level for each reaction, from the nearest plate with it.

    That is the reaction's plate, else the other plates of its file (some instruments store each dye
    as a run), else all plates. A reference that was measured there and not detected gives NaN.
    """
    levels: defaultdict[tuple[object, ...], list[float]] = defaultdict(list)
    for *key, level in reference[[*_SCOPES, "level"]].to_numpy().tolist():
        for depth in range(len(_SCOPES)):
            levels[*key[: depth + 1]] += [] if math.isnan(level) else [level]
    means = {key: fmean(values) if values else math.nan for key, values in levels.items()}
    return np.array(
        [
            means.get(
                (sample, file, plate), means.get((sample, file), means.get((sample,), math.nan))
            )
            for sample, file, plate in gene_reactions[_SCOPES].to_numpy().tolist()
        ]
    )
