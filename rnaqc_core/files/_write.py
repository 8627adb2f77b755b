"""Atomic writes: write to a temporary directory, then rename each file."""

import tempfile
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path

from rnaqc_core.errors import InputError, RnaqcError
from rnaqc_core.typing import PathLike


@contextmanager
def stage_output_directory(path: PathLike) -> Iterator[Path]:
    """Stage files in a temporary directory, and move them to `path` if the block succeeds.

    Parameters
    ----------
    path
        The output directory, which is created if necessary. Its other files are not touched.

    Yields
    ------
    pathlib.Path
        The temporary directory.
    """
    target = Path(path).expanduser().absolute()
    # Staging in the nearest existing directory keeps the renames on one file system, and a failure
    # leaves no empty directory behind.
    existing_parent = next(
        directory for directory in (target, *target.parents) if directory.exists()
    )
    if not existing_parent.is_dir():
        raise InputError(f"{path}: cannot write here, because {existing_parent.name} is a file")
    try:
        with tempfile.TemporaryDirectory(prefix=".rnaqc-", dir=existing_parent) as name:
            temporary_directory = Path(name)
            yield temporary_directory
            destinations = {
                file: target / file.relative_to(temporary_directory)
                for file in temporary_directory.rglob("*")
                if file.is_file()
            }
            for destination in destinations.values():
                if destination.is_dir():
                    raise InputError(
                        f"{destination}: cannot write a file, because this path is a directory"
                    )
                destination.parent.mkdir(parents=True, exist_ok=True)
            for file, destination in destinations.items():
                file.replace(destination)
    except BrokenPipeError:
        raise
    except OSError as error:
        raise RnaqcError(f"{path}: cannot write: {error.strerror or error}") from error


@contextmanager
def writing(path: PathLike) -> Iterator[Path]:
    """Stage one file, and replace `path` with it atomically if the block succeeds.

    Parameters
    ----------
    path
        The output file.

    Yields
    ------
    pathlib.Path
        A temporary path with the same file name.
    """
    target = Path(path)
    with stage_output_directory(target.parent) as temporary_directory:
        yield temporary_directory / target.name


def write_text(text: str, path: PathLike) -> None:
    """Write text atomically, in UTF-8.

    Parameters
    ----------
    text
        The content.
    path
        The output file.
    """
    with writing(path) as temporary_path:
        temporary_path.write_text(text, encoding="utf-8", newline="\n")
