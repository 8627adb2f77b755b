"""Open XML documents and archives without following references to anything outside them."""

import tarfile
import zipfile
from collections.abc import Callable, Iterator
from pathlib import Path, PureWindowsPath
from typing import TYPE_CHECKING

from rnaqc_core.errors import InputError, LimitError
from rnaqc_core.files._read import MAX_BYTES, check_size, translate_read_errors
from rnaqc_core.typing import PathLike

if TYPE_CHECKING:
    from lxml import etree

MAX_ARCHIVE_BYTES = 64 * 2**30


def parse_xml(data: bytes, name: PathLike, *, encoding: str | None = None) -> etree._Element:
    """Parse XML without entities, DTDs or network access, nested at most 256 levels deep.

    Parameters
    ----------
    data
        The document.
    name
        The name of the file in messages.
    encoding
        Overrides the encoding that the document declares.

    Returns
    -------
    lxml.etree._Element
        The root element.
    """
    from lxml import etree

    parser = etree.XMLParser(
        resolve_entities=False, no_network=True, load_dtd=False, encoding=encoding
    )
    try:
        root = etree.fromstring(data, parser)
    except etree.XMLSyntaxError as error:
        if "depth" in str(error).lower():
            raise LimitError(f"{name}: XML is nested deeper than the limit of 256 levels") from None
        raise InputError(f"{name}: the XML is truncated or corrupt: {error.msg}") from None
    if root.getroottree().docinfo.internalDTD is not None:
        raise InputError(f"{name}: XML with a document type or entities is not read")
    return root


def read_archive(
    path: PathLike, *, include: Callable[[str], bool] = bool, limit: int = MAX_BYTES
) -> Iterator[tuple[str, bytes]]:
    """Read the regular files of a zip or tar archive.

    Names are stripped of their directories and links are skipped, so a caller that writes the
    files cannot be made to write outside its output directory.

    Parameters
    ----------
    path
        The archive.
    include
        A predicate on a member's file name; by default all members are read.
    limit
        The maximum size of each member, in bytes.

    Yields
    ------
    tuple of (str, bytes)
        The file name and the content of each member.
    """
    file = Path(path).expanduser()
    total_size = 0
    with translate_read_errors(path):
        packed = file.stat().st_size
        try:
            for member, size, read in _iter_members(file):
                total_size += size
                check_size(path, total_size, packed=packed, limit=MAX_ARCHIVE_BYTES)
                name = PureWindowsPath(member).name  # splits at both kinds of slash
                if name.strip(".") and include(name):
                    check_size(f"{path}: {name}", size, packed=packed, limit=limit)
                    yield name, read()
        except tarfile.TarError, zipfile.BadZipFile, RuntimeError, UnicodeDecodeError:
            raise InputError(f"{path}: invalid or truncated zip or tar archive") from None


def _iter_members(file: Path) -> Iterator[tuple[str, int, Callable[[], bytes]]]:
    if not tarfile.is_tarfile(file):
        with zipfile.ZipFile(file) as archive:
            for entry in archive.infolist():
                if not entry.is_dir():
                    with archive.open(entry) as stream:
                        yield entry.filename, entry.file_size, stream.read
        return
    with tarfile.open(file) as tar_archive:
        for member in tar_archive:
            if member.isfile() and (content := tar_archive.extractfile(member)):
                yield member.name, member.size, content.read
