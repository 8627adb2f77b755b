"""Read an expression study from a table, a GEO record or a Python object."""

import os
from collections.abc import Collection, Sequence
from dataclasses import replace
from typing import Any

import pandas as pd

from rnaqc_core import expression, files, geo, tables
from rnaqc_core.snr._study import HUMAN, Study
from rnaqc_core.snr.io._aggregate import merge_gene_rows
from rnaqc_core.snr.io._annotation import annotate_probes, read_annotation, select_gene_columns
from rnaqc_core.snr.io._groups import is_sample_label, match_groups, read_group_table
from rnaqc_core.snr.io._identifiers import map_genes
from rnaqc_core.snr.io._shape import check_shape

_SCALE_NOTES = {
    "log": "values read as log values",
    "log2": "values read as log2",
    "log10": "values read as log10, and converted to log2",
    "ln": "values read as natural logarithms, and converted to log2",
    "linear": "values read as linear signal, and logged",
    "counts": "values read as counts: low counts dropped, then log2 counts per million",
}
_HUMAN_NAMES = ("human", "homosapiens", "hsapiens", "hs", "9606")


def read(
    source: Any,
    *,
    annotation: tables.TableLike | None = None,
    scale: str | None = None,
    species: str | None = None,
    groups: tables.TableLike | pd.Series | None = None,
    name: str | None = None,
    samples: Collection[str] = (),
) -> Study:
    """Read an expression study, convert it to log2, and identify its genes.

    Parameters
    ----------
    source
        A table (CSV, TSV, Excel, GCT, featureCounts, Salmon), a directory of Salmon results, a GEO
        series matrix or SOFT file, a GSE or GDS accession, a DataFrame of genes by samples, or
        an AnnData object. A :class:`Study` is returned as it is, apart from `groups`.
    annotation
        For probes or transcripts: a GEO platform file, a GPL accession, or a table of each one's
        Entrez id, symbol or Ensembl id. For an accession, the default is its platform.
    scale
        "log2", "log10", "ln", "linear" or "counts". By default it is detected from the values.
    species
        The organism, such as ``"human"``. By default it comes from the GEO record or is detected
        from the gene identifiers.
    groups
        See :meth:`Study.assign_groups`.
    name
        The study's name in results. The default is its accession or the name of its file.
    samples
        Names from a sample sheet. A column that matches one, or a row of `groups`, is a sample
        whatever its name and values suggest.

    Returns
    -------
    Study
        One row per gene, with the scale, species and kind of identifier that were used.

    Raises
    ------
    InputError
        If the table is transposed, or has fewer than 4 samples or 20 usable genes.

    Examples
    --------
    >>> from rnaqc_core import snr
    >>> study = snr.read(2 ** snr.example("bladder").values[:500])
    >>> study.values.shape, study.scale, study.species
    ((500, 57), 'linear', 'Homo sapiens')
    """
    if isinstance(source, Study):
        return _apply_groups(source, groups)
    if accession := geo.accession(source):
        name = name or accession
        source = (geo.fetch_dataset if accession.startswith("GDS") else geo.fetch_series)(accession)
    source, source_name = files.copy_pipe(source), tables.name_of(source)
    groups, group_table = files.copy_pipe(groups), None
    if isinstance(groups, pd.Series):
        samples = [*samples, *map(str, groups.index)]
    elif groups is not None and not (_is_unset(groups) or is_sample_label(groups)):
        group_table = read_group_table(groups)
        samples = [*samples, *tables.list_sample_names(group_table)]
    matrix, sample_table, platform = _read_source(source, source_name, samples)
    check_shape(matrix.values, source_name)

    if not species and {"platform", "organism"} <= set(sample_table):
        species = next(iter(sample_table["organism"].dropna()), "")
    if accession and platform is None and _is_unset(annotation):
        annotation = sample_table["platform"].iloc[0]
    if not _is_unset(annotation):
        platform, organism = read_annotation(annotation)  # type: ignore[arg-type]
        species = species or organism
    species = HUMAN if tables.column_key(species or "") in _HUMAN_NAMES else species or ""
    mapping = map_genes(_list_identifier_columns(matrix, platform, source_name), species)
    scale = scale or matrix.scale or expression.detect_scale(matrix.values)
    values = merge_gene_rows(
        matrix.values, mapping.genes, scale, source_name, has_annotation=platform is not None
    )

    notes = list(matrix.notes)
    if mapping.kind:
        notes.append(
            f"{mapping.genes.count():,} of {len(matrix.values):,} rows matched "
            f"{mapping.genes.nunique():,} human genes by {mapping.kind}"
        )
    study = Study(
        name or derive_study_names([source])[0] or "study",
        values,
        sample_table,
        # A human study whose identifiers matched no genes cannot use a human reference.
        species="" if mapping.species == HUMAN and not mapping.kind else mapping.species,
        notes=(*notes, _SCALE_NOTES[scale]),
        scale=scale,
        identifier_kind=mapping.kind,
    )
    if group_table is None:
        return _apply_groups(study, groups)
    group = match_groups(group_table, values.columns, tables.name_of(groups, "the groups"))
    return replace(study, samples=sample_table.assign(group=group))


