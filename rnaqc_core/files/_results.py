"""Output directories that rnaqc shares with the user's own files.

A hidden manifest lists the files that a command wrote, with their SHA-256 sums. Only a file that
still has its sum is ever replaced or deleted, and no listed file is read as input.
"""

import fnmatch
import hashlib
from collections.abc import Iterable, Iterator
from contextlib import contextmanager
from pathlib import Path

from rnaqc_core.errors import InputError, format_items
from rnaqc_core.files._write import stage_output_directory
from rnaqc_core.typing import PathLike

_MANIFEST = ".rnaqc-{}-files"
_MANIFEST_HEADER = "# format 2"


def compute_checksum(path: PathLike) -> str:
    """Compute the SHA-256 sum of a file.

    Parameters
    ----------
    path
        The file.

    Returns
    -------
    str
        The sum in hexadecimal.
    """
    with Path(path).open("rb") as stream:
        return hashlib.file_digest(stream, "sha256").hexdigest()


@contextmanager
def stage_results(directory: PathLike, name: str, *, keep_earlier: bool = False) -> Iterator[Path]:
    """Stage results, and replace the unedited previous results if the block succeeds.

    Parameters
    ----------
    directory
        The output directory.
    name
        The name of this set of results, which has its own manifest.
    keep_earlier
        Whether to keep previous results that the block does not write again. Edited files are
        always kept.

    Yields
    ------
    pathlib.Path
        The temporary directory to write into.

    Raises
    ------
    InputError
        If a result would replace any other file. Nothing is then changed.
    """
    target = Path(directory).expanduser()
    manifest = target / _MANIFEST.format(name)
    with stage_output_directory(target) as staging:
        yield staging
        previous = _read_manifest(manifest)
        written = {file.name: compute_checksum(file) for file in staging.iterdir()}
        changed = [
            file for file, checksum in written.items() if not _has_checksum(target / file, checksum)
        ]
        check_replaceable(directory, name, changed)
        remaining = {file for file in previous.keys() - written.keys() if (target / file).is_file()}
        obsolete = {
            file
            for file in remaining
            if not keep_earlier and _has_checksum(target / file, previous[file])
        }
        entries = written | {file: previous[file] for file in remaining - obsolete}
        lines = [_MANIFEST_HEADER, *(f"{file}\t{entries[file]}" for file in sorted(entries))]
        (staging / manifest.name).write_text("\n".join(lines) + "\n", encoding="utf-8")
    for file in obsolete:
        (target / file).unlink()


def check_replaceable(directory: PathLike, name: str, file_names: Iterable[str]) -> None:
    """Raise InputError if a file exists and is not an unedited previous result.

    Parameters
    ----------
    directory
        The output directory.
    name
        The name of this set of results, which has its own manifest.
    file_names
        The files that are about to be written.
    """
    target = Path(directory).expanduser()
    previous = _read_manifest(target / _MANIFEST.format(name))
    conflicts = [
        f"{file} (edited since rnaqc wrote it)" if file in previous else file
        for file in sorted(file_names)
        if (target / file).exists() and not _has_checksum(target / file, previous.get(file, ""))
    ]
    if conflicts:
        raise InputError(
            f"{directory}: the results would overwrite {format_items(conflicts)}; move or rename "
            "the file, or name another output directory"
        )


def list_input_files(directory: Path) -> list[Path]:
    """List the files below a directory, except hidden files and rnaqc's own results.

    Parameters
    ----------
    directory
        The directory to search recursively.

    Returns
    -------
    list of pathlib.Path
        The sorted paths.
    """
    paths = []
    for parent, directory_names, file_names in directory.walk():
        directory_names[:] = [name for name in directory_names if not name.startswith(".")]
        manifests = fnmatch.filter(file_names, _MANIFEST.format("*"))
        results = {name for manifest in manifests for name in _read_manifest(parent / manifest)}
        paths += [parent / name for name in file_names if name[0] != "." and name not in results]
    return sorted(path for path in paths if path.is_file())


def _has_checksum(path: Path, checksum: str) -> bool:
    return path.is_file() and compute_checksum(path) == checksum


def _read_manifest(path: Path) -> dict[str, str]:
    """Return the checksum of each listed file, or an empty mapping without a manifest."""
    if not path.is_file():
        return {}
    lines = path.read_text(encoding="utf-8").splitlines()
    if lines[:1] == [_MANIFEST_HEADER]:
        entries = {
            name: checksum for name, _, checksum in (line.partition("\t") for line in lines[1:])
        }
    else:
        # Format 1 lists names only. It was written last, so a newer file has been edited.
        entries = dict.fromkeys(lines, "")
        for name in lines:
            file = path.parent / name
            if file.is_file() and file.stat().st_mtime_ns <= path.stat().st_mtime_ns:
                entries[name] = compute_checksum(file)
    return {name: checksum for name, checksum in entries.items() if Path(name).name == name}
