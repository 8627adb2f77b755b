"""One row of log2 expression per gene, named as the qPCR table names it."""

from collections.abc import Collection
from dataclasses import dataclass

import numpy as np
import pandas as pd

from rnaqc_core import expression, files, geo, tables
from rnaqc_core.errors import InputError, format_items
from rnaqc_core.validation._names import compute_name_keys, find_case_variants

_MIN_PRESENT_READS = 10
_MIN_SCALING_GENES = 100

_CALL_VALUES = {"p": 1.0, "present": 1.0, "true": 1.0, "yes": 1.0, "1": 1.0, "1.0": 1.0}
_CALL_VALUES |= dict.fromkeys(["m", "marginal", "a", "absent", "false", "no", "0", "0.0"], 0.0)
_SYMBOL_COLUMNS = ("genesymbol", "symbol", "genename", "gene")


@dataclass(frozen=True)
class Genes:
    """The genes of an expression table.

    Attributes
    ----------
    levels
        log2 levels of the genes that can be scored.
    metadata, keys
        For every gene, the columns of `Experiment.genes` and its name's matching key.
    scale
        The scale that the values were read on.
    """

    levels: pd.DataFrame
    metadata: pd.DataFrame
    keys: pd.Index
    scale: str


def read_expression(source: object, samples: Collection[str]) -> expression.Matrix:
    """Read an expression table, or a GEO series matrix or SOFT file."""
    source = files.copy_pipe(source)
    if geo.is_record(source):
        return expression.split_matrix(geo.read_record(source).table, str(source), samples=samples)
    return expression.read_matrix(source, samples=samples)


def collect_annotation(
    matrix: expression.Matrix, annotation: tables.TableLike | None
) -> pd.DataFrame:
    """Return the columns that may name the genes of `matrix`, those of `annotation` first."""
    annotation_columns = matrix.annotation.reset_index(drop=True)
    if annotation is None:
        return annotation_columns
    external_columns = _read_annotation(files.copy_pipe(annotation), matrix.values.index)
    return pd.concat([external_columns, annotation_columns], axis="columns")


def find_table_case_variants(ids: pd.Index, annotation_columns: pd.DataFrame) -> frozenset[str]:
    """Return in lower case the identifiers and symbols that the table has in several cases."""
    symbols = (
        cells for label, cells in annotation_columns.items() if expression.names_features(label)
    )
    return find_case_variants(ids).union(*map(find_case_variants, symbols))


def collect_genes(
    matrix: expression.Matrix,
    groups: pd.Series,
    targets: pd.Index,
    *,
    scale: str | None,
    annotation_columns: pd.DataFrame,
    case_sensitive: Collection[str],
    calls: tables.TableLike | None,
    name: str,
) -> Genes:
    """Convert the samples in `groups` to log2, name the rows, and keep each gene's highest row."""
    ids = matrix.values.index
    values = matrix.values[groups.index].reset_index(drop=True)
    scale = scale or matrix.scale or expression.detect_scale(values)
    # A gene that is expressed in the smallest group only must pass the count filter.
    min_group_size = max(2, int(groups.value_counts().min()))
    levels = expression.to_log2(values, scale, min_samples=min_group_size, name=name)
    if scale == "counts":
        levels = _scale_libraries(levels, values.loc[levels.index])

    names, keys = _choose_gene_names(ids, annotation_columns, targets, case_sensitive, name)
    metadata = pd.DataFrame({"gene": names, "id": ids})
    if calls is not None:
        metadata["present_calls"] = _count_present_calls(calls, ids, groups.index)
    elif scale == "counts":
        metadata["present_calls"] = (values >= _MIN_PRESENT_READS).sum(axis="columns")
    unique_probe_columns = [
        cells
        for label, cells in annotation_columns.items()
        if tables.column_key(label) == "uniqueprobe"
    ]
    if unique_probe_columns:
        metadata["unique_probe"] = unique_probe_columns[0].str.lower().map(_CALL_VALUES)
    elif ids.str.endswith("_at").mean() > 0.5:
        metadata["unique_probe"] = ~ids.str.contains("_[a-z]_at$")

    if keys.has_duplicates:
        mean_levels = levels.mean(axis="columns").reindex(metadata.index)
        sorted_rows = metadata.assign(key=keys, brightness=-mean_levels).sort_values(
            ["brightness", "id"]
        )
        metadata = metadata.loc[sorted_rows.drop_duplicates("key").index.sort_values()]
    scorable_rows = metadata.index.intersection(levels.index)
    levels = levels.loc[scorable_rows].set_axis(pd.Index(metadata.loc[scorable_rows, "gene"]))
    return Genes(levels, metadata.set_index("gene"), keys[metadata.index], scale)


