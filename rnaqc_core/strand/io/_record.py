"""The state that the parsers share while they read one alignment."""

from collections.abc import Iterator
from dataclasses import dataclass, field

from rnaqc_core.errors import InputError, LimitError
from rnaqc_core.strand._alignment import GAP_CHARACTERS, Alignment, Placement, count_bases
from rnaqc_core.typing import PathLike

MAX_LETTERS = 200_000_000
MAX_SEQUENCES = 200_000
#: The number of leading characters of a line that a format's detector examines.
HEADER_LENGTH = 200

_NUCLEOTIDES = "ACGTUNRYKMSWBDHVX?"
_VALID_BYTES = (_NUCLEOTIDES + _NUCLEOTIDES.lower() + GAP_CHARACTERS).encode()
_PROTEIN_FRACTION = 0.1  # of letters that are no nucleotide code

#: The lines of a file, each with its 1-based number.
type NumberedLines = Iterator[tuple[int, str]]


@dataclass
class Record:
    """An alignment that is being parsed.

    Attributes
    ----------
    path, line_number
        Where the alignment starts, for error messages.
    id, placement, tags
        As in `Alignment`, if the format provides them.
    fragments
        The text fragments of each row, by row name and occurrence of that name.
    letter_count
        The total length of the rows so far.
    """

    path: PathLike
    line_number: int
    id: str = ""
    placement: Placement | None = None
    tags: dict[str, str] = field(default_factory=dict)
    fragments: dict[tuple[str, int], list[str]] = field(default_factory=dict)
    letter_count: int = 0

    def append_fragment(self, name: str, text: str, *, occurrence: int) -> None:
        """Append `text` to a row; `occurrence` distinguishes rows of the same `name`."""
        self.fragments.setdefault((name, occurrence), []).append(text)
        self.count_letters(len(text), len(self.fragments))

    def count_letters(self, letter_count: int, row_count: int) -> None:
        """Add `letter_count` to the total, and raise LimitError if a limit is exceeded."""
        self.letter_count += letter_count
        if self.letter_count > MAX_LETTERS or row_count > MAX_SEQUENCES:
            raise LimitError(
                f"{self.path}: line {self.line_number}: the alignment exceeds the limit of "
                f"{MAX_LETTERS:,} letters or {MAX_SEQUENCES:,} rows"
            )

    def build_alignment(self, *, default_id: str, file_label: str) -> Alignment:
        """Join and validate the rows."""
        names = tuple(name for name, _ in self.fragments)
        rows = tuple("".join(fragments) for fragments in self.fragments.values())
        try:
            for name, row in zip(names, rows, strict=True):
                _check_letters(name, row)
            return Alignment(
                self.id or default_id, rows, names, self.placement, file_label, self.tags
            )
        except InputError as error:
            raise build_line_error(self.path, self.line_number, str(error)) from None


def build_line_error(path: PathLike, line_number: int, message: str) -> InputError:
    """Build an error whose message starts with the file and the line."""
    return InputError(f"{path}: line {line_number}: {message}")


def get_row_names(alignment: Alignment) -> list[str]:
    """Return names to write: the rows' names if unique and without spaces, else ``row<n>``."""
    names = list(alignment.names)
    if len({name for name in names if name.split() == [name]}) == len(alignment.rows):
        return names
    return [f"row{number}" for number in range(1, len(alignment.rows) + 1)]


def _check_letters(name: str, row: str) -> None:
    """Raise InputError unless `row` consists of nucleotide codes and gaps."""
    if not (invalid_letters := row.encode().translate(None, _VALID_BYTES).decode()):
        return
    if sum(map(str.isalpha, invalid_letters)) > _PROTEIN_FRACTION * count_bases(row):
        raise InputError(f"row {name[:80]!r} looks like protein; only DNA or RNA has a strand")
    letter = invalid_letters[0]
    raise InputError(
        f"row {name[:80]!r} has {letter!r} in column {row.index(letter) + 1}, "
        "which is neither a base nor a gap"
    )
