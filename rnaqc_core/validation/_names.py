"""Match gene and sample names across tables."""

from collections.abc import Collection, Sequence
from unicodedata import normalize

import pandas as pd

from rnaqc_core import expression

# The gene families that were renamed in 2020, because spreadsheets turn their symbols into dates.
_FORMER_SYMBOLS = {
    f"{new}{number}": f"{old}{number}"
    for new, old in (("septin", "sept"), ("marchf", "march"), ("mtarc", "marc"))
    for number in range(1, 15)
}


def compute_name_keys(
    names: pd.Series | pd.Index | list[str], case_sensitive: Collection[str] = ()
) -> pd.Index:
    """Convert names to matching keys, without letter case, padding or accession version.

    A name keeps its letter case if its lower-case form is in `case_sensitive`; see
    :func:`find_case_variants`.
    """
    texts = _strip_names(names)
    keys = [text.lower() for text in texts]
    if case_sensitive:
        keys = [
            text if key in case_sensitive else key for text, key in zip(texts, keys, strict=True)
        ]
    # Converting to Arrow strings and back is slow, so only the keys with a full stop are passed.
    if dotted_keys := [key for key in keys if "." in key]:
        stripped_keys = iter(expression.strip_accession_versions(pd.Index(dotted_keys)).tolist())
        keys = [next(stripped_keys) if "." in key else key for key in keys]
    # With Arrow strings, `isin` would be a hundred times slower.
    return pd.Index([_FORMER_SYMBOLS.get(key, key) for key in keys], dtype=object)


def find_case_variants(names: pd.Series | pd.Index) -> frozenset[str]:
    """Return in lower case the names that occur in several letter cases, as dl and Dl in flies."""
    lower_names = pd.Series(names.unique()).astype("str").dropna().str.lower()
    return frozenset(_strip_names(lower_names[lower_names.duplicated()]))


def standardise_spelling(names: pd.Series, case_sensitive: Collection[str] = ()) -> pd.Series:
    """Replace each name with the first one that has the same matching key."""
    return names.groupby(compute_name_keys(names, case_sensitive).to_numpy()).transform("first")


def split_names(names: str | Sequence[str]) -> list[str]:
    """Split a string, or each string of a sequence, at commas and semicolons."""
    text = names if isinstance(names, str) else ",".join(map(str, names))
    return [name.strip() for name in text.replace(";", ",").split(",") if name.strip()]


def _strip_names(names: pd.Series | pd.Index | list[str]) -> list[str]:
    """Normalise Unicode, and remove surrounding whitespace and trailing full stops."""
    texts = pd.Index(names).astype("str").to_numpy(dtype=object, na_value="")
    return [normalize("NFKC", text).strip().rstrip(".") for text in texts]
