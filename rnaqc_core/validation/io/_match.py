"""Match the samples, groups and genes of the two assays."""

from collections.abc import Collection

import numpy as np
import pandas as pd

from rnaqc_core import tables
from rnaqc_core.errors import InputError, format_items, warn
from rnaqc_core.validation._names import compute_name_keys
from rnaqc_core.validation.io._genes import Genes
from rnaqc_core.validation.io._pairing import assign_units


def select_design_samples(table: pd.DataFrame, design: pd.DataFrame) -> pd.DataFrame:
    """Select the columns of `table` that are in `design`, with its spelling and in its order."""
    indices = np.array(tables.match_names(design.index, table.columns))
    return table.iloc[:, indices[indices >= 0]].set_axis(design.index[indices >= 0], axis="columns")


def match_samples(
    table: pd.DataFrame, design: pd.DataFrame, name: str, design_name: str
) -> pd.DataFrame:
    """Apply `select_design_samples`, and report the columns of `table` that are not in `design`."""
    keys = compute_name_keys(table.columns)
    if keys.has_duplicates:
        names = format_items(table.columns[keys.duplicated(keep=False)])
        raise InputError(f"{name}: sample names differ only in letter case: {names}")
    unlisted_samples = table.columns[np.array(tables.match_names(table.columns, design.index)) < 0]
    if len(unlisted_samples) == len(keys):
        raise InputError(
            f"{name}: none of its samples ({format_items(unlisted_samples)}) is in {design_name} "
            f"({format_items(design.index)}); the design must list the samples of both assays"
        )
    if len(unlisted_samples):
        warn(
            f"{name}: samples that are not in {design_name} are left out: "
            f"{format_items(unlisted_samples, max_items=20)}"
        )
    return select_design_samples(table, design)


def match_groups(
    comparisons: pd.DataFrame,
    design: pd.DataFrame,
    expression_samples: pd.Index,
    qpcr_samples: pd.Index,
    name: str,
    qpcr_name: str,
) -> tuple[pd.DataFrame, list[str]]:
    """Return the comparisons with replicates, and notes on the groups that have no qPCR."""
    units = assign_units(design.loc[expression_samples])
    sizes = units.groupby(design.loc[expression_samples, "group"], sort=False).nunique()
    qpcr_groups = pd.Index(design.loc[qpcr_samples, "group"].unique())
    if len(sizes) < 2:
        raise InputError(f"{name}: all samples are in {sizes.index[0]}, so nothing can be compared")
    unreplicated_groups = sizes.index[sizes < 2]
    group_pairs = comparisons[["reference", "treated"]]
    is_testable = ~group_pairs.isin(list(unreplicated_groups)).any(axis="columns")
    if not is_testable.any():
        noun = "samples" if units.is_unique else "subjects (whose samples are not independent)"
        raise InputError(
            f"{name}: a test needs two {noun} a group; there is one in "
            f"{format_items(unreplicated_groups)}"
        )
    if not (is_testable & group_pairs.isin(list(qpcr_groups)).all(axis="columns")).any():
        raise InputError(
            f"no comparison has both assays: {name} has replicates of "
            f"{format_items(sizes.index[sizes > 1], max_items=20)}, and {qpcr_name} has "
            f"{format_items(qpcr_groups, max_items=20)}"
        )
    if len(unreplicated_groups):
        warn(f"{name}: groups of one sample are not compared: {format_items(unreplicated_groups)}")
    if len(qpcr_only_groups := qpcr_groups.difference(sizes.index)):
        warn(
            f"{qpcr_name}: groups that are not in {name} are left out: "
            f"{format_items(qpcr_only_groups, max_items=20)}"
        )
    if len(unused_samples := design.index.difference(expression_samples.union(qpcr_samples))):
        warn(
            "samples of the design with values in neither table: "
            f"{format_items(unused_samples, max_items=20)}"
        )
    untested_groups = sizes.index.difference(qpcr_groups)
    notes = [
        f"no qPCR for {format_items(untested_groups, max_items=20)}: success is judged on the "
        "other groups"
    ]
    return comparisons[is_testable].reset_index(drop=True), notes if len(untested_groups) else []


def match_genes(
    targets: pd.Index, genes: Genes, case_sensitive: Collection[str], name: str, qpcr_name: str
) -> dict[str, str]:
    """Map each usable qPCR target to its gene in the expression table."""
    gene_names = genes.metadata.index
    indices = genes.keys.get_indexer(compute_name_keys(targets, case_sensitive))
    if (indices < 0).all():
        raise InputError(
            f"{qpcr_name}: none of its genes ({format_items(targets)}) is in {name} "
            f"({format_items(gene_names, max_items=3)}); use the same names in both, or give "
            "--annotation"
        )
    if (indices < 0).any():
        missing_names = format_items(targets[indices < 0], max_items=50)
        warn(f"{qpcr_name}: genes that are not in {name} are left out: {missing_names}")
    matches = pd.Series(gene_names[indices[indices >= 0]], index=targets[indices >= 0])
    is_scorable = genes.levels.index.get_indexer(pd.Index(matches)) >= 0
    if not is_scorable.all():
        warn(
            f"{name}: tested genes that are too weakly expressed for training are left out: "
            f"{format_items(matches[~is_scorable], max_items=20)}"
        )
    return dict(zip(matches.index[is_scorable], matches[is_scorable], strict=True))
