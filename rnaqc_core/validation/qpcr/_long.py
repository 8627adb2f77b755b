"""qPCR results as a table with a row per well: instrument exports and plain long tables.

Exports of QuantStudio, SDS, CFX and LightCycler software differ in their preamble, sections and
column names, but each holds a table with a row per well, which is found by its header. Only the
wells' own Cq is read, never the software's means, ΔCq or fluorescence.
"""

import re
from collections.abc import Iterator
from itertools import takewhile

import numpy as np
import pandas as pd

from rnaqc_core import tables
from rnaqc_core.errors import InputError, format_items
from rnaqc_core.validation.qpcr._pasted import assign_pasted_plates
from rnaqc_core.validation.qpcr._wide import PLATE_COLUMNS, UNDETECTED_PATTERN

_WELL_CQ_COLUMNS = ("cq", "ct", "cp", "crt", "cqvalue", "ctvalue")
_CQ_COLUMNS = (*_WELL_CQ_COLUMNS, "ctmean", "cqmean", "meanct", "meancq")
_DELTA_COLUMNS = ("deltacq", "deltact", "δcq", "δct", "dcq", "dct", "deltactmean", "deltacqmean")
_QUANTITY_COLUMNS = ("value", "expression", "level", "rq", "relativequantity", "quantity")
_VALUE_PREFERENCES = {
    "cq": (*_CQ_COLUMNS, *_DELTA_COLUMNS, *_QUANTITY_COLUMNS),
    "delta": (*_DELTA_COLUMNS, *_CQ_COLUMNS, *_QUANTITY_COLUMNS),
    "quantity": (*_QUANTITY_COLUMNS, *_CQ_COLUMNS, *_DELTA_COLUMNS),
}
#: Keys of the names of the well, sample and target columns, in order of preference.
WELL_COLUMNS = ("wellposition", "pos", "position", "well")
SAMPLE_COLUMNS = ("samplename", "sample", "sampleid", "samples")
TARGET_COLUMNS = (
    "targetname",
    "target",
    "detector",
    "detectorname",
    "gene",
    "genename",
    "genesymbol",
)
_FIELD_COLUMNS = {
    "well": WELL_COLUMNS,
    "sample": (*SAMPLE_COLUMNS, "name"),
    "target": (*TARGET_COLUMNS, "symbol", "geneid", "assay", "assayname", "primer"),
    "dye": ("fluor", "reporter", "dye"),
    "plate": PLATE_COLUMNS,
    "task": ("task", "content", "sampletype"),
    "call": ("call",),
    "omit": ("omit", "omitted", "exclude", "excluded"),
    "include": ("include",),
}
_MIN_REPEATED_SHARE = 0.8


def read_long(source: tables.TableLike, name: str, prefer: str) -> pd.DataFrame | None:
    """Read the tables with a row per well, or return None if there is none."""
    if isinstance(source, pd.DataFrame):
        table = tables.read_table(source).fillna("")
        sheets = {"": [list(table.columns), *table.to_numpy().tolist()]}
    else:
        sheets = tables.read_sheets(source)
    headers = {
        (sheet, line): column_indices
        for sheet, rows in sheets.items()
        for line, column_indices in _find_headers(rows, prefer)
    }
    if not headers:
        return None
    preferences = _VALUE_PREFERENCES["cq" if prefer == "delta" else prefer]
    ranks = {
        (sheet, line): (
            _rank_value_column(sheets[sheet][line][column_indices["value"]], preferences),
            "well" not in column_indices,
        )
        for (sheet, line), column_indices in headers.items()
        if "value" in column_indices
    }
    if not ranks or (
        min(ranks.values())[0] == preferences.index("quantity") and prefer != "quantity"
    ):
        sheet, line = list(headers)[-1]
        header_text = format_items(filter(None, sheets[sheet][line]), max_items=10)
        raise InputError(
            f"{name}, line {line + 1}: no column of Cq values (or Ct, Cp) in {header_text}"
        )
    plates: dict[tuple[str, int], pd.DataFrame] = {}
    best_rank = min(ranks.values())
    # Of two tables of the same wells, the one with more columns comes first, and is kept.
    for key in sorted(
        ranks, key=lambda key: (ranks[key], "task" not in headers[key], -len(headers[key]))
    ):
        sheet, line = key
        end_line = min(
            (other_line for other, other_line in headers if other == sheet and other_line > line),
            default=None,
        )
        try:
            wells = _read_replicates(sheets[sheet][line:end_line], line + 1, headers[key], name)
        except InputError:
            if ranks[key] == best_rank:
                raise
            continue
        # Equally good tables are further plates. Others are the software's summaries of them,
        # unless they hold the Cq of other reactions.
        if ranks[key] == best_rank:
            is_plate = not any(_has_same_wells(wells, other) for other in plates.values())
        else:
            is_plate = _has_new_reactions(wells, pd.concat(plates.values()))
        if is_plate:
            plates[key] = wells.assign(plate=f"{sheet}:{line}:" + wells["plate"])
    return pd.concat(plates[key] for key in ranks if key in plates)


