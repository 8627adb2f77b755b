"""Temporary copies of pipes, such as those of process substitution, which read only once."""

import shutil
import tempfile
import weakref
from dataclasses import dataclass
from pathlib import Path

from rnaqc_core.files._read import CHUNK_BYTES, check_size, translate_read_errors
from rnaqc_core.typing import PathLike

_DIRECTORY_PREFIX = "rnaqc-pipe-"
#: The name prefix of a temporary directory of uploaded files.
UPLOAD_PREFIX = "rnaqc-upload-"


@dataclass(frozen=True)
class PipeCopy:
    """A temporary file with a pipe's content, which opens as that file and prints as the pipe.

    Attributes
    ----------
    name
        The path of the pipe.
    path
        The path of the temporary file.
    """

    name: str
    path: str

    def __fspath__(self) -> str:
        return self.path

    def __str__(self) -> str:
        return self.name


def copy_pipe[Source](source: Source) -> Source | PipeCopy:
    """Copy a pipe to a temporary file, so that it can be read repeatedly.

    Parameters
    ----------
    source
        Any input.

    Returns
    -------
    PipeCopy or object
        The copy, whose file is deleted with this object; `source` itself if it is not a pipe.
    """
    if not isinstance(source, str | Path) or not Path(source).is_fifo():
        return source
    directory = tempfile.mkdtemp(prefix=_DIRECTORY_PREFIX)
    copy = PipeCopy(str(source), str(Path(directory, Path(source).name)))
    weakref.finalize(copy, shutil.rmtree, directory, ignore_errors=True)
    with (
        translate_read_errors(source),
        Path(source).open("rb") as pipe,
        Path(copy).open("wb") as stream,
    ):
        while chunk := pipe.read(CHUNK_BYTES):
            stream.write(chunk)
            check_size(source, stream.tell(), packed=stream.tell())
    return copy


def is_temporary_copy(path: PathLike) -> bool:
    """Test whether a path is rnaqc's copy of a pipe or of an upload.

    Parameters
    ----------
    path
        Any path.

    Returns
    -------
    bool
        True if the directory says nothing about where the file came from.
    """
    return Path(path).parent.name.startswith((_DIRECTORY_PREFIX, UPLOAD_PREFIX))


def get_base_directory(path: PathLike) -> Path:
    """Return the directory against which relative paths inside a file are resolved.

    Parameters
    ----------
    path
        A file that names other files, such as a sample sheet.

    Returns
    -------
    pathlib.Path
        The file's directory, or the working directory for a pipe.
    """
    file = Path(path).expanduser()
    is_pipe = file.is_fifo() or file.parent.name.startswith(_DIRECTORY_PREFIX)
    return Path() if is_pipe else file.parent
