"""Plate layouts, which name the sample and target of each well for exports that do not."""

import pandas as pd

from rnaqc_core import tables
from rnaqc_core.errors import InputError, format_items, warn
from rnaqc_core.validation.qpcr._long import SAMPLE_COLUMNS, TARGET_COLUMNS, WELL_COLUMNS


def apply_layout(wells: pd.DataFrame, layout: tables.TableLike, export_name: str) -> pd.DataFrame:
    """Take each well's sample, target or both from `layout`, and drop the wells that it lacks."""
    name = tables.name_of(layout, "the plate layout")
    table = tables.read_table(
        layout,
        required={"well": WELL_COLUMNS},
        optional={"sample": SAMPLE_COLUMNS, "target": TARGET_COLUMNS},
    )
    fields = [field for field in ("sample", "target") if field in table]
    if not fields:
        raise InputError(
            f"{name}: no column named sample or target in {format_items(table.columns)}"
        )
    table = table.set_index(tables.normalize_wells(table["well"]))
    if table.index.has_duplicates:
        repeated_wells = format_items(table.index[table.index.duplicated()])
        raise InputError(f"{name}: wells occur more than once: {repeated_wells}")
    is_listed = wells["well"].isin(table.index.dropna())
    if not is_listed.any():
        raise InputError(
            f"{name}: names none of the wells of {export_name}: {format_items(wells['well'])}"
        )
    if len(unlisted_wells := wells.loc[~is_listed & wells["value"].notna(), "well"]):
        warn(
            f"{export_name}: wells that are not in {name} are left out: "
            f"{format_items(unlisted_wells)}"
        )
    wells = wells[is_listed]
    if "target" in fields and wells["well"].duplicated().any():
        raise InputError(
            f"{export_name}: has several targets in a well, so {name} cannot name them"
        )
    return wells.assign(**{field: wells["well"].map(table[field]) for field in fields})