def derive_study_names(sources: Sequence[Any]) -> list[str | None]:
    """Name each study by its accession or its file.

    Parameters
    ----------
    sources
        The studies, each as for :func:`read`.

    Returns
    -------
    list
        The names. Files with the same name get as many parent directories as distinguish them. A
        source that is neither an accession nor a file, such as a DataFrame, gets None.
    """
    paths = {
        index: source
        for index, source in enumerate(sources)
        if isinstance(source, str | os.PathLike) and not geo.accession(source)
    }
    labels = files.label_paths(
        paths.values(), shorten=lambda file: files.get_stem(file).removesuffix("_series_matrix")
    )
    names = dict(zip(paths, labels, strict=True))
    return [names.get(index) or geo.accession(source) for index, source in enumerate(sources)]


def _is_unset(option: object) -> bool:
    """Return whether `option` is None or "", which is how a notebook parameter is left out."""
    return option is None or (isinstance(option, str) and not option)


def _apply_groups(study: Study, groups: tables.TableLike | pd.Series | None) -> Study:
    """Assign `groups` to `study` if the option is set."""
    return study if groups is None or _is_unset(groups) else study.assign_groups(groups)


def _read_source(
    source: Any, source_name: str, sample_names: Collection[str]
) -> tuple[expression.Matrix, pd.DataFrame, pd.DataFrame | None]:
    """Return the measurements, the sample labels, and any platform annotation in `source`."""
    labels, platform = getattr(source, "obs", None), None
    if geo.is_record(source):
        record = geo.read_record(source)
        labels = record.samples
        matrix = expression.split_matrix(record.table, source_name, samples=labels.index)
        if record.platform is not None:
            platform = select_gene_columns(record.platform, source_name)
    else:
        matrix = expression.read_matrix(source, samples=sample_names)
    sample_table = labels if isinstance(labels, pd.DataFrame) else pd.DataFrame()
    return matrix, sample_table.reindex(matrix.values.columns.rename("sample")), platform


def _list_identifier_columns(
    matrix: expression.Matrix, platform: pd.DataFrame | None, source_name: str
) -> list[pd.Series]:
    """List the columns that may identify each row's gene, in order of preference."""
    ids = matrix.values.index
    if platform is not None:
        return [column for _, column in annotate_probes(ids, platform, source_name).items()]
    # A numeric column, such as gene lengths, would match Entrez ids by chance.
    return [pd.Series(ids)] + [
        column
        for label, column in matrix.annotation.reset_index(drop=True).items()
        if (label and expression.names_features(label)) or not tables.looks_numeric(column)
    ]
