"""Stockholm, as in Rfam: any number of records, each terminated by ``//``.

The first ``#=GF`` line of each tag is read; all other annotation is ignored.
"""

import re
from collections import Counter, defaultdict
from collections.abc import Iterable, Iterator
from itertools import pairwise

from rnaqc_core.strand._alignment import Alignment
from rnaqc_core.strand.io._record import (
    NumberedLines,
    Record,
    build_line_error,
    get_row_names,
)
from rnaqc_core.typing import PathLike

_HEADER = re.compile(r"#\s*STOCKHOLM|#=G[FSCR]\s", re.IGNORECASE)
# Two rows of an alignment exceed this identity; two fragments of one row have about 0.25.
_MIN_ROW_IDENTITY = 0.45


def is_stockholm_header(line: str) -> bool:
    """Return whether `line` starts a Stockholm record."""
    return _HEADER.match(line) is not None


def parse_stockholm(lines: NumberedLines, path: PathLike) -> Iterator[Record]:
    """Yield each record of the file."""
    record = None
    block: list[list[str]] = []
    run_length = 0  # sequence lines since the last empty line
    for line_number, line in lines:
        fields = line.split()
        # In a file with an empty line after every row, an empty line does not end the block.
        if record and block and (fields[:1] == ["//"] or (not fields and run_length > 1)):
            _append_block(record, block)
            block = []
        if not fields:
            run_length = 0
            continue
        is_header = fields[0] == "#" and "STOCKHOLM" in fields[:2]
        if is_header and record and (record.fragments or block):
            break
        if fields[0] == "//":
            if record:
                record.id = record.tags.get("ID") or record.tags.get("AC", "")
                yield record
            record, run_length = None, 0
        elif fields[0] == "#=GF" and len(fields) > 2:
            record = record or Record(path, line_number)
            record.tags.setdefault(fields[1], " ".join(fields[2:]))
        elif not fields[0].startswith("#"):
            if len(fields) != 2:
                message = f"expected a name and a sequence, got {line[:30]!r}"
                raise build_line_error(path, line_number, message)
            record = record or Record(path, line_number)
            block.append(fields)
            run_length += 1
            record.count_letters(len(fields[1]), len(block))
    if record:
        message = "the record has no closing //; is the file truncated?"
        raise build_line_error(path, record.line_number, message)


def format_stockholm(alignments: Iterable[Alignment]) -> Iterator[str]:
    """Yield the lines of a Stockholm file."""
    for alignment in alignments:
        yield "# STOCKHOLM 1.0"
        for tag, text in {**alignment.tags, "ID": alignment.id}.items():
            yield f"#=GF {tag} {text}"
        yield from map(" ".join, zip(get_row_names(alignment), alignment.rows, strict=True))
        yield "//"


def _append_block(record: Record, block: list[list[str]]) -> None:
    """Append a block's (name, text) lines; a repeated name is a new row unless rows are wrapped."""
    has_duplicate_rows = len({name for name, _ in block}) < len(block) and not _is_wrapped(block)
    occurrences: Counter[str] = Counter()
    for name, text in block:
        record.fragments.setdefault((name, occurrences[name]), []).append(text)
        occurrences[name] += has_duplicate_rows


def _is_wrapped(block: list[list[str]]) -> bool:
    """Infer from lengths and identity whether the lines of one name are fragments of one row."""
    fragments = defaultdict(list)
    for name, text in block:
        fragments[name].append(text.upper())
    pairs = [pair for texts in fragments.values() for pair in pairwise(texts)]
    if any(len(first) != len(second) for first, second in pairs):
        return True
    matches = [a == b for pair in pairs for a, b in zip(*pair, strict=True) if (a + b).isalpha()]
    is_uniform = len({len(texts) for texts in fragments.values()}) == 1
    return is_uniform and sum(matches) < _MIN_ROW_IDENTITY * len(matches)
