"""The targets table: each array's file, group and subject."""

import os
import re
from collections import Counter, defaultdict
from collections.abc import Iterable, Mapping, Sequence
from pathlib import Path, PureWindowsPath
from typing import Final, NamedTuple

import pandas as pd

from rnaqc_core import files, tables
from rnaqc_core.errors import InputError, format_items, warn
from rnaqc_core.typing import PathLike

#: The group of every sample when none is given.
NO_GROUP: Final = "all"

_FILE_COLUMNS = (
    "FileName",
    "files",
    "path",
    "array data file",
    "raw file",
    "array",
    "GSM",
    "geo accession",
)
_GROUP_COLUMNS = (
    "group", "Treatment", "condition", "class", "phenotype", "genotype", "status", "tissue", "type",
    "GErep",
)  # fmt: skip
_SAMPLE_COLUMNS = ("sample", "sample name", "sample id", "name")
_TEXT_FILE_PATTERN = re.compile(r"(?i)\.txt(\.gz)?$")


class Targets(NamedTuple):
    """The table of :func:`read_targets`, and the source's columns for the groups and subjects."""

    table: pd.DataFrame
    group_column: str | None
    subject_column: str | None


def read_targets(source: tables.TableLike, *, group: str | None = None) -> pd.DataFrame:
    """Read a targets table: AgiMicroRna's, or any with a file and a group column.

    Parameters
    ----------
    source
        A path or a DataFrame. Columns are found by name, in any order: ``FileName`` (or ``file``),
        ``Treatment`` (or ``group``, ``condition``), and optionally ``Subject`` and ``Sample``.
    group
        The column that holds the groups, if it has another name.

    Returns
    -------
    pandas.DataFrame
        Indexed by sample (by default the file's name without its extension): ``file``, ``group``
        (NaN for ``NA``, ``n/a`` or ``-``), ``subject`` if there is one, and every other column
        under its own name, as text.
    """
    return parse_targets(source, group=group).table


def parse_targets(source: tables.TableLike, *, group: str | None = None) -> Targets:
    """Read a targets table as :func:`read_targets` does, and record which columns were used."""
    name = tables.name_of(source, "the targets table")
    table = tables.read_table(source, required={"file": _FILE_COLUMNS})
    if table.empty:
        raise InputError(f"{name}: the table lists no files")
    table = table.loc[:, table.columns != ""]
    if table.columns.has_duplicates:
        raise InputError(
            f"{name}: the column {table.columns[table.columns.duplicated()][0]} occurs twice"
        )
    group_column, subject_column, sample_column = _find_role_columns(table, group, name)
    for column in filter(None, ("file", group_column)):
        if (is_empty := table[column].isna()).any():
            raise InputError(f"{name}, {table.index.name} {is_empty.idxmax()}: {column} is empty")
    samples = _build_sample_names(table, sample_column, name)

    groups = tables.to_labels(table.get(group_column, pd.Series(None, table.index)), name)
    if groups.isna().all():
        groups = groups.fillna(NO_GROUP)
    elif groups.isna().any():
        warn(
            f"{name}: arrays without a group are not tested: {format_items(samples[groups.isna()])}"
        )
    roles = {"group": groups}
    table = table.assign(**{group_column or "group": groups})
    if subject_column:
        table[subject_column] = roles["subject"] = tables.to_labels(table[subject_column], name)
    table = table.assign(**roles).drop(columns=sample_column or [])
    table = table[["file", *roles, *table.columns.drop(["file", *roles])]]
    return Targets(table.set_axis(pd.Index(samples, name="sample")), group_column, subject_column)


def _find_role_columns(
    table: pd.DataFrame, group: str | None, name: str
) -> tuple[str | None, str | None, str | None]:
    """Return the labels of the group, subject and sample columns, or None for a missing one."""
    group_column = (
        require_column(table, group, name)
        if group
        else tables.find_group_column(
            table, _GROUP_COLUMNS, name, override="the group option can name {} (--group)"
        )
    )
    subject_column = tables.find_subject_column(table)
    sample_column = tables.find_column(table, _SAMPLE_COLUMNS)
    other_columns = table.columns.difference(
        ["file", *filter(None, (subject_column, sample_column))]
    )
    if group_column is None and len(other_columns):
        raise InputError(
            f"{name}: no column named group or Treatment; rename one of "
            f"{format_items(other_columns)}, or name it with the group option (--group)"
        )
    return group_column, None if subject_column == group_column else subject_column, sample_column


