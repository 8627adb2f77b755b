"""A workbook with several sheets, which may partition the genes or the samples of one table."""

import re
from collections.abc import Collection, Mapping
from dataclasses import replace

import numpy as np
import pandas as pd

from rnaqc_core import tables
from rnaqc_core.errors import InputError, NoSamplesError, warn
from rnaqc_core.expression._column_labels import strip_measure_affix
from rnaqc_core.expression._matrix import Matrix, split_matrix
from rnaqc_core.expression._row_statistics import detect_statistic_columns
from rnaqc_core.expression._scale import detect_scale

_MIN_LEVEL_CORRELATION = 0.5
_SCALE_PREFERENCE = ("counts", "linear", "log")
# Words in a sheet name that indicate a normalisation or transformation of its values.
_TRANSFORMATION = re.compile(r"(?i)tpm|[fr]pkm|cpm|norm(?!al\b|ox)|log|vst|corrected|scaled")


def parse_workbook(
    texts: Mapping[str, str], name: str, *, missing: Collection[str], samples: Collection[str]
) -> Matrix:
    """Parse the tab-separated `texts` of a workbook's sheets, and merge those of one table.

    The main sheet is the one that matches the most `samples`, and then has the most values.
    """
    largest_sheet = tables.find_largest_sheet(texts)
    matrices, errors = {}, {}
    for sheet, text in texts.items():
        label = f"{name}, sheet {sheet!r}"
        try:
            table = tables.parse_table(text, label, numeric=True, separator="\t")
            matrices[sheet] = split_matrix(table, label, missing=missing, samples=samples)
        except InputError as error:
            errors[sheet] = error

    def rank_sheet(sheet: str) -> tuple[int, int]:
        values = matrices[sheet].values
        return sum(index >= 0 for index in tables.match_names(values.columns, samples)), values.size

    main_sheet = max(matrices, key=rank_sheet, default=largest_sheet)
    # Skip sheets of notes, designs or test results, but raise the error of a sheet of data.
    for sheet, cause in errors.items():
        is_data = sheet == largest_sheet or tables.has_same_layout(texts[sheet], texts[main_sheet])
        if sheet == main_sheet or (is_data and not isinstance(cause, NoSamplesError)):
            raise cause
    matrix = _merge_sheets(matrices, main_sheet, name)
    warn(f"{name}: {tables.describe_sheets(matrix.sheets, texts)}")
    return matrix


def _merge_sheets(sheets: Mapping[str, Matrix], main_sheet: str, name: str) -> Matrix:
    """Merge `main_sheet` with the other sheets of the same table.

    A sheet on the same scale is merged if it adds genes for the same samples, or samples for the
    same genes. Summaries, test results and other versions of the table are skipped. Among versions,
    counts are preferred to linear signal, and linear signal to log values.

    Raises
    ------
    InputError
        If two sheets on one scale have different values for the same genes and samples.
    """
    scales = {sheet: detect_scale(matrix.values) for sheet, matrix in sheets.items()}
    version_sheets = [
        sheet for sheet in sheets if _is_version_of(sheets[sheet], sheets[main_sheet])
    ]
    main_sheet = min(
        [main_sheet, *version_sheets],
        key=lambda sheet: (
            _SCALE_PREFERENCE.index(scales[sheet]),
            bool(_list_transformations(sheet)),
        ),
    )
    merged, used_sheets = sheets[main_sheet], [main_sheet]
    for sheet, matrix in sheets.items():
        if (
            sheet == main_sheet
            or scales[sheet] != scales[main_sheet]
            or _list_transformations(sheet) != _list_transformations(main_sheet)
        ):
            continue
        gene_overlap, sample_overlap = _measure_overlap(matrix, merged)
        if gene_overlap < 0.5 and sample_overlap == 1:
            if not np.array_equal(matrix.values, merged.values, equal_nan=True):
                merged, used_sheets = _append_genes(merged, matrix), [*used_sheets, sheet]
        elif gene_overlap >= 0.5 and _has_similar_levels(matrix.values, merged.values):
            if not _has_equal_values(matrix.values, merged.values):
                raise InputError(
                    f"{name}: the sheets {main_sheet!r} and {sheet!r} have different values for "
                    "the same genes and samples; give each sample a unique name, or save one sheet "
                    "as a separate file"
                )
            extended = _append_samples(merged, matrix)
            is_sample = ~detect_statistic_columns(extended.values)
            if not extended.values.columns[is_sample].isin(merged.values.columns).all():
                merged, used_sheets = extended, [*used_sheets, sheet]

    ordered_sheets = [sheet for sheet in sheets if sheet in used_sheets]
    columns = dict.fromkeys(
        label for sheet in ordered_sheets for label in sheets[sheet].values.columns
    )
    notes = dict.fromkeys(note for sheet in ordered_sheets for note in sheets[sheet].notes)
    return replace(
        merged,
        values=merged.values[list(columns)],
        notes=tuple(notes),
        sheets=tuple(ordered_sheets),
    )


