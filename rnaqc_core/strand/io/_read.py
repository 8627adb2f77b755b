"""Stream alignments from files, whose format is detected from their content."""

import os
from collections.abc import Callable, Iterable, Iterator
from dataclasses import replace
from itertools import chain, groupby
from typing import NamedTuple, cast

from rnaqc_core import files, tables
from rnaqc_core.errors import InputError
from rnaqc_core.strand._alignment import Alignment
from rnaqc_core.strand.io._clustal import is_clustal_header, parse_clustal
from rnaqc_core.strand.io._fasta import is_fasta_header, parse_fasta
from rnaqc_core.strand.io._maf import find_assembly_prefix, is_maf_header, parse_maf
from rnaqc_core.strand.io._record import HEADER_LENGTH, NumberedLines, Record
from rnaqc_core.strand.io._stockholm import is_stockholm_header, parse_stockholm
from rnaqc_core.typing import PathLike

#: One or more alignments, or one or more files of alignments.
type AlignmentSource = Alignment | PathLike | Iterable[Alignment | PathLike]

_MAX_PREAMBLE_LINES = 1000


class _Format(NamedTuple):
    name: str
    is_header: Callable[[str], bool]
    parse_records: Callable[[NumberedLines, PathLike], Iterator[Record]]


# In order of detection. Clustal is last because its header has the least specific pattern.
_FORMATS = (
    _Format("stockholm", is_stockholm_header, parse_stockholm),
    _Format("maf", is_maf_header, parse_maf),
    _Format("fasta", is_fasta_header, parse_fasta),
    _Format("clustal", is_clustal_header, parse_clustal),
)


def read(*paths: PathLike, on_read: Callable[[int], object] | None = None) -> Iterator[Alignment]:
    """Read alignments one at a time, so that the files can have any size.

    Parameters
    ----------
    *paths
        Clustal, Stockholm, aligned FASTA or MAF files, optionally gzipped.
    on_read
        Called with the length of each line, for a progress bar.

    Yields
    ------
    Alignment
        Its `id` is the ``#=GF ID`` of a Stockholm record, the reference row's position for a MAF
        block (``chr4:179389-179461``, 1-based), and otherwise the file's name. Files of the same
        name are prefixed with as many directories as make them unique.

    Raises
    ------
    InputError
        For protein, rows of unequal length, a truncated file or another format.

    Examples
    --------
    >>> from rnaqc_core import strand
    >>> alignment = next(strand.read(strand.example_file()))
    >>> alignment.id, len(alignment.rows), alignment.columns
    ('tRNA_sense', 5, 70)
    """
    assembly_prefix = ""
    file_labels, stems = files.label_paths(paths), files.label_paths(paths, shorten=files.get_stem)
    for path, file_label, stem in zip(paths, file_labels, stems, strict=True):
        file_format, lines = _open_file(path)
        if on_read:
            lines = _report_progress(lines, on_read)
        record_count = 0
        for record_count, record in enumerate(file_format.parse_records(lines, path), start=1):
            if placement := record.placement:
                # Only the first assembly's prefix is removed, so another's chr1 stays distinct.
                assembly_prefix = assembly_prefix or find_assembly_prefix(placement.chrom)
                chrom = placement.chrom.removeprefix(assembly_prefix)
                record.placement = replace(placement, chrom=chrom)
                record.id = record.placement.label
            default_id = f"{stem}_{record_count}" if record_count > 1 else stem
            yield record.build_alignment(default_id=default_id, file_label=file_label)
        if not record_count:
            raise InputError(f"{path}: the file has a header and no alignment")


def format_of(path: PathLike) -> str:
    """Detect the format of an alignment file from its first lines.

    Parameters
    ----------
    path
        The file, optionally gzipped.

    Returns
    -------
    str
        ``"clustal"``, ``"stockholm"``, ``"fasta"`` or ``"maf"``.
    """
    return _open_file(path)[0].name


def iter_alignments(source: AlignmentSource) -> Iterator[Alignment]:
    """Yield the alignments of `source` lazily; consecutive paths share one call to `read`."""
    for is_path, group in groupby(tables.iter_inputs(source), _is_path):
        if is_path:
            yield from read(*cast("Iterator[PathLike]", group))
        else:
            yield from cast("Iterator[Alignment]", group)


def _is_path(item: object) -> bool:
    """Return True for a path and False for an Alignment; raise InputError for any other type."""
    if not isinstance(item, Alignment | str | os.PathLike):
        raise InputError(f"expected file paths or Alignment objects, got {type(item).__name__}")
    return not isinstance(item, Alignment)


def _open_file(path: PathLike) -> tuple[_Format, NumberedLines]:
    """Return the file's format, and its lines from the first header on."""
    lines = enumerate(files.iter_lines(path), start=1)
    first_text = ""
    for line_number, line in lines:
        for file_format in _FORMATS:
            if file_format.is_header(line.lstrip()[:HEADER_LENGTH]):
                return file_format, chain([(line_number, line)], lines)
        first_text = first_text or line.strip()
        if line_number > _MAX_PREAMBLE_LINES:
            break
    if not first_text:
        raise InputError(f"{path}: the file is empty")
    raise InputError(
        f"{path}: not a Clustal, Stockholm, aligned FASTA or MAF file; "
        f"it begins {first_text[:30]!r}"
    )


def _report_progress(lines: NumberedLines, on_read: Callable[[int], object]) -> NumberedLines:
    """Yield `lines`, calling `on_read` with the length of each."""
    for line_number, line in lines:
        on_read(len(line))
        yield line_number, line