def _read_replicates(
    rows: list[list[str]], first_line: int, column_indices: dict[str, int], name: str
) -> pd.DataFrame:
    """Read a table whose technical replicates may be in separate columns, as Ct 1 and Ct 2."""
    value_key = _normalise_header(rows[0][column_indices["value"]])
    return pd.concat(
        _read_section(rows, first_line, column_indices | {"value": index}, name)
        for index, label in enumerate(rows[0])
        if _normalise_header(label) == value_key
    )


def _has_new_reactions(wells: pd.DataFrame, earlier_wells: pd.DataFrame) -> bool:
    """Test whether `wells` has the Cq of targets that `earlier_wells` lacks, for its samples."""
    is_new = wells["sample"].isin(earlier_wells["sample"].dropna()) & wells["target"].notna()
    is_new &= ~wells["target"].isin(earlier_wells["target"]) & wells["value"].notna()
    return bool(is_new.any() and wells["is_cq"].all() and earlier_wells["is_cq"].all())


def _rank_value_column(label: str, preferences: tuple[str, ...]) -> int:
    """Rank a column of values by `preferences`, with Cq, Ct and Cp ranked equally."""
    return preferences.index(
        _WELL_CQ_COLUMNS[0] if (key := _normalise_header(label)) in _WELL_CQ_COLUMNS else key
    )


def _has_same_wells(wells: pd.DataFrame, other_wells: pd.DataFrame) -> bool:
    """Test whether two tables list the same reactions, by the values of the detected ones."""
    reactions, other_reactions = (
        set(
            zip(
                *(table[field].fillna("") for field in ("well", "sample", "target")),
                table["value"].round(2),
                strict=True,
            )
        )
        for table in (wells.dropna(subset="value"), other_wells.dropna(subset="value"))
    )
    return len(reactions & other_reactions) > _MIN_REPEATED_SHARE * min(
        len(reactions), len(other_reactions)
    )


def _normalise_header(cell: str) -> str:
    """Convert a header cell to its column key, without any replicate number."""
    # Applied Biosystems software spells Ct with a Cyrillic letter, and ∆ is also a maths sign.
    key = tables.column_key(cell.replace("∆", "Δ")).replace("т", "t")
    return re.sub(r"^(c[qt])(rep|replicate)?\d$", r"\1", key)


