"""Rounding that never moves a value onto or across one of its verdict's thresholds."""

from collections.abc import Collection, Hashable, Mapping

import pandas as pd

_ATTRIBUTE = "thresholds"
_FLOAT_DIGITS = 17


def format_number(value: float, spec: str, thresholds: Collection[float] = ()) -> str:
    """Format a number with as many digits as keep it on its side of every threshold.

    Parameters
    ----------
    value
        The number.
    spec
        The shortest format, such as ``".2g"`` or ``".1f"``.
    thresholds
        The values that `value` is compared with.

    Returns
    -------
    str
        The formatted number.

    Examples
    --------
    >>> format_number(6.96, ".2g"), format_number(6.96, ".2g", [7])
    ('7', '6.96')
    """
    text, precision = format(value, spec), int(spec[1:-1])
    while precision < _FLOAT_DIGITS and any(
        (float(text) < limit, float(text) > limit) != (value < limit, value > limit)
        for limit in thresholds
    ):
        precision += 1
        text = format(value, f".{precision}{spec[-1]}")
    return text


def attach_thresholds(table: pd.DataFrame, **thresholds: Collection[float]) -> pd.DataFrame:
    """Record the thresholds that :func:`format_number` applies when a table is written or shown.

    Parameters
    ----------
    table
        A table of results.
    **thresholds
        The thresholds of each column, by column name.

    Returns
    -------
    pandas.DataFrame
        A shallow copy of `table`, with the thresholds in its ``attrs``.
    """
    table = table.copy(deep=False)
    table.attrs[_ATTRIBUTE] = {label: [*map(float, limits)] for label, limits in thresholds.items()}
    return table


def get_thresholds(table: pd.DataFrame) -> Mapping[Hashable, Collection[float]]:
    """Return the thresholds that :func:`attach_thresholds` recorded.

    Parameters
    ----------
    table
        Any table.

    Returns
    -------
    dict
        The thresholds by column name; empty if none were recorded.
    """
    return dict(table.attrs.get(_ATTRIBUTE, {}))
