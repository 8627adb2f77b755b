"""Versioned storage: NumPy archives for models and references (never pickles), and tables."""

import gzip
import io
import json
import zipfile
import zlib
from collections.abc import Mapping
from pathlib import Path
from typing import Any

import numpy as np
import pandas as pd
from numpy.typing import ArrayLike

from rnaqc_core import files, tables
from rnaqc_core.errors import DataUnavailableError, InputError
from rnaqc_core.typing import PathLike

_HEADER = "rnaqc"


class _Contents(dict[str, Any]):
    """Arrays and metadata by name, raising InputError for a missing key."""

    def __init__(self, path: PathLike, contents: Mapping[str, Any]) -> None:
        super().__init__(contents)
        self._path = path

    def __missing__(self, key: str) -> Any:
        raise InputError(f"{self._path}: the file is corrupt: the key {key!r} is missing")


def save_arrays(
    path: PathLike,
    arrays: Mapping[str, ArrayLike],
    *,
    kind: str,
    version: int,
    **metadata: Any,
) -> None:
    """Write arrays and metadata atomically to an NPZ archive.

    Parameters
    ----------
    path
        The output file.
    arrays
        The arrays, by name.
    kind
        What the archive holds, which :func:`load_arrays` verifies.
    version
        The format version.
    **metadata
        JSON-compatible values.
    """
    header = json.dumps({"kind": kind, "version": version, **metadata})
    with files.writing(path) as temporary_path, temporary_path.open("wb") as stream:
        np.savez_compressed(stream, allow_pickle=False, **{_HEADER: header}, **arrays)


def load_arrays(path: PathLike, *, kind: str, version: int) -> dict[str, Any]:
    """Read an archive that :func:`save_arrays` wrote.

    Parameters
    ----------
    path
        The file.
    kind
        The expected kind.
    version
        The newest format version that the caller supports.

    Returns
    -------
    dict
        The arrays and the metadata, with the file's format version under ``"version"``.
    """
    data = files.read_bytes(path)
    try:
        entries = zipfile.ZipFile(io.BytesIO(data)).infolist()
        files.check_size(path, sum(entry.file_size for entry in entries), packed=len(data))
        with np.load(io.BytesIO(data), allow_pickle=False) as archive:
            arrays = dict(archive)
        header = json.loads(arrays.pop(_HEADER).item())
        actual_kind, actual_version = header["kind"], int(header["version"])
    except InputError:
        raise
    except zipfile.BadZipFile, zlib.error, EOFError, KeyError, RuntimeError, ValueError:
        raise InputError(
            f"{path}: invalid or truncated NPZ archive; expected kind {kind!r}"
        ) from None
    if actual_kind != kind:
        raise InputError(f"{path}: expected kind {kind!r}, got {actual_kind!r}")
    if actual_version > version:
        raise InputError(f"{path}: saved by a newer rnaqc (format {actual_version}); upgrade rnaqc")
    return _Contents(path, arrays | header)


def save_table(table: pd.DataFrame, path: Path, *, version: int, digits: int = 6) -> None:
    """Write a table that ships with the package: TSV under a line that gives its format version.

    Parameters
    ----------
    table
        The table. A named index is written as the first columns.
    path
        The file, which is compressed if its name ends in ``.gz``.
    version
        The format version.
    digits
        The number of significant digits.
    """
    content = f"# format {version}\n{tables.format_table(table, digits=digits)}".encode()
    with files.writing(path) as temporary_path:
        temporary_path.write_bytes(
            gzip.compress(content, mtime=0) if path.suffix == ".gz" else content
        )


def load_table(path: Path, *, version: int, **options: Any) -> pd.DataFrame:
    """Read a table that :func:`save_table` wrote.

    Parameters
    ----------
    path
        The file.
    version
        The expected format version.
    **options
        Passed to :func:`pandas.read_csv`.

    Returns
    -------
    pandas.DataFrame
        The table.
    """
    stream = io.BytesIO(files.read_bytes(path))
    if not stream.readline().rstrip().endswith(f" format {version}".encode()):
        raise DataUnavailableError(f"{path.name}: expected format {version}; reinstall rnaqc")
    table: pd.DataFrame = pd.read_csv(stream, sep="\t", **options)
    return table
