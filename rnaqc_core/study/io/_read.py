"""Read a sample sheet: delimited text, a workbook or a DataFrame with one row per sample."""

import re
from collections.abc import Collection, Mapping, Sequence
from dataclasses import dataclass
from pathlib import Path, PureWindowsPath

import pandas as pd

from rnaqc_core import files, integrity, tables
from rnaqc_core.errors import InputError, format_items, warn
from rnaqc_core.typing import PathLike

_GROUP_LABELS = ("group", "condition", "treatment", "class")
# The optional columns other than the group, each with its alternative labels.
_OPTIONAL_COLUMNS = {
    "batch": ["plate", "processing batch", "batch id"],
    "rin": ["rna integrity number", "rin score", "rin value", "rine", "rqn"],
    "well": ["integrity well"],
    "integrity_sample": ["integrity name"],
    "expression_sample": ["expression name"],
    "integrity_file": ["chip file"],
    "expression_file": [],
    "mirna_file": ["array file"],
}
#: The columns with a fixed meaning, which are never used as the column of sample names.
RESERVED_COLUMNS = ("group", *_OPTIONAL_COLUMNS)
# The parameters of `assess` that name files, each with its equivalent column.
_FILE_COLUMNS = {"chips": "integrity_file", "expression": "expression_file", "arrays": "mirna_file"}
# The key in `DataFrame.attrs` under which `read_sheet` records the directory of its source.
_DIRECTORY_ATTRIBUTE = "sheet_directory"


@dataclass(frozen=True, eq=False)
class Sheet:
    """A parsed sample sheet, before its column of sample names is chosen.

    Attributes
    ----------
    cells
        All columns. Those of `RESERVED_COLUMNS` are renamed and parsed, and paths include
        `directory`.
    name
        The name of the sheet in messages.
    directory
        The directory of the sheet's file.
    inferred_columns
        The original label of each column that was inferred to be ``group`` or ``integrity_file``.
    """

    cells: pd.DataFrame
    name: str
    directory: Path
    inferred_columns: Mapping[str, str]

    def list_paths(self, column: str) -> list[str]:
        """List the distinct paths in a file `column`, which may be absent."""
        return list(self.cells[column].dropna().unique()) if column in self.cells else []

    def find_name_column(
        self, result_names: Collection[str] = (), *, skip: Collection[str] = ()
    ) -> int | None:
        """Return the index of the column that matches `result_names`, or is labelled as names."""
        return tables.find_sample_column(
            self.cells, result_names, self.name, skip=[*RESERVED_COLUMNS, *skip]
        )


def read_sheet(source: tables.TableLike) -> pd.DataFrame:
    """Read a sample sheet.

    Only the column ``sample`` is required. The optional columns are:

    - ``group`` and ``batch``;
    - ``rin``, which is used if there are no instrument files;
    - ``integrity_file``, ``expression_file`` and ``mirna_file``, relative to the sheet;
    - ``integrity_sample`` (or ``well``) and ``expression_sample``, for a sample that has another
      name in those files.

    Parameters
    ----------
    source
        The path of a delimited text file or a workbook, or a DataFrame.

    Returns
    -------
    pandas.DataFrame
        One row per sample, with those of the columns above that have values. Paths include the
        sheet's directory. Other columns are dropped with a warning.

    Raises
    ------
    InputError
        If there is no column of sample names, a sample has no name, or a RIN is not in [1, 10].

    Examples
    --------
    >>> read_sheet(pd.DataFrame({"Sample ID": ["a", "b"], "RINe": ["9,1", "4,5"]}))
      sample  rin
    0      a  9.1
    1      b  4.5
    """
    sheet = parse_sheet(source)
    samples = select_samples(sheet, [sheet.find_name_column()]).reset_index(drop=True)
    samples.attrs[_DIRECTORY_ATTRIBUTE] = str(sheet.directory)
    return samples


def list_named_files(source: tables.TableLike) -> dict[str, list[str]]:
    """List the files that a sample sheet names.

    Parameters
    ----------
    source
        The sheet, as for :func:`read_sheet`.

    Returns
    -------
    dict
        The paths, under the parameter of :func:`assess` that would override them: ``chips``,
        ``expression`` or ``arrays``. A sheet with RINs and no instrument files has an empty list
        under ``chips``.
    """
    sheet = parse_sheet(source)
    return {
        parameter: paths
        for parameter, column in _FILE_COLUMNS.items()
        if (paths := sheet.list_paths(column)) or (parameter == "chips" and "rin" in sheet.cells)
    }


