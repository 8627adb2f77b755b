"""Public files, from the directory that ``RNAQC_DATA`` names or from a cached download."""

import logging
import os
import shutil
from collections.abc import Callable
from contextlib import suppress
from pathlib import Path
from typing import IO, cast
from urllib.parse import quote

from rnaqc_core import files
from rnaqc_core.errors import DataUnavailableError, InputError, NotOnServerError

type Copy = Callable[[IO[bytes], IO[bytes]], None]

_TIMEOUT_SECONDS = 30
# A request to a busy server is retried after 0, 2, 4 and 8 s, or when its Retry-After header says.
_RETRY_STATUSES, _RETRY_COUNT, _BACKOFF_SECONDS, _MAX_RETRY_AFTER_SECONDS = (429, 503), 4, 1.0, 60


def find_local_path(name: str) -> Path | None:
    """Find a file or directory in ``RNAQC_DATA``.

    Parameters
    ----------
    name
        A path relative to ``RNAQC_DATA``.

    Returns
    -------
    pathlib.Path or None
        The path, or None if it does not exist or the variable is not set.
    """
    directory = os.environ.get("RNAQC_DATA")
    return path if directory and (path := Path(directory) / name).exists() else None


def require_local_path(name: str) -> Path:
    """Find a converted collection in ``RNAQC_DATA``; it has no download URL.

    Parameters
    ----------
    name
        A path relative to ``RNAQC_DATA``.

    Returns
    -------
    pathlib.Path
        The path.

    Raises
    ------
    DataUnavailableError
        If the path does not exist or the variable is not set.
    """
    path = find_local_path(name)
    if path is None:
        raise DataUnavailableError(
            f"{name} not found: set RNAQC_DATA to the directory that holds it"
        )
    return path


def build_github_url(repository: str, commit: str, path: str) -> str:
    """Build the URL of a file at a pinned commit on GitHub.

    Parameters
    ----------
    repository
        ``owner/name``.
    commit
        The commit hash.
    path
        The file's path in the repository.

    Returns
    -------
    str
        The URL of the raw file.
    """
    return f"https://raw.githubusercontent.com/{repository}/{commit}/{quote(path)}"


def get_cache_path(name: str) -> Path:
    """Return the path of a download in ``RNAQC_CACHE``, or else in the user's cache.

    Parameters
    ----------
    name
        A path relative to ``RNAQC_DATA``.

    Returns
    -------
    pathlib.Path
        The path, which need not exist.
    """
    import pooch

    return Path(os.environ.get("RNAQC_CACHE") or pooch.os_cache("rnaqc")) / name


def fetch_file(
    name: str,
    url: str,
    sha256: str | None = None,
    *,
    validate: Callable[[Path], object] | None = None,
    copy: Copy = shutil.copyfileobj,
) -> Path:
    """Return a public file from ``RNAQC_DATA`` or the cache, downloading it if necessary.

    Only a complete download enters the cache, and an incomplete cached file is replaced.

    Parameters
    ----------
    name
        A path relative to ``RNAQC_DATA``.
    url
        The URL to download from.
    sha256
        The expected checksum, if it is known.
    validate
        Raises InputError if the file at a path does not have the expected content.
    copy
        Copies the required part of the response body to the output stream.

    Returns
    -------
    pathlib.Path
        The local file.
    """
    if path := find_local_path(name):
        return path
    import pooch

    def verify_file(path: Path) -> None:
        if sha256 is None:
            files.verify_download(path, name)
        if validate is not None:
            validate(path)

    def download_and_verify(url: str, output_path: str, *_: object) -> None:
        try:
            _download_file(url, Path(output_path), copy)
            verify_file(Path(output_path))
        except InputError as error:
            cause = str(error).removeprefix(f"{output_path}: ")
            raise DataUnavailableError(f"cannot download {url}: {cause}") from error

    cache_path = get_cache_path(name)
    if cache_path.exists():
        try:
            verify_file(cache_path)
        except InputError:
            with suppress(OSError):
                cache_path.unlink()
    pooch.get_logger().setLevel(logging.WARNING)
    try:
        pooch.retrieve(
            url,
            sha256,
            fname=cache_path.name,
            path=cache_path.parent,
            downloader=download_and_verify,
        )
    except OSError as error:  # the errors of `requests` are among these
        cause = error.strerror or type(error).__name__
        raise DataUnavailableError(f"cannot download {url}: {cause}") from error
    except ValueError as error:
        raise DataUnavailableError(f"{url} does not have the expected checksum") from error
    return cache_path


def _download_file(url: str, path: Path, copy: Copy) -> None:
    import requests
    import urllib3

    retry = urllib3.Retry(
        total=_RETRY_COUNT,
        connect=0,
        read=0,
        status_forcelist=_RETRY_STATUSES,
        backoff_factor=_BACKOFF_SECONDS,
        retry_after_max=_MAX_RETRY_AFTER_SECONDS,
        raise_on_status=False,
    )
    with requests.Session() as session:
        for scheme in ("http://", "https://"):
            session.mount(scheme, requests.adapters.HTTPAdapter(max_retries=retry))
        # Without a content encoding, the response body is the file itself.
        headers = {"Accept-Encoding": "identity"}
        response = session.get(url, headers=headers, stream=True, timeout=_TIMEOUT_SECONDS)
        with response, path.open("wb") as stream:
            if not response.ok:
                error_type = (
                    NotOnServerError if response.status_code == 404 else DataUnavailableError
                )
                raise error_type(f"cannot download {url}: HTTP status {response.status_code}")
            try:
                copy(cast("IO[bytes]", response.raw), stream)
            except urllib3.exceptions.HTTPError as error:
                raise InputError("the transfer was truncated") from error
