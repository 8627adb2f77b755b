"""Choose each method's input from the arguments of `assess` and the sheet's file columns."""

import pandas as pd

from rnaqc_core import tables
from rnaqc_core.errors import InputError, format_items, warn
from rnaqc_core.study.io._paths import resolve_entries
from rnaqc_core.study.io._read import RESERVED_COLUMNS, Sheet
from rnaqc_core.typing import PathLike


def select_array_source(sheet: Sheet, override: PathLike | None) -> tables.TableLike | None:
    """Return `override`, else a targets table of the sheet's ``mirna_file`` column, else None."""
    if override or not sheet.list_paths("mirna_file"):
        return override or None
    rows = sheet.cells.dropna(subset="mirna_file")
    targets = pd.DataFrame({"file": rows["mirna_file"], "group": rows.get("group", "NA")})
    name_index = tables.find_sample_column(rows, (), sheet.name, skip=RESERVED_COLUMNS)
    if name_index is not None and (names := rows.iloc[:, name_index]).is_unique:
        targets["sample"] = names
    return targets.fillna({"group": "NA"})


def select_expression_source[Source](sheet: Sheet, override: Source) -> Source | str | None:
    """Return `override`, else the path in the sheet's ``expression_file`` column, else None."""
    paths = sheet.list_paths("expression_file")
    if override is None or (isinstance(override, str) and not override):
        if len(paths) > 1:
            raise InputError(
                f"{sheet.name}: expression_file must name one expression table, got "
                f"{format_items(paths)}"
            )
        return paths[0] if paths else None
    label = tables.name_of(override, "the expression table that was given")
    if paths and not any(resolve_entries(paths, [label], sheet.directory).values()):
        warn(f"{sheet.name}: names {format_items(paths)}, and {label} is used instead")
    return override
