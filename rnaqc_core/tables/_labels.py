"""Group labels and well names, normalised across the spellings that users type."""

import re
import unicodedata
from collections.abc import Iterable

import pandas as pd

from rnaqc_core.errors import format_items, warn

# "none" and "null" are not among these: they are a treatment and a genotype.
_MISSING_LABEL = r"(?i)#?n[./]?a\.?|nan|<na>|[-–—.?]*"
# Genotypes such as AA, Aa and aa differ only in letter case.
_GENOTYPE = r"(?:([a-z])/?\1)+"
_CONTROL = re.compile(
    r"(?i)control|ctrl?|untreated|vehicle|mock|sham|dmso|placebo|wt|wild.?type|normoxia|normal"
    r"|healthy"
)


def controls_first(labels: Iterable[str]) -> list[str]:
    """Move the labels that name a control, such as ``WT`` or ``vehicle``, to the front.

    Parameters
    ----------
    labels
        Group labels.

    Returns
    -------
    list of str
        The labels, otherwise in their original order.

    Examples
    --------
    >>> controls_first(["KO", "WT", "rescue"])
    ['WT', 'KO', 'rescue']
    """
    return sorted(labels, key=lambda label: not _CONTROL.fullmatch(label))


def normalize_labels(cells: pd.Series) -> pd.Series:
    """Reduce each label to the key that all its spellings share.

    Parameters
    ----------
    cells
        Labels as typed.

    Returns
    -------
    pandas.Series
        The keys, with None for a missing value such as ``n/a``.
    """
    keys = [None if pd.isna(cell) else _normalize_label(str(cell)) for cell in cells.tolist()]
    return pd.Series(keys, cells.index, dtype=object)


def _normalize_label(label: str) -> str | None:
    text = " ".join(unicodedata.normalize("NFKC", label).split())
    if re.fullmatch(_MISSING_LABEL, text):
        return None
    text = re.sub(r"^(\d+)\.0$|(.)\.$", r"\1\2", text)
    return text if re.fullmatch(_GENOTYPE, text.casefold()) else text.casefold()


def normalize_wells(wells: pd.Series) -> pd.Series:
    """Write well names in upper case and without leading zeros: ``A1`` for ``a01``.

    Parameters
    ----------
    wells
        Well names as typed.

    Returns
    -------
    pandas.Series
        The normalised names.
    """
    return wells.str.upper().str.replace(r"^([A-Z]+)0+(\d)", r"\1\2", regex=True)


def to_labels(cells: pd.Series, name: str) -> pd.Series:
    """Give each label its most common spelling, with a warning where there were several.

    Letter case, spacing, full-width letters, a final full stop and ``1.0`` for ``1`` do not
    distinguish labels. Signs do: ``ER+`` and ``ER-`` are different labels.

    Parameters
    ----------
    cells
        Labels as typed.
    name
        The name of the table in messages.

    Returns
    -------
    pandas.Series
        The labels, with NaN for ``NA``, ``n/a`` and ``-``.
    """
    keys = normalize_labels(cells)
    labels = cells.astype("str").where(keys.notna())
    replacements: dict[str, str] = {}
    for spellings in (group for _, group in labels.groupby(keys.to_numpy())):
        canonical = str(spellings.value_counts(sort=False).idxmax())
        if variants := [spelling for spelling in spellings.unique() if spelling != canonical]:
            warn(f"{name}: took {format_items(variants)} for the label {canonical}")
            replacements |= dict.fromkeys(variants, canonical)
    return labels.replace(replacements)
