"""Gene symbols that a spreadsheet turned into dates."""

import re

import pandas as pd

from rnaqc_core.errors import format_items, warn

_FAMILIES = {"mar": "MARCH", "sep": "SEPT", "oct": "OCT", "dec": "DEC"}
_MONTHS = {"03": "mar", "09": "sep", "10": "oct", "12": "dec"}
_DATE = (
    r"(?i)(\d\d?)[-. ]+(mar|sep|oct|dec)t?\.?(?:[- ]\d{2,4})?"
    r"|(mar|sep|oct|dec)-(\d\d)"
    r"|\d{4}-(03|09|10|12)-(\d\d)(?: 00:00:00)?"
)
# MARC1 and MARCH1 both become 1-Mar, and likewise 2-Mar.
_AMBIGUOUS = {"MARCH1", "MARCH2"}


def restore_gene_symbols(genes: pd.Index, name: str) -> pd.Index:
    """Restore gene symbols that a spreadsheet converted to dates, with a warning.

    Parameters
    ----------
    genes
        Gene identifiers.
    name
        The name of the table in messages.

    Returns
    -------
    pandas.Index
        The identifiers, with ``SEPT2`` for ``2-Sep``. A date that could be either of two genes,
        such as ``1-Mar``, is unchanged.
    """
    dates = genes[genes.astype("str").str.fullmatch(_DATE)].unique()
    symbols = {date: _convert_date_to_symbol(date) for date in dates}
    restored = {date: symbol for date, symbol in symbols.items() if symbol not in _AMBIGUOUS}
    if restored:
        changes = format_items(f"{date} as {symbol}" for date, symbol in restored.items())
        warn(f"{name}: a spreadsheet turned gene symbols into dates; read {changes}")
    if ambiguous := [date for date in symbols if date not in restored]:
        warn(
            f"{name}: {format_items(ambiguous)} may be a MARC or a MARCH gene, "
            "and is kept as written"
        )
    return genes.map(lambda gene: restored.get(gene, gene)) if restored else genes


def _convert_date_to_symbol(date: str) -> str:
    ((day, month, month_first, day_last, iso_month, iso_day),) = re.findall(_DATE, date)
    family = _FAMILIES[(month or month_first or _MONTHS[iso_month]).lower()]
    return f"{family}{int(day or day_last or iso_day)}"
