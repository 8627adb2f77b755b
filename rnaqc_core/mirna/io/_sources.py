"""Resolve a source (a table, directory, archive or accession) to files and their targets."""

import os
import re
import tempfile
from collections.abc import Iterator, Sequence
from contextlib import ExitStack, contextmanager
from dataclasses import dataclass, replace
from pathlib import Path

import pandas as pd

from rnaqc_core import files, geo, tables
from rnaqc_core.errors import InputError, format_items
from rnaqc_core.mirna.io._geo import build_series_targets
from rnaqc_core.mirna.io._scanner_file import MAX_FILE_BYTES, is_scanner_file
from rnaqc_core.mirna.io._targets import Targets, list_text_files, locate_files, parse_targets
from rnaqc_core.typing import PathLike

_ARCHIVE_PATTERN = re.compile(r"(?i)\.(zip|tar|tar\.gz|tgz)$")
_TARGETS_PATTERN = re.compile(r"(?i)targets?\b.*\.(txt|tsv|csv|xlsx?)")


@dataclass(frozen=True)
class StudyFiles:
    """The files to read, their targets in the same order, and notes on how they were selected."""

    paths: Sequence[Path]
    targets: Targets
    notes: Sequence[str] = ()


@contextmanager
def resolve_source(
    source: tables.TableLike | Sequence[PathLike],
    *,
    directory: PathLike | None = None,
    group: str | None = None,
) -> Iterator[StudyFiles]:
    """Resolve the arguments of ``read``; files extracted from an archive are deleted on exit."""
    with ExitStack() as stack:
        if isinstance(source, pd.DataFrame):
            yield _resolve_targets(source, _resolve_directory(directory or ".", stack), group)
            return
        input_paths = [source] if isinstance(source, str | os.PathLike) else source
        sources = [files.copy_pipe(path) for path in input_paths]
        if not sources:
            raise InputError("no array files were given")
        first_path = Path(sources[0]).expanduser()
        if len(sources) > 1:
            yield _resolve_path_list([Path(path).expanduser() for path in sources], group)
        elif series := geo.accession(sources[0]):
            yield _resolve_series(series, _resolve_directory(series, stack), group)
        elif first_path.is_dir() or _ARCHIVE_PATTERN.search(first_path.name):
            yield _search_directory(_resolve_directory(first_path, stack), str(sources[0]), group)
        elif is_scanner_file(first_path):
            yield _build_ungrouped_study([first_path], group)
        else:
            yield _resolve_targets(
                sources[0],
                _resolve_directory(directory or files.get_base_directory(first_path), stack),
                group,
            )


def _resolve_directory(source: PathLike, stack: ExitStack) -> Path:
    """Return `source` as a directory, extracting an archive into one that `stack` deletes."""
    if series := geo.accession(source):
        if not series.startswith("GSE"):
            raise InputError(f"{series}: raw files belong to a series, such as GSE16444")
        source = geo.fetch_raw_archive(series.partition("-")[0])
    path = Path(source).expanduser()
    if not _ARCHIVE_PATTERN.search(path.name) or path.is_dir():
        return path
    directory = Path(stack.enter_context(tempfile.TemporaryDirectory(prefix="rnaqc-")))
    member_pattern = re.compile(r"(?i)[^.].*\.(txt(\.gz)?|tsv|csv|xlsx?)")
    for name, data in files.read_archive(
        path, include=lambda name: bool(member_pattern.fullmatch(name)), limit=MAX_FILE_BYTES
    ):
        if (directory / name).exists():
            raise InputError(f"{path}: it holds two files named {name}")
        with files.writing(directory / name) as temporary_path:
            temporary_path.write_bytes(data)
    return directory


def _resolve_targets(
    table: tables.TableLike, directory: Path, group: str | None, input_paths: Sequence[Path] = ()
) -> StudyFiles:
    """Locate the files that `table` lists, in `input_paths` or under `directory`."""
    targets = parse_targets(table, group=group)
    return StudyFiles(locate_files(targets.table["file"], directory, table, input_paths), targets)


def _resolve_path_list(paths: Sequence[Path], group: str | None) -> StudyFiles:
    """Resolve scanner files, using a targets table if `paths` has exactly one."""
    table_paths = [path for path in paths if not is_scanner_file(path)]
    if len(table_paths) != 1:
        return _build_ungrouped_study(paths, group)
    scanner_paths = [path for path in paths if path not in table_paths]
    return _resolve_targets(table_paths[0], scanner_paths[0].parent, group, scanner_paths)


def _search_directory(directory: Path, name: str, group: str | None) -> StudyFiles:
    """Use the targets table in `directory` or, without one, all of its scanner files."""
    table_paths = sorted(
        file for file in directory.iterdir() if _TARGETS_PATTERN.fullmatch(file.name)
    )
    if len(table_paths) > 1:
        raise InputError(
            f"{name}: name the targets table to use: "
            f"{format_items(file.name for file in table_paths)}"
        )
    if table_paths:
        note = f"read the arrays listed in {table_paths[0].name}"
        return replace(_resolve_targets(table_paths[0], directory, group), notes=[note])
    paths, notes = _find_scanner_files(directory, name)
    return replace(_build_ungrouped_study(paths, group), notes=notes)


def _find_scanner_files(directory: Path, name: str) -> tuple[list[Path], list[str]]:
    """Return the scanner files in `directory`, and a note on any other text files."""
    text_paths = list_text_files(directory)
    paths = [path for path in text_paths if is_scanner_file(path)]
    if not paths:
        raise InputError(
            f"{name}: it holds no Feature Extraction or GeneView file (.txt or .txt.gz)"
        )
    skipped_names = [path.name for path in text_paths if path not in paths]
    notes = [f"skipped {format_items(skipped_names)}: not scanner output"] if skipped_names else []
    return paths, notes


def _build_ungrouped_study(paths: Sequence[Path], group: str | None) -> StudyFiles:
    """Put all `paths` in one group; raise InputError if a `group` column was requested."""
    if group:
        raise InputError(f"there is no targets table to take the column {group} from")
    return StudyFiles(paths, parse_targets(pd.DataFrame({"file": [str(path) for path in paths]})))


def _resolve_series(series: str, directory: Path, group: str | None) -> StudyFiles:
    """Select the microRNA arrays of a GEO `series` in `directory`, with their groups."""
    paths, skipped_notes = _find_scanner_files(directory, series)
    table, group_column, notes = build_series_targets(series, paths, group)
    study = _resolve_targets(table, directory, "group")
    targets = study.targets._replace(group_column=group_column)
    return StudyFiles(study.paths, targets, [*skipped_notes, *notes])
