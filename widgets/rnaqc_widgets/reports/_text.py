"""Citations and sentence building that the reports share."""

#: The citation of the RIN paper.
SCHROEDER = "Schroeder et al. (2006, BMC Molecular Biology 7:3)"
#: The citation of the SNAGEE paper.
VENET = "Venet, Detours and Bersini 2012, PLoS ONE 7:e51013"


def join_sentences(*sentences: object) -> str:
    """Join sentences into a paragraph, adding full stops and skipping falsy arguments."""
    return " ".join(f"{sentence}." for sentence in sentences if sentence)


def join_words(words: list[str]) -> str:
    """Join words as in "a, b and c"."""
    return " and ".join(filter(None, [", ".join(words[:-1]), *words[-1:]]))