def _scale_libraries(levels: pd.DataFrame, counts: pd.DataFrame) -> pd.DataFrame:
    """Scale libraries by the median of ratios, as DESeq does.

    In counts per million, a few abundant genes that rise make all the others seem to fall.
    """
    detected_levels = levels[(counts > 0).all(axis="columns")]
    ratios = detected_levels.sub(detected_levels.mean(axis="columns"), axis="index")
    return levels - ratios.median() if len(detected_levels) >= _MIN_SCALING_GENES else levels


def _choose_gene_names(
    ids: pd.Index,
    annotation_columns: pd.DataFrame,
    targets: pd.Index,
    case_sensitive: Collection[str],
    name: str,
) -> tuple[pd.Index, pd.Index]:
    """Choose the identifiers, or the annotation column, that names most of the qPCR targets."""
    target_keys = compute_name_keys(targets, case_sensitive)
    best_names, best_keys = ids, compute_name_keys(ids, case_sensitive)
    best_count = target_keys.isin(best_keys).sum()
    # Symbols first, so that they win a tie with a column of aliases.
    columns = sorted(
        annotation_columns.items(),
        key=lambda item: tables.column_key(item[0]) not in _SYMBOL_COLUMNS,
    )
    for label, cells in columns:
        if best_count == len(target_keys):
            break
        text = cells.astype("str").str.replace("///.*", "", regex=True)
        text = text.str.rstrip().str.removesuffix(".0")
        is_unnamed = text.isna() | text.str.lower().isin([*tables.MISSING, "---"])
        names = pd.Index(text.mask(is_unnamed, pd.Series(ids)))
        if tables.column_key(label) in _SYMBOL_COLUMNS:
            names = tables.restore_gene_symbols(names, name)
        if (
            match_count := target_keys.isin(keys := compute_name_keys(names, case_sensitive)).sum()
        ) > best_count:
            best_names, best_keys, best_count = names, keys, match_count
    return best_names, best_keys


def _read_aligned_table(source: tables.TableLike, ids: pd.Index, name: str) -> pd.DataFrame:
    """Read a table whose first column holds identifiers, with its rows in the order of `ids`."""
    if isinstance(source, pd.DataFrame) and not isinstance(source.index, pd.RangeIndex):
        source = source.reset_index()
    table = tables.read_table(source)
    case_sensitive = find_case_variants(ids) | find_case_variants(table.iloc[:, 0])
    row_keys, id_keys = (
        compute_name_keys(table.iloc[:, 0], case_sensitive),
        compute_name_keys(ids, case_sensitive),
    )
    if not id_keys.isin(row_keys).any():
        raise InputError(
            f"{name}: its first column ({format_items(table.iloc[:, 0], max_items=3)}) has none "
            f"of the expression table's identifiers ({format_items(ids, max_items=3)})"
        )
    table = table.iloc[:, 1:].set_axis(row_keys)[~row_keys.duplicated()]
    return table.reindex(id_keys).reset_index(drop=True)


def _read_annotation(source: tables.TableLike, ids: pd.Index) -> pd.DataFrame:
    """Read an annotation table or a GEO platform, with its rows in the order of `ids`."""
    table = geo.read_platform(source)[0].reset_index(drop=True) if geo.is_record(source) else source
    return _read_aligned_table(table, ids, tables.name_of(source, "the annotation"))


def _count_present_calls(source: tables.TableLike, ids: pd.Index, samples: pd.Index) -> pd.Series:
    """Count for each of `ids` the `samples` whose detection call is present."""
    name = tables.name_of(source, "the detection calls")
    table = _read_aligned_table(source, ids, name)
    column_indices = np.array(tables.match_names(samples, table.columns))
    if len(missing_samples := samples[column_indices < 0]):
        raise InputError(f"{name}: has no calls for the samples {format_items(missing_samples)}")
    table = table.iloc[:, column_indices]
    codes, words = pd.factorize(pd.concat([cells for _, cells in table.items()]))
    if invalid_words := [word for word in words if word.lower() not in _CALL_VALUES]:
        raise InputError(
            f"{name}: a call must be P, M or A (or 1 or 0), got {format_items(invalid_words)}"
        )
    call_values = np.array([*(_CALL_VALUES[word.lower()] for word in words), np.nan])
    calls = pd.DataFrame(call_values[codes].reshape(table.shape, order="F"))
    return calls.sum(axis="columns", min_count=1)
