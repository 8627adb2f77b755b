"""Test both assays, and compute the paper's input and output variables."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field, replace

import numpy as np
import pandas as pd

from rnaqc_core import stats
from rnaqc_core.errors import format_items
from rnaqc_core.validation._changes import (
    Changes,
    compare_groups,
    correlate_replicates,
    split_by_group,
)
from rnaqc_core.validation._variables import INPUTS, OUTPUTS
from rnaqc_core.validation.io._pairing import average_units, find_pairs
from rnaqc_core.validation.io._read import Experiment
from rnaqc_core.validation.qpcr._read import Qpcr

#: A gene is a hit in a comparison if its p-value is below this.
HIT_P_VALUE = 0.01

_NO_SERIES = "there are no consecutive or baseline comparisons"
_NO_CROSS = "there are no comparisons between conditions"
_NO_PROFILES = "it needs replicates of three groups or more"
_OMISSION_REASONS = {
    "present_calls": "it needs counts or a table of detection calls",
    "unique_probe": "the identifiers are not Affymetrix probe sets",
    "correlation": _NO_PROFILES,
    "series_hits": _NO_SERIES,
    "cross_hits": _NO_CROSS,
    "qpcr_correlation": _NO_PROFILES,
    "qpcr_series_hits": f"{_NO_SERIES} with qPCR replicates",
    "qpcr_cross_hits": f"{_NO_CROSS} with qPCR replicates",
}


@dataclass(frozen=True)
class Measurements:
    """The statistics of an experiment that the models use. None depends on a model's settings.

    Attributes
    ----------
    variables
        Per gene, the paper's input variables, its output variables (NaN unless tested) and the
        ``lowest_level`` of a group, in log2.
    expression, qpcr
        Each assay's fold changes and tests.
    comparisons, genes, source, notes, is_simulated
        As in :class:`Experiment`.
    groups
        Each group's ``condition``, ``time`` and numbers of ``expression`` and ``qpcr`` samples,
        starting with the control.
    paired
        For ``"expression"`` and ``"qPCR"``, the comparisons that were made within subjects, if any.
    scale
        The scale that the expression values were read on; None for shipped measurements.
    is_qpcr_scale_assumed
        Whether the qPCR values were read as Cq or ΔCq although no header or option says so.
    """

    variables: pd.DataFrame
    expression: Changes
    qpcr: Changes
    comparisons: pd.DataFrame
    groups: pd.DataFrame
    genes: pd.DataFrame
    source: str
    notes: tuple[str, ...] = ()
    paired: Mapping[str, tuple[str, ...]] = field(default_factory=dict)
    scale: str | None = None
    is_qpcr_scale_assumed: bool = False
    is_simulated: bool = False

    @property
    def left_out(self) -> Mapping[str, str]:
        """The variables that this data cannot supply, each with the reason."""
        return {
            name: reason for name, reason in _OMISSION_REASONS.items() if name not in self.variables
        }

    def select_genes(self, genes: pd.Index | Sequence[str]) -> Measurements:
        """Restrict every table to a set of genes.

        Parameters
        ----------
        genes
            The gene names. Unknown names are ignored.

        Returns
        -------
        Measurements
            The selected rows, in their original order.
        """
        names = pd.Index(genes)
        return replace(
            self,
            variables=self.variables[self.variables.index.isin(names)],
            expression=self.expression.select_genes(names),
            qpcr=self.qpcr.select_genes(names),
            genes=self.genes[self.genes.index.isin(names)],
        )

    def reveal(self, tested: pd.Index | Sequence[str]) -> Measurements:
        """Mask the qPCR results of all genes but some, to evaluate the method on the others.

        Parameters
        ----------
        tested
            The genes that keep their qPCR results.

        Returns
        -------
        Measurements
            A copy in which only the genes in `tested` count as tested.
        """
        names = pd.Index(tested)
        variables = self.variables.copy()
        variables.loc[~variables.index.isin(names), variables.columns.isin(OUTPUTS)] = np.nan
        genes = self.genes.assign(assayed=self.genes.index.isin(names))
        return replace(self, variables=variables, qpcr=self.qpcr.select_genes(names), genes=genes)

    def count_hits(self) -> pd.DataFrame:
        """Count the genes with p < 0.01 in each comparison.

        Returns
        -------
        pandas.DataFrame
            The comparisons, with the number of hits by ``expression`` and by ``qpcr``.
        """
        assays = {"expression": self.expression, "qpcr": self.qpcr}
        counts = {name: (changes.p_value < HIT_P_VALUE).sum() for name, changes in assays.items()}
        return self.comparisons.join(pd.DataFrame(counts).astype("Int64"), on="name")


def measure(experiment: Experiment) -> Measurements:
    """Run the tests of both assays, and compute the paper's variables from them.

    A comparison whose groups share two or more subjects gets a paired t-test, and any other
    Welch's test. A subject's samples within one group are averaged first. Where qPCR did not
    detect a gene, its level is imputed as one cycle past the gene's weakest detected sample.

    Parameters
    ----------
    experiment
        The result of :func:`read`.

    Returns
    -------
    Measurements
        The tests and variables. :attr:`Measurements.left_out` lists the variables that the data
        cannot supply.

    Examples
    --------
    >>> from rnaqc_core import validation
    >>> measurements = validation.measure(validation.simulate_study(genes=200).read())
    >>> measurements.expression.p_value.shape, measurements.qpcr.p_value.shape
    ((200, 13), (40, 11))
    """
    design, comparisons, qpcr = experiment.design, experiment.comparisons, experiment.qpcr
    levels = average_units(experiment.expression, design, assay="expression")
    groups = design.loc[levels.columns, "group"]
    has_expression = design.loc[qpcr.levels.columns, "group"].isin(groups)
    qpcr_levels = _impute_undetected(qpcr).loc[:, has_expression]
    qpcr_levels = average_units(qpcr_levels, design, assay="qPCR")
    undetected = average_units(qpcr.undetected.loc[:, has_expression], design) == 1
    qpcr_groups = design.loc[qpcr_levels.columns, "group"]
    pairs = {
        assay: find_pairs(design.loc[table.columns], comparisons, assay)
        for assay, table in (("expression", levels), ("qPCR", qpcr_levels))
    }

    changes = compare_groups(levels, groups, comparisons, pairs=pairs["expression"])
    qpcr_changes = compare_groups(
        qpcr_levels, qpcr_groups, comparisons, pairs=pairs["qPCR"], undetected=undetected
    )
    inputs = _compute_variables(levels, groups, changes, comparisons)
    outputs = _compute_variables(qpcr_levels, qpcr_groups, qpcr_changes, comparisons)
    annotation = experiment.genes.drop(columns=["id", "assayed"])
    variables = inputs.join([annotation, outputs.add_prefix("qpcr_")])
    columns = [name for name in (*INPUTS, *OUTPUTS, "lowest_level") if name in variables]

    sizes = pd.DataFrame({"expression": groups.value_counts(), "qpcr": qpcr_groups.value_counts()})
    factors = design.drop_duplicates("group").set_index("group").loc[groups.unique()]
    paired = {assay: tuple(names) for assay, names in pairs.items() if names}
    pairing_notes = (
        f"{assay} is tested within subjects (paired) in {format_items(names)}"
        for assay, names in paired.items()
    )
    return Measurements(
        variables=variables[columns].astype(float),
        expression=changes,
        qpcr=qpcr_changes,
        comparisons=comparisons,
        groups=factors[["condition", "time"]].join(sizes.fillna(0).astype(int)),
        genes=experiment.genes[["id", "assayed"]],
        source=experiment.source,
        notes=(*experiment.notes, *pairing_notes),
        paired=paired,
        scale=experiment.scale,
        is_qpcr_scale_assumed=qpcr.is_scale_assumed,
        is_simulated=experiment.is_simulated,
    )


def _impute_undetected(qpcr: Qpcr) -> pd.DataFrame:
    """Return the levels, with undetected samples one cycle past the gene's weakest detected one."""
    limits = qpcr.levels.min(axis="columns") - 1
    limits = limits.fillna(limits.min() if limits.notna().any() else 0.0)
    return qpcr.levels.mask(qpcr.undetected, limits, axis="index")


def _compute_variables(
    levels: pd.DataFrame, groups: pd.Series, changes: Changes, comparisons: pd.DataFrame
) -> pd.DataFrame:
    """Compute the variables that one assay supplies, with a row per gene."""
    means = [stats.compute_row_means(block) for block in split_by_group(levels, groups).values()]
    variables: dict[str, object] = {
        "mean_signal": stats.compute_row_means(np.exp2(levels.to_numpy(dtype=float))),
        "lowest_level": np.fmin.reduce(means),
    }
    has_replicates = groups.duplicated(keep=False)
    if groups[has_replicates].nunique() >= 3:
        variables["correlation"] = correlate_replicates(
            levels.loc[:, has_replicates], groups[has_replicates]
        )
    p_values = changes.p_value.dropna(axis="columns", how="all")
    is_cross = comparisons["kind"] == "cross"
    for variable, is_counted in (("series_hits", ~is_cross), ("cross_hits", is_cross)):
        if names := [name for name in comparisons["name"][is_counted] if name in p_values]:
            variables[variable] = (p_values[names].to_numpy() < HIT_P_VALUE).sum(axis=1)
    return pd.DataFrame(variables, index=levels.index)
