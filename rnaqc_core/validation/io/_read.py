"""Read the three tables of a study into an experiment."""

from collections.abc import Sequence
from dataclasses import dataclass, replace
from pathlib import Path

import pandas as pd

from rnaqc_core import tables
from rnaqc_core.errors import InputError
from rnaqc_core.expression import Scale
from rnaqc_core.validation._names import compute_name_keys, find_case_variants
from rnaqc_core.validation.io._comparisons import list_comparisons, read_comparisons
from rnaqc_core.validation.io._design import (
    parse_design,
    read_design_table,
)
from rnaqc_core.validation.io._genes import (
    collect_annotation,
    collect_genes,
    find_table_case_variants,
    read_expression,
)
from rnaqc_core.validation.io._match import (
    match_genes,
    match_groups,
    match_samples,
    select_design_samples,
)
from rnaqc_core.validation.io._reconcile import reconcile_scales
from rnaqc_core.validation.qpcr._read import Qpcr, read_qpcr
from rnaqc_core.validation.qpcr._scale import QpcrScale


@dataclass(frozen=True)
class Experiment:
    """Expression and qPCR of one design, with matching gene and sample names.

    Attributes
    ----------
    expression
        log2 levels, genes by samples.
    qpcr
        The levels of the tested genes.
    design
        ``condition``, ``time``, ``group`` and any ``subject`` for the samples of both assays.
    comparisons
        Each comparison's ``kind``, ``reference``, ``treated`` and ``name``.
    genes
        For every gene, also those too weak to score: its ``id`` in the expression table, whether
        it was ``assayed`` by qPCR, and ``present_calls`` and ``unique_probe`` if available.
    scale
        The scale that the expression values were read on: ``"log"`` (log2), ``"log10"``,
        ``"ln"``, ``"linear"`` or ``"counts"``.
    source
        The name of the data in figure subtitles.
    notes
        How the tables were read, in words.
    is_simulated
        Whether the experiment comes from :meth:`SimulatedStudy.read`.
    """

    expression: pd.DataFrame
    qpcr: Qpcr
    design: pd.DataFrame
    comparisons: pd.DataFrame
    genes: pd.DataFrame
    scale: str
    source: str
    notes: tuple[str, ...] = ()
    is_simulated: bool = False


def read(
    expression: object,
    qpcr: tables.TableLike | Sequence[tables.TableLike] | Qpcr,
    design: tables.TableLike,
    *,
    reference_genes: str | Sequence[str] = (),
    comparisons: tables.TableLike | None = None,
    control: str | None = None,
    scale: Scale | None = None,
    qpcr_scale: QpcrScale | None = None,
    annotation: tables.TableLike | None = None,
    calls: tables.TableLike | None = None,
    layout: tables.TableLike | None = None,
) -> Experiment:
    """Read a study's expression, qPCR and design tables.

    The assays are linked by condition and time, so their samples and replicate counts may differ.
    Names match whatever their letter case, unless a table has a gene symbol in two cases. A
    warning lists the names that match nothing.

    Parameters
    ----------
    expression
        Genes by samples, as a table, GEO series matrix, DataFrame or AnnData object: log values,
        linear signal or counts. Of several rows for one gene, that with the highest mean is kept.
    qpcr, reference_genes, qpcr_scale, layout
        See :func:`read_qpcr`, whose result is accepted too.
    design, control
        See :func:`read_design`.
    comparisons
        A table for :func:`read_comparisons`, in place of :func:`list_comparisons`.
    scale
        ``"log2"``, ``"log10"``, ``"ln"``, ``"linear"`` or ``"counts"``. By default it is detected
        from the expression values.
    annotation
        A table of the expression table's identifiers, then gene names as the qPCR table has them,
        or a GEO platform file.
    calls
        Detection calls (P, M, A), with the rows and columns of the expression table.

    Returns
    -------
    Experiment
        The matched tables.

    Examples
    --------
    >>> from rnaqc_core import validation
    >>> study = validation.simulate_study(genes=200)
    >>> experiment = validation.read(
    ...     study.expression, study.qpcr, study.design, reference_genes="Reference"
    ... )
    >>> experiment.expression.shape, experiment.qpcr.levels.shape, experiment.scale
    ((200, 24), (40, 14), 'log')
    """
    name = tables.name_of(expression, "the expression table")
    design_name = tables.name_of(design, "the design")
    design_cells = read_design_table(design)
    sample_names = tables.list_sample_names(design_cells)
    matrix = read_expression(expression, sample_names)
    first_rows = matrix.values.index[: 2 * len(design_cells)]
    if compute_name_keys(first_rows).isin(compute_name_keys(sample_names)).mean() > 0.5:
        raise InputError(f"{name}: has a row for each sample; transpose it to genes x samples")
    annotation_columns = collect_annotation(matrix, annotation)
    case_sensitive = find_table_case_variants(matrix.values.index, annotation_columns)
    if not isinstance(qpcr, Qpcr):
        qpcr = read_qpcr(
            qpcr,
            reference_genes=reference_genes,
            scale=qpcr_scale,
            layout=layout,
            samples=sample_names,
            case_sensitive=case_sensitive,
        )
    case_sensitive |= find_case_variants(qpcr.levels.index)
    assay_samples = [matrix.values.columns, qpcr.levels.columns]
    design_table = parse_design(design_cells, design_name, control, assay_samples)
    matrix = replace(matrix, values=match_samples(matrix.values, design_table, name, design_name))
    qpcr_levels = match_samples(qpcr.levels, design_table, qpcr.name, design_name)
    undetected = select_design_samples(qpcr.undetected, design_table)

    expression_design = design_table.loc[matrix.values.columns]
    groups = list(expression_design["group"].unique())
    comparison_table = (
        list_comparisons(expression_design)
        if comparisons is None
        else read_comparisons(comparisons, groups)
    )
    comparison_table, group_notes = match_groups(
        comparison_table,
        design_table,
        expression_design.index,
        qpcr_levels.columns,
        name,
        qpcr.name,
    )
    genes = collect_genes(
        matrix,
        expression_design["group"],
        qpcr_levels.index,
        scale=scale,
        annotation_columns=annotation_columns,
        case_sensitive=case_sensitive,
        calls=calls,
        name=name,
    )
    gene_names = match_genes(qpcr_levels.index, genes, case_sensitive, name, qpcr.name)
    assayed_keys = compute_name_keys([*qpcr_levels.index, *qpcr.reference_genes], case_sensitive)
    qpcr = replace(
        qpcr,
        levels=qpcr_levels.loc[list(gene_names)].rename(index=gene_names),
        undetected=undetected.loc[list(gene_names)].rename(index=gene_names),
    )
    genes, scale_note = reconcile_scales(
        genes, qpcr, design_table["group"], is_stated=scale not in (None, "log")
    )
    return Experiment(
        expression=genes.levels,
        qpcr=qpcr,
        design=design_table,
        comparisons=comparison_table,
        genes=genes.metadata.assign(assayed=genes.keys.isin(assayed_keys)),
        scale=genes.scale,
        source=Path(name).name,
        notes=(scale_note, *matrix.notes, *group_notes),
    )
