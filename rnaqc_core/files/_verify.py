"""Distinguish a complete download from an error page or a truncated file."""

import gzip
import tarfile
from pathlib import Path

from rnaqc_core.errors import InputError
from rnaqc_core.files._read import CHUNK_BYTES, translate_read_errors


def verify_download(path: Path, name: str) -> None:
    """Raise InputError unless a download is a complete file of the expected type.

    Parameters
    ----------
    path
        The downloaded file.
    name
        Its final name, whose extension gives the expected type.
    """
    with path.open("rb") as stream:
        head = stream.read(1024)
    if not head:
        raise InputError("the response is empty")
    is_html = head.lstrip(b"\xef\xbb\xbf \t\r\n").lower().startswith((b"<!doctype html", b"<html"))
    if name.endswith(".html"):
        if is_html and b"</html>" not in path.read_bytes().lower():
            raise InputError("the page is truncated")
    elif is_html:
        raise InputError("the server sent a web page instead of the file")
    elif name.endswith(".gz"):
        with translate_read_errors("the response"), gzip.open(path) as content:
            while content.read(CHUNK_BYTES):
                pass
    elif name.endswith(".tar") and not _is_complete_tar(path):
        raise InputError("the archive is truncated or corrupt")


def _is_complete_tar(path: Path) -> bool:
    try:
        with tarfile.open(path, "r:") as archive:
            archive.getmembers()
            # The last member is followed by blocks of zeros, which tarfile does not require.
            return path.stat().st_size >= archive.offset + tarfile.BLOCKSIZE
    except tarfile.TarError:
        return False