def _find_headers(rows: list[list[str]], prefer: str) -> Iterator[tuple[int, dict[str, int]]]:
    """Yield the index of each row that heads a table of wells, and its fields' column indices."""
    for line, row in enumerate(rows):
        row_text = "".join(row[:40]).casefold()
        if not any(word in row_text for word in ("well", "pos", "sample", "name")):
            continue
        keys = [_normalise_header(cell) for cell in row]
        has_wells = any(key in keys for key in WELL_COLUMNS)
        preferences = _VALUE_PREFERENCES["cq" if has_wells and prefer == "delta" else prefer]
        column_indices = {
            field: keys.index(spelling)
            for field, spellings in (_FIELD_COLUMNS | {"value": preferences}).items()
            if (spelling := next((key for key in spellings if key in keys), None))
        }
        # Pos may also be a sample of a wide table, which has none of the other columns.
        is_plate = has_wells and bool(column_indices.keys() & {"sample", "value", "task"})
        if is_plate or {"sample", "target"} <= column_indices.keys():
            yield line, column_indices


def _read_section(
    rows: list[list[str]], first_line: int, column_indices: dict[str, int], name: str
) -> pd.DataFrame:
    """Convert the rows under the header ``rows[0]`` to wells; `first_line` is its line number."""
    header = rows[0]
    body = list(takewhile(lambda row: not (row and row[0][:1] + row[0][-1:] == "[]"), rows[1:]))
    # A footer row has a key and a value; a well has a position, a name and at least one more cell.
    min_cell_count = 3 if "well" in column_indices else 2
    well_rows = {
        line: row
        for line, row in enumerate(body, first_line + 1)
        if sum(map(bool, row)) >= min_cell_count and not row[0].startswith("#")
    }
    last_length, *other_lengths = [len(row) for row in reversed(well_rows.values())] or [0]
    # Some exports drop trailing empty cells, so only the shortest row counts as truncated.
    if (
        other_lengths
        and last_length <= column_indices["value"] + 1 < min(other_lengths)
        and max(well_rows) - first_line == len(body)
    ):
        raise InputError(f"{name}, line {max(well_rows)}: the file ends in the middle of a row")
    cells = pd.DataFrame(
        [
            [row[index] if index < len(row) else "" for index in column_indices.values()]
            for row in well_rows.values()
        ],
        index=pd.Index(well_rows, name="line"),
        columns=list(column_indices),
    )
    cells = cells.reindex(columns=[*_FIELD_COLUMNS, "value"]).astype("str").replace("", np.nan)
    if cells["target"].isna().all():
        cells["target"] = cells["dye"]
    # A merged cell is exported with its value in the first row only.
    has_plate_column = "plate" in column_indices
    plates = cells["plate"].ffill() if has_plate_column else assign_pasted_plates(cells, name)
    cells["plate"] = plates.astype("str").fillna("")
    is_omitted = cells["omit"].str.fullmatch("(?i)true|yes|y|1|x|wahr|vrai")
    is_omitted |= cells["include"].str.fullmatch("(?i)false|no|n|0|falsch|faux")
    is_filled = cells[["sample", "target", "value"]].notna().any(axis="columns")
    cells = cells[
        ~is_omitted & is_filled & cells[["well", "sample", "target"]].notna().any(axis="columns")
    ]
    if "well" not in column_indices:
        for field in ("sample", "target"):
            if (is_unnamed := cells[field].isna()).any():
                raise InputError(f"{name}, line {is_unnamed.idxmax()}: the {field} has no name")
    label = header[column_indices["value"]]
    is_undetected = cells["value"].str.fullmatch(UNDETECTED_PATTERN)
    is_invalid = cells["call"].str.fullmatch("(?i)invalid")
    is_undetected |= is_invalid | cells["call"].str.fullmatch("(?i)negative")
    value_texts = cells["value"].mask(is_undetected).rename(label)
    if _normalise_header(label) not in _QUANTITY_COLUMNS:
        value_texts = value_texts.str.replace(",", ".")  # a cycle number has no thousands
    values = tables.to_numbers(value_texts, name).replace([np.inf, -np.inf], np.nan)
    cells = cells.assign(
        value=values, is_cq=_normalise_header(label) in _CQ_COLUMNS, invalid=is_invalid
    )
    # Where a word marks the undetected wells, an empty cell is one that was lost or never run.
    return cells[is_undetected | cells["value"].notna()] if is_undetected.any() else cells
