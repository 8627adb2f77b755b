"""MAF, the multiple alignment format of genome aligners: one alignment for each ``a`` block.

Only ``s`` lines are read. UCSC's ``i``, ``e`` and ``q`` and LAST's ``p`` and ``c`` are ignored.
"""

import re
from collections.abc import Iterable, Iterator

from rnaqc_core.errors import InputError
from rnaqc_core.strand._alignment import Alignment, Placement, count_bases
from rnaqc_core.strand.io._record import (
    NumberedLines,
    Record,
    build_line_error,
    get_row_names,
)
from rnaqc_core.typing import PathLike

_HEADER = re.compile(r"##maf|a(\s+\w+=\S*)*\s*$")
_IGNORED_LINE_TYPES = frozenset({"i", "e", "q", "p", "c", "track", "browser"})
# The part of a source that precedes the sequence name. The first matching alternative applies.
_ASSEMBLY_PREFIX = re.compile(
    r"""(?x:
        (?!(?i:chr(?:\d+|[a-z]{1,2})|scaffold|contig)\.)  # chr1.2 and scaffold.12 name no assembly
        (?: GC[AF]_\d+\.\d+                               # GCF_000005845.2.NC_000913.3
          | .+?(?=\.(?i:chr|scaffold|contig|supercont))    # L.sativa.chr1, Zm.B73.v5.chr1
          | .+?(?=\.[A-Z]{1,4}_?\d{5,}(?:\.\d+)?$)         # TAIR10.1.NC_003070.9
          | [A-Z][a-z]*\.[a-z]{3,}(?:_\w+)?(?=\..)         # C.elegans.IV, Oryza.sativa.1
          | [^.]+\.[pv]?\d+(?=\..)                         # GRCh38.p14.1, Sscrofa11.1.X
          | [^.\d]+                                       # homo_sapiens.1
          | [^.]+(?!\.\d+$)                               # hg38.KI270728.1, but not NC_000913.3
        )\.(?=.)
    )"""
)


def is_maf_header(line: str) -> bool:
    """Return whether `line` starts a MAF file or block."""
    return _HEADER.match(line) is not None


def parse_maf(lines: NumberedLines, path: PathLike) -> Iterator[Record]:
    """Yield each block of the file; `placement.chrom` still has the assembly prefix."""
    record = None
    for line_number, line in lines:
        fields = line.split()
        if not fields or fields[0] in _IGNORED_LINE_TYPES or fields[0][0] == "#":
            continue
        if fields[0] == "a":
            if record:
                yield record
            record = Record(path, line_number, id=f"line {line_number}")
        elif fields[0] == "s" and record and _is_sequence_line(fields):
            if not record.fragments:
                record.placement = _parse_placement(fields, path, line_number)
            record.append_fragment(fields[1], fields[6], occurrence=line_number)
        else:
            message = (
                "expected 's source start size strand sourceSize text' "
                f"in a block that starts with 'a', got {line.strip()[:40]!r}"
            )
            raise build_line_error(path, line_number, message)
    if record:
        yield record


def find_assembly_prefix(source: str) -> str:
    """Return the assembly prefix of `source` (``hg38.`` of ``hg38.chr1``), or an empty string."""
    return match[0] if (match := _ASSEMBLY_PREFIX.match(source)) else ""


def format_maf(alignments: Iterable[Alignment]) -> Iterator[str]:
    """Yield the lines of a MAF file, in which only each first row has true coordinates."""
    yield "##maf version=1"
    for alignment in alignments:
        if (placement := alignment.placement) is None:
            raise InputError(f"alignment {alignment.id!r} has no placement, which MAF needs")
        strand, end = placement.strand, placement.end
        start, size = placement.start if strand == "+" else 0, end - placement.start
        yield "\na score=0"
        yield f"s reference.{placement.chrom} {start} {size} {strand} {end} {alignment.rows[0]}"
        for name, row in zip(get_row_names(alignment)[1:], alignment.rows[1:], strict=True):
            yield f"s {name} 0 {count_bases(row)} + {count_bases(row)} {row}"


def _is_sequence_line(fields: list[str]) -> bool:
    """Return whether `fields` have the number and types that an ``s`` line requires."""
    if len(fields) != 7 or fields[4] not in ("+", "-"):
        return False
    return all(fields[index].isdecimal() and len(fields[index]) < 16 for index in (2, 3, 5))


def _parse_placement(fields: list[str], path: PathLike, line_number: int) -> Placement:
    """Convert the coordinates of an ``s`` line to the forward strand."""
    start, size, strand, source_size = int(fields[2]), int(fields[3]), fields[4], int(fields[5])
    if size != (base_count := count_bases(fields[6])):
        message = f"the size field is {size}, but the row has {base_count} bases"
        raise build_line_error(path, line_number, message)
    # On the minus strand, MAF counts from the end of the source.
    if strand == "-":
        start = source_size - start - size
    if start < 0:
        message = (
            f"the row is on the minus strand and ends past its source size of {source_size}, "
            "so it has no position"
        )
        raise build_line_error(path, line_number, message)
    return Placement(fields[1], start, start + size, strand)
