"""Parse scanner files in parallel, and combine them into one table for each role."""

from collections.abc import Mapping, Sequence
from concurrent.futures import ThreadPoolExecutor
from contextlib import suppress
from dataclasses import dataclass, replace
from pathlib import Path

import numpy as np
import pandas as pd
from numpy.typing import ArrayLike, NDArray

from rnaqc_core import files
from rnaqc_core.errors import InputError, format_items
from rnaqc_core.mirna._arrays import Arrays
from rnaqc_core.mirna.io._array_design import Layout
from rnaqc_core.mirna.io._scanner_file import (
    COLUMNS,
    FLAG_STATISTICS,
    ScannerFile,
    parse_scanner_file,
)
from rnaqc_core.typing import Float64Array

_GENE_ROLES = ("total", "detected")
_MAX_SIGNAL = 1e15


@dataclass(frozen=True)
class _FileValues:
    """One file's values in the layout's order, its header, and the column name of each role."""

    values: Mapping[str, Float64Array]
    statistics: Mapping[str, str]
    sources: Mapping[str, str]
    has_renamed_genes: bool


def assemble_arrays(
    paths: Sequence[Path],
    targets: pd.DataFrame,
    columns: Mapping[str, Sequence[str]],
    thread_count: int,
) -> tuple[Arrays, pd.DataFrame]:
    """Parse the files into one table per role, and return the column names used, files x roles.

    A role of `columns` that is not in ``COLUMNS`` is stored in ``Arrays.extra``.
    """
    layout = Layout.from_file(parse_scanner_file(paths[0], columns))
    features = layout.features
    genes = features.drop_duplicates("mirna")
    gene_rows = genes.index.to_numpy()

    def read_file(path: Path) -> _FileValues:
        file = layout.file if path is paths[0] else parse_scanner_file(path, columns)
        return _extract_values(file, layout, gene_rows)

    matrices: dict[str, Float64Array] = {}
    records = []
    with ThreadPoolExecutor(thread_count) as pool:
        for file_index, file_values in enumerate(pool.map(read_file, paths)):
            if file_index == 0:
                matrices = {
                    role: np.empty((len(paths), len(row)))
                    for role, row in file_values.values.items()
                }
            matrices = {
                role: matrix for role, matrix in matrices.items() if role in file_values.values
            }
            for role, matrix in matrices.items():
                matrix[file_index] = file_values.values[role]
            records.append(replace(file_values, values={}))

    gene_index, has_probes = pd.Index(genes["mirna"]), "probe" in features
    feature_index = features.set_index(["mirna", "probe"] if has_probes else "mirna").index
    frames = {}
    for role, matrix in matrices.items():
        index = gene_index if role in _GENE_ROLES else feature_index
        frames[role] = pd.DataFrame(matrix.T, index, targets.index, copy=False)
    control_type = pd.Series(np.sign(genes["control"].to_numpy()), gene_index, name="control_type")
    if control_type.all():
        raise InputError(f"{paths[0]}: it lists only controls (no ControlType is 0)")

    names = files.label_paths(paths)
    renamed_files = [
        name for name, record in zip(names, records, strict=True) if record.has_renamed_genes
    ]
    arrays = Arrays(
        targets=targets,
        control_type=control_type,
        total=frames.get("total"),
        detected=frames["detected"] > 0 if "detected" in frames else None,
        intensity=frames.get("intensity") if has_probes else None,
        positions=features[["row", "col"]] if {"row", "col"} <= set(features) else None,
        scanner=_tabulate_headers([record.statistics for record in records], targets.index),
        extra={columns[role][0]: frames[role] for role in frames if role not in COLUMNS},
        notes=_build_notes(frames, renamed_files, paths[0]),
        paths=tuple(paths),
    )
    return arrays, pd.DataFrame([record.sources for record in records], index=names)


def _extract_values(file: ScannerFile, layout: Layout, gene_rows: NDArray[np.intp]) -> _FileValues:
    """Take the signal columns of `file` in the order of `layout`, and count its flags."""
    rows, has_renamed_genes = layout.match_rows(file)
    values, statistics = {}, dict(file.header)
    for role in file.sources:
        if role in FLAG_STATISTICS:
            statistics[FLAG_STATISTICS[role]] = str(100 * (file.table[role].to_numpy() > 0).mean())
        elif role in (*_GENE_ROLES, "intensity") or role not in COLUMNS:
            row_indices = rows[gene_rows] if role in _GENE_ROLES else rows
            column = file.table[role].to_numpy()[row_indices].astype(float, copy=False)
            # Out-of-range values, and raw intensities that are not positive, count as missing.
            is_invalid = (np.abs(column) > _MAX_SIGNAL) | ((column <= 0) & (role == "intensity"))
            column[is_invalid] = np.nan
            if not np.isnan(column).all():
                values[role] = column
    sources = {
        role: name
        for role, name in file.sources.items()
        if role in values or role in ("mirna", "probe")
    }
    return _FileValues(values, statistics, sources, has_renamed_genes)


def _tabulate_headers(statistics: Sequence[Mapping[str, str]], samples: pd.Index) -> pd.DataFrame:
    """Tabulate the files' headers, with numbers as numbers, but barcodes and versions as text."""
    columns: dict[str, ArrayLike] = {}
    for name in dict.fromkeys(name for record in statistics for name in record):
        columns[name] = cells = [record.get(name, "") for record in statistics]
        if not name.startswith(("FeatureExtractor_", "Grid_Name")):
            with suppress(ValueError):
                columns[name] = np.array([cell or "nan" for cell in cells], dtype=float)
    return pd.DataFrame(columns, index=samples)


def _build_notes(
    frames: Mapping[str, pd.DataFrame], renamed_files: Sequence[str], first_path: Path
) -> tuple[str, ...]:
    """Report the files with other gene names than `first_path`, and missing values."""
    notes = []
    if renamed_files:
        notes.append(
            f"{format_items(renamed_files)}: some probes have other gene names than in "
            f"{first_path.name}, whose names are used"
        )
    for role in ("intensity", "total"):
        if role not in frames:
            continue
        if (missing_counts := np.isnan(frames[role].to_numpy()).sum(axis=0)).any():
            notes.append(
                f"{format_items(frames[role].columns[missing_counts > 0])}: "
                f"{missing_counts.sum():,} values of {COLUMNS[role][0]} are blank or impossible, "
                "and are treated as missing"
            )
    return tuple(notes)