def _list_transformations(sheet: str) -> set[str]:
    return set(_TRANSFORMATION.findall(sheet.lower()))


def _has_similar_levels(first: pd.DataFrame, second: pd.DataFrame) -> bool:
    """Return whether gene levels correlate or have similar quartiles, unlike fold changes."""
    medians = [_make_index_unique(table).median(axis="columns") for table in (first, second)]
    levels = pd.concat(medians, axis="columns").dropna()
    if levels.rank().corr().to_numpy()[0, 1] > _MIN_LEVEL_CORRELATION:
        return True
    quartiles, other_quartiles = (np.nanquantile(table, [0.25, 0.75]) for table in (first, second))
    return bool(np.abs(quartiles - other_quartiles).max() < np.ptp(other_quartiles) / 4)


def _measure_overlap(matrix: Matrix, other: Matrix) -> tuple[float, float]:
    """Return the fractions of the genes and of the samples of `matrix` that are in `other`."""
    samples, other_samples = (
        operand.values.columns.map(strip_measure_affix) for operand in (matrix, other)
    )
    return matrix.values.index.isin(other.values.index).mean(), samples.isin(other_samples).mean()


def _is_version_of(matrix: Matrix, other: Matrix) -> bool:
    """Return whether `matrix` has all samples and at least half of the genes of `other`."""
    gene_overlap, sample_overlap = _measure_overlap(other, matrix)
    return gene_overlap >= 0.5 and sample_overlap == 1


def _make_index_unique(table: pd.DataFrame) -> pd.DataFrame:
    """Add an index level that numbers the rows of each gene."""
    return table.set_index(table.groupby(level=0).cumcount().to_numpy(), append=True)


def _has_equal_values(first: pd.DataFrame, second: pd.DataFrame) -> bool:
    first, second = (
        _make_index_unique(table).rename(columns=strip_measure_affix) for table in (first, second)
    )
    first, second = first.align(second, join="inner")
    return np.allclose(first, second, equal_nan=True)


def _append_genes(matrix: Matrix, other: Matrix) -> Matrix:
    return replace(
        matrix,
        values=pd.concat([matrix.values, other.values]),
        annotation=pd.concat([matrix.annotation, other.annotation]),
    )


def _append_samples(matrix: Matrix, other: Matrix) -> Matrix:
    new_samples = other.values.drop(columns=matrix.values.columns, errors="ignore")
    values = pd.concat(
        [_make_index_unique(matrix.values), _make_index_unique(new_samples)], axis="columns"
    )
    annotation = pd.concat(
        [_make_index_unique(matrix.annotation), _make_index_unique(other.annotation)]
    )
    annotation = annotation[~annotation.index.duplicated()].reindex(values.index)
    return replace(matrix, values=values.droplevel(1), annotation=annotation.droplevel(1))