def parse_sheet(source: tables.TableLike, chips: Sequence[PathLike] = ()) -> Sheet:
    """Parse all columns of a sheet; one that names any file in `chips` is ``integrity_file``."""
    name = tables.name_of(source, "the sample sheet")
    cells = tables.read_sample_table(source, {"group": _GROUP_LABELS, **_OPTIONAL_COLUMNS})
    inferred_columns = {}
    if label := tables.find_group_column(cells, _GROUP_LABELS, name):
        cells = cells.rename(columns={"group": "group (unused)"} | {label: "group"})
        inferred_columns["group"] = label
    cells = tables.rename_columns(cells, name, optional=_OPTIONAL_COLUMNS)
    if cells.empty:
        raise InputError(f"{name}: lists no samples")
    cells = cells.drop(
        columns=[label for label in RESERVED_COLUMNS if label in cells and not cells[label].count()]
    )
    if "rin" in cells:
        cells["rin"] = _parse_rins(cells["rin"], name)
    for column in cells.columns.intersection(["group", "batch"]):
        cells[column] = tables.to_labels(cells[column], name)
    if chips and "integrity_file" not in cells and (label := _find_chip_column(cells, chips)):
        warn(f"{name}: the column {label} is taken for integrity_file")
        cells = cells.rename(columns={label: "integrity_file"})
        inferred_columns["integrity_file"] = label

    if isinstance(source, pd.DataFrame):
        # The paths in a result of `read_sheet` already include the directory.
        prefix, directory = Path(), Path(source.attrs.get(_DIRECTORY_ATTRIBUTE, ""))
    else:
        prefix = directory = files.get_base_directory(source)
    for column in cells.columns.intersection([*_FILE_COLUMNS.values()]):
        cells[column] = _parse_paths(cells[column], prefix)
    return Sheet(cells, name, directory, inferred_columns)


def select_samples(sheet: Sheet, name_indices: Collection[int | None]) -> pd.DataFrame:
    """Return the columns ``sample`` and `RESERVED_COLUMNS` of the sheet's non-empty rows.

    `name_indices` are the columns whose values match the names in some method's results. The
    column ``sample`` is the one of them that is labelled as sample names, or else the first.
    """
    cells, name = sheet.cells, sheet.name
    used_indices = [index for index in name_indices if index is not None]
    if not used_indices:
        raise InputError(
            f"{name}: no column named sample (or {format_items(tables.SAMPLE_COLUMNS[1:])}), and "
            f"none that holds the data's sample names; the header has {format_items(cells.columns)}"
        )
    labelled_index = sheet.find_name_column()
    name_index = labelled_index if labelled_index in used_indices else used_indices[0]
    samples = cells[[column for column in RESERVED_COLUMNS if column in cells]]
    samples.insert(0, "sample", cells.iloc[:, name_index])
    unused_labels = [
        label
        for index, label in enumerate(cells)
        if index not in used_indices and label not in RESERVED_COLUMNS
    ]
    if unused_labels:
        warn(f"{name}: columns not used: {format_items(unused_labels, max_items=12)}")
    samples = samples.dropna(how="all")
    if (is_unnamed := samples["sample"].isna()).any():
        raise InputError(
            f"{name}, {samples.index.name} {is_unnamed.idxmax()}: the sample has no name"
        )
    for column in samples.filter(["group", "batch"]):
        if (is_missing := samples[column].isna()).any():
            warn(f"{name}: no {column} is given for {format_items(samples['sample'][is_missing])}")
    return samples


def _parse_rins(cells: pd.Series, name: str) -> pd.Series:
    # In a RIN, a comma is always a decimal separator.
    rins = tables.to_numbers(cells.str.replace(",", "."), name)
    if not (invalid_rins := rins[(rins < 1) | (rins > 10)]).empty:
        raise InputError(
            f"{name}, {cells.index.name} {invalid_rins.index[0]}: a RIN must be between 1 and 10, "
            f"got {invalid_rins.iloc[0]:g}"
        )
    return rins


def _parse_paths(cells: pd.Series, prefix: Path) -> pd.Series:
    """Join each POSIX or Windows path to `prefix`; placeholders such as ``NA`` become NaN."""
    entries = cells.where(tables.normalize_labels(cells).notna()).str.replace("\\", "/")
    return entries.map(lambda entry: str(prefix / entry), na_action="ignore")


def _find_chip_column(cells: pd.DataFrame, chips: Sequence[PathLike]) -> str | None:
    """Return the label of the first column that names any of the instrument files in `chips`."""
    paths = integrity.files_read(chips)
    file_names = {Path(path).name.casefold() for path in paths}
    stems = {files.get_stem(path).casefold() for path in paths}
    for label, column in cells.items():
        entries = {PureWindowsPath(str(entry)).name.casefold() for entry in column.dropna()}
        # A stem can equal a sample name, so stems count only under a label that suggests files.
        has_file_label = re.search("chip|file", tables.column_key(label))
        is_match = entries & file_names or (has_file_label and entries & stems)
        if is_match and label not in RESERVED_COLUMNS:
            return str(label)
    return None
