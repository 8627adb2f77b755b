"""Find instrument files, and group them into runs by file name."""

import glob
import os
import re
from collections.abc import Iterable, Mapping
from dataclasses import dataclass, field
from functools import cache
from pathlib import Path

from rnaqc_core import files
from rnaqc_core.errors import InputError, format_items
from rnaqc_core.integrity.io._detect import PROPRIETARY_FORMATS
from rnaqc_core.typing import PathLike

_SUFFIXES = {".xad", ".xml", ".csv", ".pdf", ".zip", *PROPRIETARY_FORMATS}
# These suffixes are common, so in a directory they count only with the name of an export.
_RESAVED_SUFFIXES = {".xlsx", ".xls", ".tsv", ".txt"}

# Exports that consist of several files. Group 1 is the stem that all files of a run share.
_EXPORT_PATTERNS = {
    "bioanalyzer": re.compile(r"(.*)_(?:sample ?\d+|ladder|results)\.\w+"),
    "tapestation": re.compile(r"(.*)(?:_electropherogram\.\w+|\.xml)"),
    "prosize": re.compile(
        r"(.*) (?:electropherogram|size calibration|(?:quality|peak) table)\.\w+"
    ),
}
_SAMPLE_FILE = re.compile(r"_sample ?\d+\.", re.IGNORECASE)


@dataclass
class Export:
    """The files of a run in one format: those requested, and their companions in the directory."""

    requested_paths: list[Path] = field(default_factory=list)
    companion_paths: list[Path] = field(default_factory=list)


@dataclass(frozen=True)
class Run:
    """The exports that share a stem.

    Relative paths are resolved against `working_directory`, because a worker process may have a
    different one. `labels` maps temporary files to the names to report for them.
    """

    exports: list[Export]
    labels: Mapping[Path, str] = field(default_factory=dict)
    working_directory: Path = field(default_factory=Path.cwd)


def find_runs(paths: Iterable[PathLike]) -> list[Run]:
    """Group the files in `paths` and their directories into runs, in input order."""

    @cache
    def index_directory(directory: Path) -> dict[tuple[str, str], list[str]]:
        # Use strings: Path objects would make opening one chip in a large directory slow.
        names_by_key: dict[tuple[str, str], list[str]] = {}
        for name in sorted(glob.glob("*", root_dir=directory)):  # noqa: PTH207
            names_by_key.setdefault(_parse_file_name(name), []).append(name)
        return names_by_key

    paths = list(paths)
    labels = {Path(path): str(path) for path in paths if isinstance(path, files.PipeCopy)}
    runs: dict[tuple[Path, str], dict[str, Export]] = {}
    for file in dict.fromkeys(file for path in paths for file in _list_files(path)):
        stem, kind = _parse_file_name(file.name)
        exports = runs.setdefault((file.parent, stem), {})
        exports.setdefault(kind, Export()).requested_paths.append(file)
    for (directory, stem), exports in runs.items():
        for kind in exports.keys() & _EXPORT_PATTERNS:
            names = index_directory(directory).get((stem, kind), [])
            candidates = [directory / name for name in names if is_export_name(name)]
            export = exports[kind]
            export.companion_paths = _select_companions(candidates, export.requested_paths)
    return [Run(list(exports.values()), labels) for exports in runs.values()]


def files_read(paths: Iterable[PathLike]) -> list[Path]:
    """List the files that :func:`read` opens for `paths`, without parsing them.

    Parameters
    ----------
    paths
        Files, zip archives or directories.

    Returns
    -------
    list of pathlib.Path
        The instrument files at `paths`, and companion files such as ladders and results.
    """
    exports = (export for run in find_runs(paths) for export in run.exports)
    return [file for export in exports for file in export.requested_paths + export.companion_paths]


def is_export_name(name: str) -> bool:
    """Return whether a file in a directory or archive could be an export, by its `name`."""
    suffix = Path(name.lower().removesuffix(".gz")).suffix
    is_resaved = suffix in _RESAVED_SUFFIXES and _parse_file_name(name)[1] in _EXPORT_PATTERNS
    return (suffix in _SUFFIXES or is_resaved) and not name.startswith((".", "~$"))


def _list_files(path: PathLike) -> list[Path]:
    """Return `path` itself or, for a directory, the exports below it in natural order."""
    input_path = Path(path).expanduser()
    if not os.path.exists(input_path):  # noqa: PTH110 (Path.exists raises for an overlong name)
        raise InputError(f"{path}: no such file or directory")
    if not input_path.is_dir():
        return [input_path]
    export_paths = [
        file for file in files.list_input_files(input_path) if is_export_name(file.name)
    ]
    if not export_paths:
        raise InputError(
            f"{path}: the directory contains no file that ends in "
            f"{format_items(sorted(_SUFFIXES), max_items=9)}"
        )
    return sorted(export_paths, key=build_natural_sort_key)


def build_natural_sort_key(path: Path) -> list[str]:
    """Return a sort key that orders ``Sample2`` before ``Sample10``."""
    return [part.zfill(20) if part.isdigit() else part for part in re.split(r"(\d+)", str(path))]


def _parse_file_name(file: str) -> tuple[str, str]:
    """Return the run's stem and the export kind; a single-file export's kind is its name."""
    name = file.lower().removesuffix(".gz")
    for kind, pattern in _EXPORT_PATTERNS.items():
        if match := pattern.fullmatch(name):
            return match[1], kind
    return name.rsplit(".", 1)[0], file


def _select_companions(candidates: list[Path], requested_paths: list[Path]) -> list[Path]:
    """Return the `candidates` that are to be read in addition to `requested_paths`."""
    # A request for one sample's trace includes its ladder and results, but no other samples.
    has_sample_request = any(_SAMPLE_FILE.search(path.name) for path in requested_paths)
    names = {path.name.removesuffix(".gz") for path in requested_paths}
    return [
        path
        for path in candidates
        if path.name.removesuffix(".gz") not in names
        and not (has_sample_request and _SAMPLE_FILE.search(path.name))
    ]
