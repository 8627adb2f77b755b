"""Aligned FASTA: one alignment in a file. Descriptions and comment lines are ignored."""

from collections.abc import Iterator

from rnaqc_core.strand.io._record import (
    NumberedLines,
    Record,
)
from rnaqc_core.typing import PathLike


def is_fasta_header(line: str) -> bool:
    """Return whether `line` starts a FASTA record."""
    return line.startswith(">")


def parse_fasta(lines: NumberedLines, path: PathLike) -> Iterator[Record]:
    """Yield the file's single alignment."""
    record, name, header_line_number = None, "", 0
    for line_number, line in lines:
        text = line.strip()
        record = record or Record(path, line_number)
        if is_fasta_header(text):
            name, header_line_number = next(iter(text[1:].split()), ""), line_number
            record.append_fragment(name, "", occurrence=header_line_number)
        elif text and text[0] not in ";#":
            record.append_fragment(name, "".join(text.split()), occurrence=header_line_number)
    if record:
        yield record
