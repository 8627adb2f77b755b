"""Clustal, as written by ClustalW, MUSCLE, ProbCons, MSAProbs, Kalign and T-Coffee.

Conservation lines and residue counts are ignored. A header or ``//`` starts a new alignment.
"""

import re
from collections import Counter
from collections.abc import Iterator

from rnaqc_core.strand.io._record import (
    HEADER_LENGTH,
    NumberedLines,
    Record,
    build_line_error,
)
from rnaqc_core.typing import PathLike

_HEADER = re.compile(
    # The lookahead excludes a row whose name starts like a program's: muscle1, clustal_aligned.
    r"(?!(?!CLUSTAL\s+[WX]\s*$)\S+\s+[-._~?ACGTUNRYKMSWBDHVX]+(\s+\d+)?\s*$)(?:"
    r"(CLUSTAL|MUSCLE|PROBCONS|MSAPROBS|Kalign|T-COFFEE)(\s*$|\s*[WXO]?\s*[\d(]|.*(align|format))"
    r"|CLUSTAL\s?[WXO]\s*$|[^#].*multiple sequence alignment)",
    re.IGNORECASE,
)


def is_clustal_header(line: str) -> bool:
    """Return whether `line` starts a Clustal alignment."""
    return _HEADER.match(line) is not None


def parse_clustal(lines: NumberedLines, path: PathLike) -> Iterator[Record]:
    """Yield each alignment of the file."""
    record = None
    # ClustalW truncates names, so they can repeat within a block.
    name_counts: Counter[str] = Counter()
    for line_number, line in lines:
        text = line.strip()
        if is_clustal_header(text[:HEADER_LENGTH]) or text == "//":
            if record:
                yield record
            record = None
            name_counts.clear()
        elif not text.strip(" \t\xa0*:.") or text.startswith("#"):
            name_counts.clear()
        else:
            fields = text.split()
            if len(fields) > 1 and fields[-1].isdigit():
                fields.pop()
            if len(fields) == 1 and not line[0].isspace():
                message = f"expected a name and a sequence, got {text[:30]!r}"
                raise build_line_error(path, line_number, message)
            name = " ".join(fields[:-1])
            record = record or Record(path, line_number)
            record.append_fragment(name, fields[-1], occurrence=name_counts[name])
            name_counts[name] += 1
    if record:
        yield record