def _build_sample_names(table: pd.DataFrame, sample_column: str | None, name: str) -> pd.Series:
    """Name each row by `sample_column` or else by its file; raise InputError for duplicates."""
    paths = table["file"].str.replace("\\", "/")
    stems = pd.Series(files.label_paths(paths, shorten=get_sample_name), table.index, dtype="str")
    samples = table[sample_column].fillna(stems) if sample_column else stems
    for role, values in (("file", table["file"]), ("sample", samples)):
        if (is_duplicate := values.duplicated()).any():
            raise InputError(
                f"{name}, {table.index.name} {is_duplicate.idxmax()}: the {role} "
                f"{values[is_duplicate].iloc[0]} is listed twice"
                + ("; give each array its own name in a Sample column" if role == "sample" else "")
            )
    return samples


def require_column(table: pd.DataFrame, column: str, name: str) -> str:
    """Return the label of a column that the user named, as the table spells it."""
    if (label := tables.find_column(table, [column])) is None:
        raise InputError(
            f"{name}: no column named {column}; there are {format_items(table, max_items=20)}"
        )
    return label


def get_sample_name(file: PathLike) -> str:
    """Return a file's name without its directory and extension."""
    name = PureWindowsPath(file).name
    return re.sub(r"(?i)(\.(txt|tsv|csv|xlsx?))?(\.gz)?$", "", name) or name


def list_text_files(directory: Path) -> list[Path]:
    """List the text files in `directory`, without gzipped or GeneView duplicates of another."""
    paths = [
        file
        for file in directory.iterdir()
        if _TEXT_FILE_PATTERN.search(file.name) and not file.name.startswith(".")
    ]
    # Sorting puts an uncompressed file before its gzipped copy, and "2" before "10".
    paths.sort(key=lambda file: re.sub(r"\d+", lambda digits: digits[0].zfill(12), file.name))
    paths_by_name = {name: file for file in reversed(paths) if (name := get_sample_name(file))}
    return [
        file
        for name, file in reversed(paths_by_name.items())
        if not (name.endswith("_GeneView") and name.removesuffix("_GeneView") in paths_by_name)
    ]


def locate_files(
    entries: Iterable[str], directory: Path, table: object, input_paths: Sequence[Path] = ()
) -> list[Path]:
    """Find each listed file: as written, by its name in any case, gzipped or not, or by its GSM.

    `input_paths`, the files passed along with `table`, come before any others of their names,
    unless an entry has a directory in which the file exists.
    """
    name = tables.name_of(table, "the targets table")
    base_directory = (
        files.get_base_directory(table) if input_paths and isinstance(table, Path) else directory
    )
    inputs_by_name = defaultdict(list)
    for path in input_paths:
        inputs_by_name[get_sample_name(path.name).casefold()].append(path)
    paths = [
        _find_input(entry, inputs_by_name, base_directory, name)
        or _find_file(entry, directory, name)
        for entry in entries
    ]
    commonest_path, count = Counter(path.resolve() for path in paths).most_common(1)[0]
    if count > 1:
        raise InputError(f"{name}: the file {commonest_path.name} is listed twice")
    return paths


def _find_input(
    entry: str, inputs_by_name: Mapping[str, Sequence[Path]], directory: Path, name: str
) -> Path | None:
    """Return the input path that `entry` of the table `name` refers to, or None."""
    entry_path = entry.replace("\\", "/")
    if "/" in entry_path and os.path.isfile(directory / entry_path):  # noqa: PTH113
        return directory / entry_path
    candidates = inputs_by_name.get(get_sample_name(entry).casefold(), ())
    matches = files.select_closest_paths(entry, candidates)
    if len(matches) > 1:
        raise InputError(f"{name}: {entry} could be {' or '.join(map(str, matches))}")
    return matches[0] if matches else None


def _find_file(entry: str, directory: Path, name: str) -> Path:
    """Find the file for `entry` of the table `name` under `directory`, or raise InputError."""
    path = directory / os.path.expanduser(entry.replace("\\", "/"))  # noqa: PTH111
    if os.path.isfile(path):  # noqa: PTH113 - Path.is_file raises for an overlong name
        return path
    sample_key = get_sample_name(entry).casefold()
    accession = re.fullmatch(r"gsm\d+", sample_key)
    search_directory = path.parent if os.path.isdir(path.parent) else directory  # noqa: PTH112
    matches = [
        file
        for file in (list_text_files(search_directory) if search_directory.is_dir() else [])
        if get_sample_name(file).casefold() == sample_key
        or (accession and file.name.casefold().startswith(f"{sample_key}_"))
    ]
    if len(matches) > 1:
        raise InputError(f"{name}: {entry} could be {' or '.join(file.name for file in matches)}")
    if not matches:
        raise InputError(
            f"{name}: it lists {entry}, and there is no such file in {search_directory}"
        )
    return matches[0]
