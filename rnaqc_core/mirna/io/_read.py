"""Read a study's arrays into aligned tables."""

import os
import re
from collections.abc import Iterable, Sequence
from dataclasses import replace
from pathlib import Path
from typing import Any

import pandas as pd

from rnaqc_core import geo, tables
from rnaqc_core.errors import InputError, LimitError, format_items, warn
from rnaqc_core.mirna._arrays import Arrays
from rnaqc_core.mirna.io._assemble import assemble_arrays
from rnaqc_core.mirna.io._scanner_file import COLUMNS, SIMULATED_PROTOCOL
from rnaqc_core.mirna.io._sources import resolve_source
from rnaqc_core.typing import PathLike

type Source = tables.TableLike | Sequence[PathLike]
type ArraysLike = Arrays | Source

_MAX_ARRAY_COUNT = 10_000
_SERIES_PATTERN = re.compile(r"(GSE\d+)(?:-GPL\d+|_RAW(?:\.tar)?)?")
# The prefix keeps an extra column named "total" or "row" from replacing that role.
_EXTRA_ROLE_PREFIX = "extra "
# Parsing releases the GIL, but is I/O-bound beyond this number of threads.
_MAX_THREAD_COUNT = 8


def read(
    source: Source,
    *,
    folder: PathLike | None = None,
    group: str | None = None,
    extra: Iterable[str] = (),
    jobs: int | None = None,
) -> Arrays:
    """Read Agilent microRNA arrays: Feature Extraction or GeneView files, gzipped or not.

    Features are matched between files by their identity, never by row order. A substitute for a
    missing column is reported in a warning and in ``notes``.

    Parameters
    ----------
    source
        A targets table (see :func:`read_targets`), a directory, an archive, a GEO series accession,
        or array files, perhaps with their targets table. A directory's ``targets`` file is used
        if it has one.
    folder
        The directory, archive or accession with a targets table's files. The default is the
        table's directory.
    group
        The column of the targets, or the GEO characteristic, that holds the groups.
    extra
        Further numeric columns to keep per feature, such as ``"gBGUsed"``.
    jobs
        How many files to parse at once; the default is one per core.

    Returns
    -------
    Arrays
        The raw measurements, with every table aligned to the targets.

    Raises
    ------
    InputError
        For a missing, corrupt or truncated file, another kind of array, or mixed designs.

    Examples
    --------
    >>> import tempfile
    >>> from rnaqc_core import mirna
    >>> with tempfile.TemporaryDirectory() as directory:
    ...     targets = mirna.write_arrays(mirna.simulate_example(), directory)
    ...     arrays = mirna.read(targets)
    >>> arrays
    <targets.tsv (simulated): 8 arrays in 2 group(s), 799 miRNAs, 13,737 features>
    """
    if jobs is not None and jobs < 1:
        raise InputError(f"jobs must be at least 1, got {jobs}")
    thread_count = jobs or min(os.process_cpu_count() or 1, _MAX_THREAD_COUNT)
    if isinstance(source, list | tuple) and len(source) == 1:
        source = source[0]
    name = geo.accession(source) or Path(tables.name_of(source, "")).name or "your arrays"
    extra = [extra] if isinstance(extra, str) else list(extra)
    with resolve_source(source, directory=folder, group=group) as study:
        if len(study.paths) > _MAX_ARRAY_COUNT:
            raise LimitError(
                f"{name}: {len(study.paths):,} arrays exceed the limit of {_MAX_ARRAY_COUNT:,}"
            )
        columns = {**COLUMNS, **{_EXTRA_ROLE_PREFIX + column: (column,) for column in extra}}
        arrays, sources = assemble_arrays(study.paths, study.targets.table, columns, thread_count)
        if "intensity" in sources and sources["intensity"].str.casefold().nunique() > 1:
            # Means on some arrays and medians on others would create a batch effect.
            del arrays
            columns["intensity"] = COLUMNS["intensity"][::-1]
            arrays, sources = assemble_arrays(
                study.paths, study.targets.table, columns, thread_count
            )

    for column in extra:
        if column not in arrays.extra:
            raise InputError(
                f"{_find_file_without(sources, _EXTRA_ROLE_PREFIX + column)}: no column {column}"
            )
    if arrays.total is None and arrays.intensity is None:
        raise InputError(
            f"{_find_file_without(sources, 'total')} has no gTotalGeneSignal and "
            f"{_find_file_without(sources, 'intensity')} has no feature signal, "
            "so no method applies to all files"
        )
    substitutions, column_notes = _describe_substitutions(sources), _describe_fallback(sources)
    notes = (*study.notes, *substitutions, *column_notes, *arrays.notes)
    for note in notes:
        warn(note)
    is_simulated = SIMULATED_PROTOCOL in list(arrays.scanner.get("Protocol_Name", ()))
    return replace(
        arrays,
        name=f"{name} (simulated)" if is_simulated else name,
        notes=notes,
        first_file_without={
            role: _find_file_without(sources, role)
            for role in ("total", "intensity")
            if getattr(arrays, role) is None
        },
        is_simulated=is_simulated,
        geo_series=_find_geo_series(source, folder),
        group_column=study.targets.group_column,
        subject_column=study.targets.subject_column,
        substitutions=tuple(substitutions),
    )


def as_arrays(source: ArraysLike, **read_options: Any) -> Arrays:
    """Return `source` if it has been read already, and read it otherwise."""
    if not isinstance(source, Arrays):
        return read(source, **read_options)
    if read_options:
        raise InputError(f"unexpected arguments for Arrays: {format_items(read_options)}")
    return source


def _find_geo_series(*sources: object) -> str | None:
    """Return the series if one of `sources` is its accession, or is named as GEO's raw archive."""
    names = (geo.accession(source) or Path(tables.name_of(source, "")).name for source in sources)
    return next((match[1] for match in map(_SERIES_PATTERN.fullmatch, names) if match), None)


def _describe_substitutions(sources: pd.DataFrame) -> list[str]:
    """Report each substitute for a missing column, given the column names (files x roles)."""
    if "probe" not in sources:  # GeneView files have a fixed set of columns
        return []
    keys = sources.fillna("").reindex(columns=list(COLUMNS), fill_value="").map(tables.column_key)
    notes = [
        f"{COLUMNS[role][1]} stands in for {COLUMNS[role][0]} in {_format_files(is_affected)}"
        for role in ("intensity", "mirna")
        if (is_affected := keys[role] == tables.column_key(COLUMNS[role][1])).any()
    ]
    if (is_affected := _is_missing(sources, "detected")).any():
        notes.append(
            "comparison with the negative controls stands in for gIsGeneDetected, "
            f"missing in {_format_files(is_affected)}"
        )
    return notes


def _describe_fallback(sources: pd.DataFrame) -> list[str]:
    """Report Feature Extraction files without raw signal, which change the default method."""
    if "probe" not in sources or not (is_affected := _is_missing(sources, "intensity")).any():
        return []
    return [
        f"gMeanSignal and gMedianSignal are missing in {_format_files(is_affected)}, "
        "so the default method is quantile"
    ]


def _format_files(is_affected: pd.Series) -> str:
    """Format the names of the files that `is_affected` marks."""
    if is_affected.all() and len(is_affected) > 1:
        return "all files"
    return format_items(is_affected.index[is_affected])


def _is_missing(sources: pd.DataFrame, role: str) -> pd.Series:
    """Mark the files without a column for `role`."""
    return sources.reindex(columns=[role])[role].isna()


def _find_file_without(sources: pd.DataFrame, role: str) -> str:
    """Return the name of the first file without a column for `role`."""
    return str(_is_missing(sources, role).idxmax())
