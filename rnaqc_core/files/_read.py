"""Bytes and text from a path, gzipped or not."""

import gzip
import io
import zlib
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path

from rnaqc_core.errors import InputError, LimitError
from rnaqc_core.typing import PathLike

#: The maximum size of a file that is read into memory, after decompression.
MAX_BYTES = 2 * 2**30
#: The maximum length of a line that is streamed.
MAX_LINE = 64 * 2**20
# Real tables compress up to about 50-fold, and a decompression bomb a thousandfold.
MAX_EXPANSION = 200
_MIN_BYTES_FOR_EXPANSION_CHECK = 64 * 2**20
CHUNK_BYTES = 4 * 2**20
_GZIP_MAGIC = b"\x1f\x8b"


def get_stem(path: PathLike) -> str:
    """Return a file's name without its extension and without ``.gz``.

    Parameters
    ----------
    path
        Any path.

    Returns
    -------
    str
        ``counts`` for ``data/counts.tsv.gz``.
    """
    name = Path(path)
    return Path(name.stem).stem if name.suffix.lower() == ".gz" else name.stem


def check_size(name: PathLike, size: int, *, packed: int, limit: int = MAX_BYTES) -> None:
    """Raise LimitError if content is too large, or is compressed more than real data can be.

    Parameters
    ----------
    name
        The name of the file in messages.
    size
        The decompressed size in bytes.
    packed
        The compressed size in bytes.
    limit
        The maximum size in bytes, after decompression.
    """
    if size > limit:
        raise LimitError(f"{name}: holds more than the limit of {limit // 2**20:,} MB")
    if size > max(_MIN_BYTES_FOR_EXPANSION_CHECK, MAX_EXPANSION * packed):
        raise LimitError(f"{name}: expands more than the limit of {MAX_EXPANSION} times its size")


@contextmanager
def translate_read_errors(name: PathLike) -> Iterator[None]:
    """Translate errors from opening or decompressing a file into an InputError that names it.

    Parameters
    ----------
    name
        The name of the file in messages.

    Yields
    ------
    None
        Control, to the block that reads the file.
    """
    try:
        yield
    except FileNotFoundError:
        raise InputError(f"{name}: no such file") from None
    except EOFError, zlib.error, gzip.BadGzipFile:
        raise InputError(f"{name}: the compressed data is truncated or corrupt") from None
    except OSError as error:
        raise InputError(f"{name}: cannot be read: {error.strerror or error}") from None


def decompress_gzip(data: bytes, name: PathLike, *, limit: int = MAX_BYTES) -> bytes:
    """Decompress gzipped bytes.

    Parameters
    ----------
    data
        A file's content, gzipped or not.
    name
        The name of the file in messages.
    limit
        The maximum size in bytes, after decompression.

    Returns
    -------
    bytes
        The decompressed content; `data` itself if it is not gzipped.
    """
    if not data.startswith(_GZIP_MAGIC):
        return data
    compressed, decompressed = io.BytesIO(data), io.BytesIO()
    with translate_read_errors(name), gzip.open(compressed) as stream:
        while chunk := stream.read(CHUNK_BYTES):
            decompressed.write(chunk)
            check_size(name, decompressed.tell(), packed=compressed.tell(), limit=limit)
    return decompressed.getvalue()


def read_bytes(path: PathLike, *, limit: int = MAX_BYTES) -> bytes:
    """Read a file, decompressing it if it is gzipped.

    Parameters
    ----------
    path
        A file that is not empty.
    limit
        The maximum size in bytes, after decompression.

    Returns
    -------
    bytes
        The content.
    """
    file = Path(path).expanduser()
    with translate_read_errors(path):
        size = file.stat().st_size
        check_size(path, size, packed=size, limit=limit)
        data = decompress_gzip(file.read_bytes(), path, limit=limit)
    if not data:
        raise InputError(f"{path}: the file is empty")
    return data


def decode_text(data: bytes) -> str:
    """Decode UTF-8, UTF-16 with a byte-order mark, or Windows-1252.

    Parameters
    ----------
    data
        The content of a user's file, or a part of it.

    Returns
    -------
    str
        The text, without a byte-order mark.

    Examples
    --------
    >>> decode_text("Müller".encode("cp1252")), decode_text("Müller".encode("utf-16"))
    ('Müller', 'Müller')
    """
    from bs4.dammit import UnicodeDammit

    return UnicodeDammit(data, user_encodings=["utf-8", "windows-1252"]).unicode_markup or ""


def read_text(path: PathLike, *, limit: int = MAX_BYTES) -> str:
    """Read a text file, gzipped or not, through :func:`decode_text`.

    Parameters
    ----------
    path
        A file that is not empty.
    limit
        The maximum size in bytes, after decompression.

    Returns
    -------
    str
        The text, with its original line endings.
    """
    return decode_text(read_bytes(path, limit=limit))


def iter_lines(path: PathLike) -> Iterator[str]:
    """Stream the lines of a text file of any size, decoded as :func:`decode_text` does.

    Parameters
    ----------
    path
        A file or a pipe, gzipped or not.

    Yields
    ------
    str
        Each line, ending in a newline except perhaps the last.
    """
    from bs4.dammit import EncodingDetector

    with translate_read_errors(path), Path(path).expanduser().open("rb") as raw:
        binary = gzip.open(raw) if raw.peek(2).startswith(_GZIP_MAGIC) else raw  # noqa: SIM115
        _, encoding = EncodingDetector.strip_byte_order_mark(binary.peek(4))
        errors = "replace" if encoding else "surrogateescape"
        with io.TextIOWrapper(binary, encoding or "utf-8", errors=errors) as text:
            while line := text.readline(MAX_LINE):
                if len(line) == MAX_LINE:
                    raise LimitError(f"{path}: a line exceeds the limit of {MAX_LINE // 2**20} MB")
                yield line if line.isascii() else decode_text(line.encode(errors="surrogateescape"))
