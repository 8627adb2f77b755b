"""Match sample names between a sheet and the data, as R and sequencers rewrite them."""

import re
from collections import Counter, defaultdict
from collections.abc import Callable, Iterable, Iterator, Mapping
from functools import partial
from unicodedata import normalize

type _Names = Mapping[int, str]
type _Pairs = Iterable[tuple[int, int]]

_ALIGNMENT_FILE = re.compile(
    r"^(?:.*[/\\])?(.+?)(?:[._]?(?:aligned|sortedbycoord|sorted|markdup|dedup|out))*"
    r"\.(?:bam|sam|cram)$"
)
# One field of what a sequencer or a pipeline appends: sample number, lane, read, chunk, barcode,
# flow cell, Novogene library, or a word for a program, file type or measure.
_SUFFIX_FIELD = re.compile(
    r"s\d+|l(ane)?\d{1,3}|[ri][12]|00\d|[acgtn]{6,}|(?=.*\d)[a-z\d]{7,8}x[xy\d]|[a-z\d]{7,8}xx"
    r"|[a-z]{4}\d{9}|1a|hisat2?|star|bowtie2?|bwa|salmon|kallisto"
    r"|fastq|fq|gz|txt|tab|out|cel|trim(med)?|merged|aligned|sorted|readspergene|quant|genes"
    r"|results|expected|(raw|read)?counts?|tpm|[fr]pkm|cpm|avg|signal"
)


def find_name_matches(names: Iterable[str], candidates: Iterable[str]) -> list[list[int]]:
    """Find the candidates that match each name.

    Four rules apply in turn, each to what the earlier ones left unmatched:

    1. The names are equal.
    2. They differ in letter case, in separators (space, ``.``, ``_``, ``-``), or in the directory
       and extensions of an alignment file.
    3. One is the other as R's ``make.names`` writes it: ``X1_a`` for ``1_a``.
    4. One is the other followed by a sequencer's suffix: ``liver_S3_L001_R1_001`` for ``liver``.

    Parameters
    ----------
    names
        Sample names, as from a sheet.
    candidates
        Sample names, as from the data.

    Returns
    -------
    list of list of int
        For each name, indices into `candidates`. An ambiguous name has several indices, or
        shares one with another name.
    """
    pending, unused = dict(enumerate(names)), dict(enumerate(candidates))
    matches: list[list[int]] = [[] for _ in pending]
    rules: list[Callable[[_Names, _Names], _Pairs]] = [
        partial(_match_by_key, key=str),
        partial(_match_by_key, key=_normalize_name),
        partial(_match_rewritten, strip_suffix=False),
        partial(_match_rewritten, strip_suffix=True),
    ]
    for rule in rules:
        if not (pending and unused):
            break
        for name_index, candidate_index in sorted(set(rule(pending, unused))):
            matches[name_index].append(candidate_index)
            pending.pop(name_index, None)
            unused.pop(candidate_index, None)
    return matches


def match_names(names: Iterable[str], candidates: Iterable[str]) -> list[int]:
    """Match names to candidates one to one, by the rules of :func:`find_name_matches`.

    Parameters
    ----------
    names
        Sample names, as from a sheet.
    candidates
        Sample names, as from the data.

    Returns
    -------
    list of int
        For each name, its index in `candidates`, or -1 if it has no match or an ambiguous one.

    Examples
    --------
    >>> match_names(["liver 1", "2-brain", "heart"], ["X2.brain", "Liver_1_S3_L001"])
    [1, 0, -1]
    """
    matches = find_name_matches(names, candidates)
    counts = Counter(index for indices in matches for index in indices)
    return [
        indices[0] if len(indices) == 1 and counts[indices[0]] == 1 else -1 for indices in matches
    ]


def _normalize_name(name: str) -> str:
    """Normalise case and separators, which are kept because 1_12 and 11_2 differ."""
    stem = _ALIGNMENT_FILE.sub(r"\1", normalize("NFKC", name).strip().casefold())
    return " ".join(re.split(r"[\s._-]+", stem.rstrip(".")))


def _make_r_name(name: str) -> str:
    prefix = "" if re.match(r"[^\W\d_]|\.(?!\d)", name) else "X"
    return prefix + re.sub(r"[^\w.]", ".", name)


def _index_by_key(names: _Names, key: Callable[[str], str]) -> Mapping[str, list[int]]:
    indices = defaultdict(list)
    for index, name in names.items():
        indices[key(name)].append(index)
    return indices


def _match_by_key(names: _Names, candidates: _Names, *, key: Callable[[str], str]) -> _Pairs:
    indices = _index_by_key(candidates, key)
    return [(index, other) for index, name in names.items() for other in indices.get(key(name), ())]


def _match_rewritten(names: _Names, candidates: _Names, *, strip_suffix: bool) -> _Pairs:
    forward = _find_originals(names, candidates, strip_suffix)
    backward = _find_originals(candidates, names, strip_suffix)
    return [*forward, *((name, candidate) for candidate, name in backward)]


def _find_originals(
    originals: _Names, rewritten: _Names, strip_suffix: bool
) -> Iterator[tuple[int, int]]:
    """Pair each rewritten name with the longest original that it can derive from."""
    by_name = _index_by_key(originals, _normalize_name)
    by_r_name = _index_by_key(originals, lambda name: _normalize_name(_make_r_name(name)))
    for index, name in rewritten.items():
        fields, is_r_name = _normalize_name(name).split(" "), _make_r_name(name) == name
        removed = ""
        while fields:
            stem = " ".join(fields)
            if original_indices := by_name.get(stem) or (is_r_name and by_r_name.get(stem)):
                yield from ((original, index) for original in original_indices)
                break
            is_mate_number = removed in ("fq", "fastq") and fields[-1] in ("1", "2")
            removed = fields.pop()
            if not (strip_suffix and (is_mate_number or _SUFFIX_FIELD.fullmatch(removed))):
                break
