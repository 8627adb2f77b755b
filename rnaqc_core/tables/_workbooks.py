"""Excel workbooks, as one tab-separated text for each sheet."""

import io
import re
import zipfile
import zlib
from collections.abc import Iterable
from functools import cache
from itertools import pairwise

import pandas as pd

from rnaqc_core import files
from rnaqc_core.errors import InputError, LimitError, format_items, warn
from rnaqc_core.typing import PathLike

WORKBOOK_SIGNATURES = (b"PK\x03\x04", b"\xd0\xcf\x11\xe0")

# A cell past this many empty rows or columns is not part of the table.
_MAX_ROW_GAP, _MAX_COLUMN_GAP = 10_000, 200
_MAX_STRAY_CELLS = 100
_DIMENSION = re.compile(rb'<dimension ref="[A-Z]+\d+:([A-Z]{1,3})(\d+)"')
_CELL = re.compile(rb'<c\b[^>]*?\br="([A-Z]{1,3})(\d{1,7})"[^>]*(?<!/)>.*?</c>', re.DOTALL)


def convert_workbook(data: bytes, path: PathLike) -> dict[str, str]:
    """Return each sheet that has content as tab-separated text, by sheet name."""
    from python_calamine import CalamineError

    try:
        if data.startswith(b"PK"):
            archive = zipfile.ZipFile(io.BytesIO(data))
            files.check_size(
                path, sum(entry.file_size for entry in archive.infolist()), packed=len(data)
            )
            data = _remove_stray_cells(archive, path) or data
        sheets = pd.read_excel(
            io.BytesIO(data),
            None,
            engine="calamine",
            header=None,
            dtype=object,
            na_filter=False,
        )
    except CalamineError, zipfile.BadZipFile, zlib.error, RuntimeError, UnicodeDecodeError:
        raise InputError(f"{path}: not a readable Excel workbook") from None
    texts = {
        str(sheet): cells.to_csv(sep="\t", header=False, index=False)
        for sheet, cells in sheets.items()
        if not cells.empty
    }
    if not texts:
        raise InputError(f"{path}: every sheet of the workbook is empty")
    return texts


def _remove_stray_cells(archive: zipfile.ZipFile, path: PathLike) -> bytes | None:
    """Return the XLSX file without cells that lie far outside its tables; None if it has none.

    The parser allocates a sheet's whole bounding box: 870 MB for one space in Z1048576.
    """
    sheets = {
        entry.filename: trimmed
        for entry in archive.infolist()
        if re.fullmatch(r"xl/worksheets/[^/]+\.xml", entry.filename)
        and not _is_dense(archive, entry)
        and (trimmed := _trim_sheet(archive.read(entry), path))
    }
    if not sheets:
        return None
    with zipfile.ZipFile(output := io.BytesIO(), "w") as rewritten:
        for name in archive.namelist():
            rewritten.writestr(name, sheets.get(name) or archive.read(name))
    return output.getvalue()


def _is_dense(archive: zipfile.ZipFile, entry: zipfile.ZipInfo) -> bool:
    """Return whether a sheet's declared range has no more cells than its XML has bytes."""
    with archive.open(entry) as stream:
        corner = _DIMENSION.search(stream.read(4096))
    return bool(corner and _parse_column(corner[1]) * int(corner[2]) <= entry.file_size)


def _trim_sheet(xml: bytes, path: PathLike) -> bytes | None:
    cells = [(_parse_column(column), int(row)) for column, row in _CELL.findall(xml)]
    last_column = _find_block_end((column for column, _ in cells), _MAX_COLUMN_GAP)
    last_row = _find_block_end((row for _, row in cells), _MAX_ROW_GAP)
    stray_cells = []

    def remove_if_stray(cell: re.Match[bytes]) -> bytes:
        if _parse_column(cell[1]) <= last_column and int(cell[2]) <= last_row:
            return cell[0]
        stray_cells.append((cell[1] + cell[2]).decode())
        return b""

    trimmed = _CELL.sub(remove_if_stray, xml)
    if len(stray_cells) > _MAX_STRAY_CELLS:
        raise LimitError(
            f"{path}: {len(stray_cells):,} cells from {stray_cells[0]} on lie beyond the limit of "
            f"{_MAX_ROW_GAP:,} empty rows or {_MAX_COLUMN_GAP} empty columns; move or delete them"
        )
    if not stray_cells:
        return None
    warn(f"{path}: ignored cells far outside the table: {format_items(stray_cells)}")
    return trimmed


def _find_block_end(indices: Iterable[int], max_gap: int) -> int:
    """Return the last of the 1-based `indices` before the first gap of more than `max_gap`."""
    sorted_indices = sorted({0, *indices})
    return next(
        (low for low, high in pairwise(sorted_indices) if high - low > max_gap), sorted_indices[-1]
    )


@cache
def _parse_column(letters: bytes) -> int:
    return sum((letter - 64) * 26**power for power, letter in enumerate(reversed(letters)))
