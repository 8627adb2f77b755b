"""qPCR results as a table of genes by samples, or as a workbook with one such table per plate."""

from collections.abc import Collection

import pandas as pd

from rnaqc_core import expression, tables
from rnaqc_core.errors import InputError, warn
from rnaqc_core.validation.qpcr._scale import RAW_CQ_MEDIAN

#: The words with which instruments and people mark a reaction without a Cq.
UNDETECTED_PATTERN = (
    r"(?i)undet\w*\.?|not[ _]detected|n\.?d\.?|no[ _]?(c[qtp]|amp)|neg(ative)?|>\s*[\d.,]+"
)
#: Keys of the names of a column that identifies the plate.
PLATE_COLUMNS = (
    *(
        noun + suffix
        for noun in ("plate", "qpcrplate", "pcrplate", "run", "experiment", "file")
        for suffix in ("", "id", "name", "no", "nr", "num", "number", "barcode")
    ),
    "barcode",
)
_MAX_ROUNDING_ERROR = 0.01
# A number that no instrument gives, to carry "not detected" through the reading of a matrix.
_UNDETECTED_SENTINEL = -1e30


def read_wide(source: tables.TableLike, name: str, samples: Collection[str]) -> pd.DataFrame:
    """Return the `plate`, `sample`, `target` and `value` of every filled cell."""
    if isinstance(source, pd.DataFrame):
        table = source if isinstance(source.index, pd.RangeIndex) else source.reset_index()
        return _read_plates(tables.read_table(table), name, samples)
    texts = tables.read_texts(source)
    largest_sheet = tables.find_largest_sheet(texts)
    plates = {}
    for sheet, text in texts.items():
        label = f"{name}, sheet {sheet!r}" if len(texts) > 1 else name
        try:
            table = tables.parse_table(text, label, separator="\t" if sheet else None)
            wells = _read_plates(table, label, samples)
            plates[sheet] = wells.assign(plate=f"{sheet}:" + wells["plate"])
        except InputError:
            if tables.has_same_layout(text, texts[largest_sheet]):
                raise
    used_sheets = [
        sheet
        for sheet in plates
        if sheet == largest_sheet or _is_additional_plate(plates[sheet], plates[largest_sheet])
    ]
    if len(texts) > 1:
        warn(f"{name}: {tables.describe_sheets(used_sheets, texts)}")
    return pd.concat(plates[sheet] for sheet in used_sheets)


def _read_plates(table: pd.DataFrame, name: str, samples: Collection[str]) -> pd.DataFrame:
    """Convert one sheet to wells, split by its plate column if it has one."""
    label = tables.find_column(table, PLATE_COLUMNS)
    if label is None or label in samples or not table.columns.is_unique or table.empty:
        return _melt_table(table, name, samples).assign(plate="")
    plates = table.drop(columns=label).groupby(table[label].ffill().fillna(""), sort=False)
    return pd.concat(
        _melt_table(rows, name, samples).assign(plate=str(plate)) for plate, rows in plates
    )


def _melt_table(table: pd.DataFrame, name: str, samples: Collection[str]) -> pd.DataFrame:
    """Convert a table of genes by samples to one row per filled cell."""
    for index in range(1, table.shape[1]):
        cells = table.iloc[:, index]
        encoded_cells = cells.mask(
            cells.str.fullmatch(UNDETECTED_PATTERN), str(_UNDETECTED_SENTINEL)
        )
        table.isetitem(index, encoded_cells.array)
    # A repeated sample name is a technical replicate, which the matrix reader would refuse.
    labels = table.columns.to_series()
    repeat_indices = labels.groupby(level=0).cumcount()
    table.columns = pd.Index([str(label) + "\0" * count for label, count in repeat_indices.items()])
    sample_labels = labels.unique()[
        [index >= 0 for index in tables.match_names(labels.unique(), samples)]
    ]
    values = expression.split_matrix(
        table, name, samples=table.columns[labels.isin(sample_labels)]
    ).values
    wells = values.rename_axis("target").melt(var_name="sample", ignore_index=False).reset_index()
    wells = wells.dropna(subset="value")
    return wells.assign(
        sample=wells["sample"].str.rstrip("\0"),
        value=wells["value"].mask(wells["value"] <= _UNDETECTED_SENTINEL / 2),
        is_cq=False,
    )


def _is_additional_plate(wells: pd.DataFrame, main_wells: pd.DataFrame) -> bool:
    """Test whether a sheet holds further reactions, and not numbers derived from `main_wells`."""
    is_raw, is_main_raw = (
        table["value"].median() >= RAW_CQ_MEDIAN for table in (wells, main_wells)
    )
    shares = {field: wells[field].isin(main_wells[field]).mean() for field in ("sample", "target")}
    is_related, is_repeat = max(shares.values()) > 0.5, min(shares.values()) > 0.5
    if is_repeat and is_raw:  # a repeated run, unless it holds the same means
        means, main_means = (
            table.groupby(["sample", "target"])["value"].mean() for table in (wells, main_wells)
        )
        is_repeat = (means - main_means).abs().median() < _MAX_ROUNDING_ERROR
    return bool(is_related and is_raw == is_main_raw and not is_repeat)
